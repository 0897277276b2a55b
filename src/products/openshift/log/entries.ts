import { createReadStream } from "node:fs";
import { join } from "node:path";
import { splitLines } from "../../../formats/lines.ts";
import type { EvidenceLine } from "../../../model/diagnosis.ts";

/** One message of the installer's log. */
export interface LogEntry {
  /** In milliseconds. */
  time: number;
  level: string;
  message: string;
}

const ENTRY = /^time="([^"]+)" level=(\w+)(?: msg=(?:"((?:[^"\\]|\\.)*)|(\S*)))?/;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5})|(.))/g;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The message is quoted as Go quotes it. Its end may be missing, where a very long line was cut. */
export function parseEntry(line: string): LogEntry | undefined {
  const [, stamp = "", level, quoted, bare] = ENTRY.exec(line) ?? [];
  const time = Date.parse(stamp);
  if (level === undefined || Number.isNaN(time)) return undefined;
  return { time, level, message: quoted?.replace(ESCAPE, unescaped) ?? bare ?? "" };
}

function unescaped(_: string, byte?: string, short?: string, long?: string, letter = ""): string {
  const code = byte ?? short ?? long;
  return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (CONTROLS[letter] ?? letter);
}

/** The entries from byte `start` up to byte `end`. */
export async function* readEntries(file: string, start?: number, end?: number): AsyncGenerator<LogEntry> {
  for await (const lines of readLines(file, start, end)) yield* lines.flatMap((line) => parseEntry(line) ?? []);
}

/** The last line of one of a step's logs that matches, as a list of none or one. */
export async function lastLineOf(stepDir: string, file: string, pattern: RegExp): Promise<EvidenceLine[]> {
  let found: EvidenceLine[] = [];
  let line = 0;
  for await (const lines of readLines(join(stepDir, file))) {
    for (const text of lines) {
      line++;
      if (pattern.test(text)) found = [{ file, line, text }];
    }
  }
  return found;
}

/** Streams whole lines, in batches. A file that cannot be read has none. */
async function* readLines(file: string, start = 0, end = Number.POSITIVE_INFINITY): AsyncGenerator<string[]> {
  if (end <= start) return;
  const lines: string[] = [];
  const splitter = splitLines((line) => lines.push(line));
  try {
    for await (const chunk of createReadStream(file, { start, end: end - 1 })) {
      splitter.push(chunk);
      yield lines.splice(0);
    }
  } catch {
    // What was read stands.
  }
}
