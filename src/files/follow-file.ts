import { closeSync, openSync, readSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { sleep } from "../process/timers.ts";

const CHUNK_BYTES = 256 * 1024;
const POLL_SECONDS = 0.1;

export interface Follower {
  /** How far it has read. */
  position?(): number;
  /** Reads what is left, then ends. */
  stop(): Promise<void>;
}

/** 0 for a file that is not there. */
export function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/**
 * Hands over a file's bytes from `offset` as they are written. The file may appear later, and is read from its start
 * again if it shrinks. A chunk is valid only until `onChunk` has settled.
 */
export function followFile(path: string, offset: number, onChunk: (chunk: Buffer) => void | Promise<void>): Follower {
  const stopping = new AbortController();
  let position = offset;
  let buffer: Buffer | undefined;

  // Reads only up to the size seen at the start, so that a daemon which keeps writing cannot hold up `stop`.
  async function drain(): Promise<void> {
    const size = sizeOf(path);
    if (size < position) position = 0;
    if (size === position) return;
    buffer ??= Buffer.allocUnsafe(CHUNK_BYTES);
    const descriptor = openSync(path, "r");
    try {
      while (position < size) {
        const count = readSync(descriptor, buffer, 0, Math.min(CHUNK_BYTES, size - position), position);
        if (count === 0) break;
        position += count;
        await onChunk(buffer.subarray(0, count));
        await setImmediate();
      }
    } finally {
      closeSync(descriptor);
    }
  }

  async function follow(): Promise<void> {
    while (!stopping.signal.aborted) {
      await drain();
      await sleep(POLL_SECONDS, stopping.signal);
    }
    await drain();
  }

  const finished = follow();
  // A failure is thrown by `stop`, not as an unhandled rejection.
  finished.catch(() => {});
  return {
    position: () => position,
    stop() {
      stopping.abort();
      return finished;
    },
  };
}

/** The last bytes of a file. */
export function readTail(path: string, maxBytes: number): Buffer {
  const size = sizeOf(path);
  const tail = Buffer.alloc(Math.min(size, maxBytes));
  if (size === 0) return tail;
  const descriptor = openSync(path, "r");
  try {
    return tail.subarray(0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}
