// An overlong line is not decoded whole for the sake of a few words in it.
import { FAR_REACHING, RECORD_START, WINDOW } from "./messages.ts";

/** Whether a literal that can matter ends between `start` and `end`. It may begin as early as `from`. */
export type HasSign = (from: number, start: number, end: number) => boolean;

const STRETCH_BYTES = 512;
/** Of a literal with the spaces and escapes in it, and of what a record's start is told by. */
const REACH = 64;
/** It parts messages, but not lines. */
const GAP = Buffer.from("\r");
const RECORD_STARTS = new RegExp(RECORD_START, "g");

/** Keeps the first message, and each one with a sign as far as a pattern can see it. */
export function withoutSilentStretches(piece: Buffer, hasSign: HasSign): Buffer {
  if (FAR_REACHING.some((text) => piece.includes(text))) return piece;
  const kept: Buffer[] = [];
  let [from, lastSign] = [0, STRETCH_BYTES];
  const endOfKept = (): number => recordStarts(piece, lastSign, lastSign + WINDOW)[0] ?? lastSign + WINDOW;
  for (let start = 0; start < piece.length; start += STRETCH_BYTES) {
    const end = Math.min(start + STRETCH_BYTES, piece.length);
    if (!hasSign(Math.max(0, start - REACH), start, end)) continue;
    if (start - lastSign > 2 * WINDOW + REACH) {
      kept.push(piece.subarray(from, endOfKept()), GAP);
      from = recordStarts(piece, start - WINDOW, start - REACH).at(-1) ?? start - WINDOW;
    }
    lastSign = end;
  }
  return Buffer.concat([...kept, piece.subarray(from, endOfKept())]);
}

/** Where records start, in text that has lost its line breaks. */
function recordStarts(piece: Buffer, from: number, to: number): number[] {
  const offset = from - REACH;
  const starts = piece.toString("latin1", offset, to).matchAll(RECORD_STARTS);
  return [...starts].map(({ index }) => offset + index).filter((at) => at >= from);
}
