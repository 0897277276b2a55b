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
  const hash = new Int32Array(2);
  return (block) => {
    const view = new DataView(block.buffer, block.byteOffset, block.length);
    return (start, end) => {
      if (end - start < 4) return matcher.signsIn(block, start, start, end);
      hashShape(view, start, end, hash);
      const slot = (hash[0] as number) >>> (32 - SLOT_BITS);
      const check = hash[1] as number;
      if (checks[slot] !== check || check === 0) {
        checks[slot] = check;
        signs[slot] = matcher.signsIn(block, start, start, end);
      }
      return signs[slot] as number;
    };
  };
}

/** Two hashes of 32 bits each, in which all digits are alike. */
function hashShape(view: DataView, start: number, end: number, into: Int32Array): void {
  let one = end - start;
  let other = 0;
  const last = end - 4;
  for (let offset = start; offset < end; offset += 4) {
    const word = view.getInt32(Math.min(offset, last), true);
    const fromZero = word ^ 0x30303030;
    const digits = (~(((fromZero & 0x7f7f7f7f) + 0x76767676) | fromZero) >>> 7) & 0x01010101;
    one = Math.imul(((one << 13) | (one >>> 19)) ^ (word & ~((digits << 4) - digits)), 0x2c1b3c6d);
    other = (((other << 5) | (other >>> 27)) + one) | 0;
  }
  into[0] = one;
  into[1] = other;
}
