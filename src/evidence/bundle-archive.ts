import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGzip } from "node:zlib";
import type { Bytes } from "../formats/byte-stream.ts";
import { type Cut, CutFile } from "./cut-file.ts";

const MOST_IN_MEMORY = 4 * 1024 * 1024;

export interface Archive {
  /** `fullSize` is that of the source, where its middle was skipped. */
  add(name: string, bytes: Bytes | Buffer[], maxBytes: number, fullSize?: number): Promise<Cut>;
  close(): Promise<void>;
}

export async function createArchive(file: string): Promise<Archive> {
  const { default: tar } = await import("tar-stream");
  const pack = tar.pack();
  const spool = join(dirname(file), `.${basename(file)}.part`);
  const gzip = createGzip({ level: constants.Z_BEST_SPEED + 2, chunkSize: 64 * 1024 });
  const written = pipeline(pack, gzip, createWriteStream(file, { mode: 0o600 }));
  // `add` and `close` throw its failure.
  written.catch(() => {});

  async function addEntry(name: string, size: number, content: () => Readable): Promise<void> {
    try {
      await pipeline(content(), pack.entry({ name, size, mode: 0o644 }));
    } catch (error) {
      pack.destroy();
      throw await written.then(
        () => error,
        (cause) => cause,
      );
    }
  }

  return {
    // A tar header needs the size first, which redaction changes. So a large file waits on disk.
    async add(name, bytes, maxBytes, fullSize) {
      const held: Buffer[] = [];
      let size = 0;
      let waiting: CutFile | undefined;
      try {
        for await (const chunk of bytes) {
          held.push(chunk);
          size += chunk.length;
          if (size <= Math.min(MOST_IN_MEMORY, maxBytes)) continue;
          waiting ??= new CutFile(spool, maxBytes);
          for (const piece of held.splice(0)) waiting.write(piece);
        }
      } catch (error) {
        rmSync(spool, { force: true });
        waiting?.finish();
        throw error;
      }
      if (!waiting) return addEntry(name, size, () => Readable.from(held)).then(() => ({ bytes: size }));
      try {
        const cut = waiting.finish(fullSize);
        await addEntry(name, cut.bytes, () => createReadStream(spool));
        return cut;
      } finally {
        rmSync(spool, { force: true });
      }
    },
    close() {
      pack.finalize();
      return written;
    },
  };
}
