import type { Bytes } from "./byte-stream.ts";
import { journalExportAsText } from "./journal-export.ts";

/** A log as UTF-8, with any stray bytes left in it, or nothing if the file is binary. `head` is its start. */
export async function logText(name: string, head: Buffer, bytes: Bytes): Promise<Bytes | undefined> {
  if (isJournalExport(head)) return journalExportAsText(bytes);
  const encoding = await encodingOf(head);
  if (encoding !== "utf-8") return transcoded(bytes, encoding);
  return isBinary(name, head) ? undefined : bytes;
}

/** Whether `logText` changes the bytes of a file that starts so. */
export async function isConverted(head: Buffer): Promise<boolean> {
  return isJournalExport(head) || (await encodingOf(head)) !== "utf-8";
}

export function isJournalExport(head: Buffer): boolean {
  return head.toString("latin1", 0, 9) === "__CURSOR=";
}

async function encodingOf(head: Buffer): Promise<string> {
  if ((head[0] ?? 0) < 0xfe) return "utf-8";
  const { getBOMEncoding } = await import("@exodus/bytes/encoding-lite.js");
  return getBOMEncoding(head) ?? "utf-8";
}

async function* transcoded(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

// A crash or a rotation leaves runs of NUL in a real log, and a serial console leaves garbage.
function isBinary(name: string, head: Buffer): boolean {
  const start = head.toString("latin1", 0, 4096).replace(/\0{8,}/g, "");
  if (/^(?:LPKSHHRH|\x7fELF|SQLite format)/.test(start) || /\.(?:iso|img)$/.test(name)) return true;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = start.match(/[\0-\x06\x0e-\x1a]/g)?.length ?? 0;
  return controls > Math.max(2, start.length / (/\.(?:log|txt)$/.test(name) ? 5 : 25));
}
