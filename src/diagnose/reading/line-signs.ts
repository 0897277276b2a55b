// Most lines of a log are an earlier one with other numbers. Digits are all alike to the search for literals, so its
// result is remembered by a hash of the rest, which reads four bytes at a step where the search reads one.
import type { Matcher } from "../matching/matcher.ts";

const SLOT_BITS = 17;
const SLOTS = 1 << SLOT_BITS;

export type SignsOfLine = (start: number, end: number) => number;

/** For the lines of a block, gives the matcher's signs of each. */
export function rememberSigns(matcher: Matcher): (block: Buffer) => SignsOfLine {
  const checks = new Int32Array(SLOTS);
  const signs = new Uint8Array(SLOTS);
  return (block) => {
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    return (start, end) => {
      if (end - start < 4) return matcher.signsIn(block, start, start, end);
      let one = end - start;
      let other = 0;
      for (let offset = start; offset < end; offset += 4) {
        const word = view.getInt32(Math.min(offset, end - 4), true);
        const fromZero = word ^ 0x30303030;
        const digits = ~(((fromZero & 0x7f7f7f7f) + 0x76767676) | fromZero) & 0x80808080;
        const shape = word & ~Math.imul(digits >>> 7, 15);
        one = Math.imul((one << 13) | (one >>> 19), 0x9e3779b1) ^ shape;
        other = (Math.imul(other ^ (other >>> 15), 0x85ebca6b) + shape) | 0;
      }
      const slot = Math.imul(one, 0x9e3779b1) >>> (32 - SLOT_BITS);
      if (checks[slot] !== other || other === 0) {
        checks[slot] = other;
        signs[slot] = matcher.signsIn(block, start, start, end);
      }
      return signs[slot] as number;
    };
  };
}
