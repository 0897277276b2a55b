import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Bytes } from "./byte-stream.ts";

/** Enough of a file's start to tell its format. */
export const HEAD_BYTES = 512;

export type Packing = "gzip" | "tar" | "xz" | "bzip2" | "zstd" | "zip";

const MAGIC: [Packing, number, string][] = [
  ["gzip", 0, "\x1f\x8b"],
  ["xz", 0, "\xfd7zXZ\0"],
  ["zstd", 0, "\x28\xb5\x2f\xfd"],
  ["bzip2", 4, "1AY&SY"],
  ["zip", 0, "PK\x03\x04"],
  ["tar", 257, "ustar\0"],
  ["tar", 257, "ustar  \0"],
];

export function packingOf(head: Buffer): Packing | undefined {
  return MAGIC.find(([, offset, magic]) => head.toString("latin1", offset, offset + magic.length) === magic)?.[0];
}

/** Gives all that can be unpacked before it throws. */
export function decompress(bytes: Bytes, packing: "gzip" | "xz" | "bzip2" | "zstd"): Bytes {
  return packing === "gzip" ? gunzip(bytes) : throughProgram(bytes, packing);
}

// Fed by hand: a stream that fails drops what it has buffered, which is all of a small truncated file.
async function* gunzip(bytes: Bytes): Bytes {
  const stream = createGunzip({ chunkSize: 64 * 1024 });
  const output: Buffer[] = [];
  let failure: unknown;
  stream.on("data", (chunk: Buffer) => output.push(chunk));
  stream.on("error", (error) => {
    failure = error;
  });
  const closed = new Promise((resolve) => stream.once("close", resolve));
  let wake = (): void => {};
  stream.once("close", () => wake());
  try {
    for await (const chunk of bytes) {
      // Deflate expands a thousandfold at most, so small pieces bound the memory.
      for (let start = 0; start < chunk.length && !stream.destroyed; start += 16_384) {
        await new Promise<void>((resolve) => {
          wake = resolve;
          stream.write(chunk.subarray(start, start + 16_384), () => resolve());
        });
        yield* output.splice(0);
      }
      if (stream.destroyed) break;
    }
    stream.end();
    await closed;
    yield* output.splice(0);
    if (failure) throw failure;
  } finally {
    stream.destroy();
  }
}

export class MissingProgram extends Error {}

async function* throughProgram(bytes: Bytes, program: string): Bytes {
  const { execa } = await import("execa");
  const child = execa(program, ["-dc"], { buffer: false, reject: false, stderr: "ignore" });
  // Where feeding fails, the program sees a short input and says so by its exit code.
  pipeline(Readable.from(bytes), child.stdin).catch(() => {});
  try {
    yield* child.stdout;
    const result = await child;
    if (result.code === "ENOENT") throw new MissingProgram(program);
    if (result.exitCode !== 0) throw new Error(`${program} could not unpack all of it`);
  } finally {
    child.kill();
  }
}
