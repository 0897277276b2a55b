import { judge, readAll } from "../../src/diagnose/diagnose.ts";
import { readLog } from "../../src/diagnose/reading/log-reader.ts";
import { loadSignatures } from "../../src/diagnose/signatures.ts";

export const signatures = loadSignatures([]);

export async function* chunksOf(content, size = 65_536) {
  const bytes = Buffer.from(content);
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export const scan = (text, size?) => readLog(chunksOf(text, size), signatures.all());

/** Diagnoses one text, or several by file name. */
export async function diagnoseText(input, { failed = false } = {}) {
  const files = Object.entries(typeof input === "string" ? { "a.log": input } : input);
  const sources = files.map(([file, text]) => ({ file, path: file, text: chunksOf(text) }));
  return judge(await readAll(sources, signatures), signatures, failed);
}

export const idOf = async (input, options?) => (await diagnoseText(input, options)).id;
export const lines = (...texts) => `${texts.join("\n")}\n`;
export const routine = (count) => Array.from({ length: count }, (_, number) => `polished gizmo ${number}`);
/** An entry in the journal of the host m0. */
export const at = (seconds, text) => `${new Date(Date.UTC(2025, 2, 3, 10, 0, seconds)).toISOString()} m0 ${text}`;
export const every = (step, from, to, text) =>
  Array.from({ length: (to - from) / step + 1 }, (_, index) => at(from + index * step, text));
