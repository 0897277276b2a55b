// `journalctl -o json`, in the words of `-o short-iso`.
import type { Bytes } from "./byte-stream.ts";
import { splitLines } from "./lines.ts";

const LONGEST_ENTRY = 1024 * 1024;

export interface JournalEntry {
  /** The time, the host and the program. */
  prefix: string;
  lines: string[];
  cursor?: string;
}

export function journalEntryOf(json: string): JournalEntry | undefined {
  let entry: Record<string, unknown> | null;
  try {
    entry = JSON.parse(json);
  } catch {
    return undefined;
  }
  if (typeof entry !== "object" || entry === null) return undefined;
  const time = new Date(Number(entry.__REALTIME_TIMESTAMP) / 1000).toJSON() ?? "";
  const program = textOf(entry.SYSLOG_IDENTIFIER ?? entry._COMM) || "unknown";
  return {
    prefix: `${time} ${textOf(entry._HOSTNAME)} ${program}[${textOf(entry._PID)}]: `.replaceAll("\n", " "),
    lines: textOf(entry.MESSAGE).replace(/\n$/, "").split("\n"),
    cursor: typeof entry.__CURSOR === "string" ? entry.__CURSOR : undefined,
  };
}

/** A field that is not printable comes as a list of bytes, and a repeated one as a list of values. */
function textOf(field: unknown): string {
  if (!Array.isArray(field)) return typeof field === "string" ? field : "";
  return typeof field[0] === "number" ? Buffer.from(field).toString() : field.map(textOf).join("\n");
}

export function isJournalJson(head: Buffer): boolean {
  return /^\{ ?(?:.*, ?)?"(?:__CURSOR|__(?:REALTIME|MONOTONIC)_TIMESTAMP|_BOOT_ID|_SYSTEMD_UNIT|MESSAGE)" ?:/.test(
    head.toString("latin1", 0, 4096),
  );
}

/** One line for each line, so that their numbers hold. What is no entry stays as it is. */
export async function* journalJsonAsText(bytes: Bytes): Bytes {
  let text = "";
  const lines = splitLines((json) => {
    const entry = journalEntryOf(json);
    text += `${entry ? entry.prefix + entry.lines.join("\r") : json}\n`;
  }, LONGEST_ENTRY);
  for await (const chunk of bytes) {
    lines.push(chunk);
    yield Buffer.from(text);
    text = "";
  }
  lines.flush();
  yield Buffer.from(text);
}
