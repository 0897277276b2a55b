import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";

const CHUNK_BYTES = 256 * 1024;
/** Timers and signals get their turn this often. */
const LONGEST_TURN_MS = 50;
let lastTurn = 0;

/** `-` is stdin. A plain file is read without a stream, which costs ten times what a must-gather's small file does. */
export async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  const stats = file === "-" ? undefined : statSync(file);
  // A file in /proc has a size of 0, whatever it holds.
  if (!stats?.isFile() || stats.size === 0) return yield* stats ? createReadStream(file) : process.stdin;
  const descriptor = openSync(file, "r");
  try {
    for (let left = stats.size; left > 0; ) {
      if (performance.now() - lastTurn > LONGEST_TURN_MS) {
        await nextTurn();
        lastTurn = performance.now();
      }
      const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      left -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
