import { closeSync, ftruncateSync, openSync, readSync, rmSync, statSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { formatSize } from "../formats/units.ts";
import { runProgram } from "../process/run-program.ts";
import { sizeOf } from "./follow-file.ts";
import { readJson, writeJson } from "./json-file.ts";

const START_SHARE = 0.25;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;

/** Where a log's text goes on after the part that was freed. 0 if it is whole. */
export function endOfGap(log: string): number {
  return readJson<number>(gapFile(log)) ?? 0;
}

/**
 * Frees the middle of a log that is still being written, but not what a reader at `readUpTo` has yet to read. Offsets
 * stay as they are. A filesystem that has no holes keeps it all until `cutLog`.
 */
export async function freeMiddle(log: string, maxBytes: number, readUpTo: number): Promise<void> {
  const { start, end } = middleOf(log, maxBytes);
  const until = Math.min(end, readUpTo);
  if (until - Math.max(start, endOfGap(log)) < maxBytes * START_SHARE) return;
  const punched = await runProgram([
    "fallocate",
    "--punch-hole",
    `--offset=${start}`,
    `--length=${until - start}`,
    log,
  ]);
  if (punched.exitCode === 0) writeJson(gapFile(log), until);
}

/** Leaves whole lines from the start and the end of a finished log. It works in place, so it needs no room. */
export function cutLog(log: string, maxBytes: number): void {
  const middle = middleOf(log, maxBytes);
  if (middle.end <= middle.start) return;
  const descriptor = openSync(log, "r+");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const read = (from: number, length = CHUNK_BYTES): Buffer =>
    buffer.subarray(0, readSync(descriptor, buffer, 0, length, from));
  try {
    // Half a line could hold half a secret, which would not be recognised.
    const before = Math.max(0, middle.start - CHUNK_BYTES);
    let to = before + read(before, middle.start - before).lastIndexOf(NEWLINE) + 1;
    let from = middle.end + read(middle.end).indexOf(NEWLINE) + 1;
    const remark = Buffer.from(
      `[rerack: ${formatSize(from - to)} left out here, as collect.maxLogSize is ${formatSize(maxBytes)}]\n`,
    );
    if (from - to < remark.length) return;
    to += writeSync(descriptor, remark, 0, remark.length, to);
    for (const size = statSync(log).size; from < size; ) {
      const chunk = read(from);
      if (chunk.length === 0) break;
      to += writeSync(descriptor, chunk, 0, chunk.length, to);
      from += chunk.length;
    }
    ftruncateSync(descriptor, to);
    rmSync(gapFile(log), { force: true });
  } finally {
    closeSync(descriptor);
  }
}

function middleOf(log: string, maxBytes: number): { start: number; end: number } {
  const start = Math.floor(maxBytes * START_SHARE);
  return { start, end: sizeOf(log) - (maxBytes - start) };
}

function gapFile(log: string): string {
  return join(dirname(log), `.${basename(log)}.gap`);
}
