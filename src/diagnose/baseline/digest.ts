// Makes the digest of logs that passed.
import { closeSync, fstatSync, openSync, readdirSync, readSync } from "node:fs";
import { join, relative } from "node:path";
import type { LinesDigest } from "../../model/digest.ts";
import type { StepStart } from "../../model/event.ts";
import type { Secrets } from "../../model/secrets.ts";
import type { LogRecord } from "../records/record.ts";
import { isEvidence } from "../sources/layout.ts";
import { collectLines, isLasting, type PrintedLog, spanOf } from "./printed.ts";
import { speechOf } from "./shape.ts";

/** For the logs of one kind in one step. */
const MOST = { shapes: 30_000, phrases: 100_000, samples: 3000, journalSamples: 500 };
const LONGEST_SAMPLE = 200;

export function digestOf(logs: PrintedLog[], step?: LinesDigest["step"]): LinesDigest[] {
  return [...new Set(logs.map(({ kind }) => kind))].map((kind) => {
    const [values, spans] = [new Map<number, number>(), new Map<number, number>()];
    const [lasting, phrases] = [new Set<number>(), new Set<number>()];
    const samples: LinesDigest["samples"] = [];
    let room = kind === "output" ? MOST.samples : MOST.journalSamples;
    for (const log of logs.filter((one) => one.kind === kind)) {
      const sample: (typeof samples)[number] = { file: log.file, lines: [] };
      for (const line of log.lines) {
        const { hash, record, isEarlier, variant } = line;
        // An earlier command may have failed.
        if (isEarlier && (line.words[0] === "error" || /^(?:fatal|failed): |^ERROR/.test(record.body))) continue;
        const known = values.get(hash);
        if (known === undefined && values.size === MOST.shapes) continue;
        values.set(hash, variant || (known ?? line.values) !== line.values ? 0 : line.values);
        if (isLasting(line, log)) lasting.add(hash);
        if (line.count > 1) spans.set(hash, Math.max(spanOf(line), spans.get(hash) ?? 0));
        if (known !== undefined) continue;
        if (phrases.size < MOST.phrases) for (const phrase of speechOf(line.words, record.unit)) phrases.add(phrase);
        if (!isEarlier && room-- > 0) sample.lines.push([hash, sampleOf(record)]);
      }
      if (sample.lines.length > 0) samples.push(sample);
    }
    const shapes = [...values.keys()];
    return {
      step,
      kind,
      shapes,
      values: [...values.values()],
      lasting: [...lasting],
      spans: [...spans],
      phrases: [...phrases],
      samples,
    };
  });
}

/** Without its time and level, or the stars of Ansible's headings. */
function sampleOf({ unit, text, body }: LogRecord): string {
  const said = text.endsWith(`msg="${body}`) ? body.replace(/"$/, "") : body;
  return `${unit ? `${unit}: ` : ""}${said
    .slice(0, LONGEST_SAMPLE)
    .replace(/ \*{3,}\s*$/, "")
    .trim()}`;
}

/** What is read of each end of a log grows with the step's time, so that a digest costs a small share of that. */
const END_BYTES = { least: 128 * 1024, perSecond: 32 * 1024, most: 8e6 };

/** Of an execution that passed. Files are named from the step's folder. */
export function digestStep(runDir: string, step: StepStart, seconds: number, secrets: Secrets): LinesDigest[] {
  const dir = join(runDir, step.dir);
  const endBytes = Math.round(Math.min(END_BYTES.most, END_BYTES.least + seconds * END_BYTES.perSecond));
  const logs = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(dir, join(parentPath, name)))
    .filter((file) => /\.log$|^watched\//.test(file) && isEvidence(file))
    .sort()
    .map((file) => {
      const collector = collectLines({ file, path: join(step.dir, file) }, secrets);
      for (const [index, part] of readEnds(join(dir, file), endBytes).entries()) {
        if (index > 0) collector.skip(0);
        collector.push(part);
      }
      return collector.end();
    });
  return digestOf(logs, { id: step.stepId, name: step.name });
}

function readEnds(path: string, endBytes: number): Buffer[] {
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const read = (start: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, start));
    };
    return size <= 2 * endBytes ? [read(0, size)] : [read(0, endBytes), read(size - endBytes, endBytes)];
  } finally {
    closeSync(file);
  }
}
