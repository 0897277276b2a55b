import { closeSync, ftruncateSync, mkdirSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { HEAD_BYTES, packingOf } from "../formats/packing.ts";
import { formatSize } from "../formats/units.ts";

const PIECE_BYTES = 64 * 1024;
const NOTICE_BYTES = 64;
/** An archive has no end that could be kept, so it gets more room. */
export const ARCHIVE_FACTOR = 10;

export interface Cut {
  bytes: number;
  /** Why the file is not whole. */
  reason?: string;
}

function writeAll(descriptor: number, data: Buffer, position: number): void {
  for (let done = 0; done < data.length; )
    done += writeSync(descriptor, data, done, data.length - done, position + done);
}

function read(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.alloc(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}

/** Writes a stream to a file of at most `maxBytes`. A longer one keeps its start and, by way of a ring on disk, its end. */
export class CutFile {
  readonly #path: string;
  readonly #maxBytes: number;
  readonly #half: number;
  readonly #file: number;
  #ring: number | undefined;
  #isArchive = false;
  #seen = 0;
  #written = 0;

  constructor(path: string, maxBytes: number) {
    mkdirSync(dirname(path), { recursive: true });
    this.#path = path;
    this.#maxBytes = maxBytes;
    this.#half = Math.max(1, Math.floor((maxBytes - NOTICE_BYTES) / 2));
    this.#file = openSync(path, "w+", 0o600);
  }

  write(chunk: Buffer): void {
    const room = (this.#isArchive ? ARCHIVE_FACTOR : 1) * this.#maxBytes - this.#written;
    const head = chunk.subarray(0, room);
    writeAll(this.#file, head, this.#written);
    this.#written += head.length;
    this.#seen += head.length;
    if (head.length === chunk.length) return;
    if (!this.#isArchive && this.#ring === undefined && packingOf(read(this.#file, 0, HEAD_BYTES))) {
      this.#isArchive = true;
      this.write(chunk.subarray(head.length));
    } else if (this.#isArchive) this.#seen += chunk.length - head.length;
    else this.#toRing(chunk.subarray(head.length));
  }

  /** `fullSize` is that of the source, where its middle was never sent. */
  finish(fullSize = 0): Cut {
    try {
      if (this.#seen === this.#written) return { bytes: this.#written };
      const size = Math.max(fullSize, this.#seen);
      if (this.#ring === undefined) {
        return { bytes: this.#written, reason: `only the first ${formatSize(this.#written)} of this archive are kept` };
      }
      const bytes = this.#joinEnds(this.#ring, size);
      return { bytes, reason: `${formatSize(size)} is over the limit for a file: its start and its end are kept` };
    } finally {
      closeSync(this.#file);
      if (this.#ring !== undefined) closeSync(this.#ring);
    }
  }

  /** Byte N of the stream, from `maxBytes` on, is at N modulo `half` in the ring. */
  #toRing(chunk: Buffer): void {
    if (this.#ring === undefined) {
      const path = join(dirname(this.#path), `.${basename(this.#path)}.end`);
      this.#ring = openSync(path, "w+", 0o600);
      rmSync(path);
    }
    for (let rest = chunk; rest.length > 0; ) {
      const position = this.#seen % this.#half;
      const piece = rest.subarray(0, this.#half - position);
      writeAll(this.#ring, piece, position);
      this.#seen += piece.length;
      rest = rest.subarray(piece.length);
    }
  }

  #piece(ring: number, from: number): Buffer {
    if (from < this.#written) return read(this.#file, from, Math.min(PIECE_BYTES, this.#written - from));
    const position = from % this.#half;
    return read(ring, position, Math.min(PIECE_BYTES, this.#half - position, this.#seen - from));
  }

  /** Cuts between lines, or else words: half a secret could no longer be recognised. */
  #joinEnds(ring: number, size: number): number {
    const lastFrom = Math.max(0, this.#half - PIECE_BYTES);
    const last = read(this.#file, lastFrom, this.#half - lastFrom);
    const headEnd = lastFrom + (last.lastIndexOf("\n") + 1 || last.lastIndexOf(" ") + 1 || last.length);
    let from = this.#seen - this.#half;
    const opening = this.#piece(ring, from);
    const first = Buffer.concat([opening, this.#piece(ring, from + opening.length)]).subarray(0, this.#half - 1);
    from += first.indexOf("\n") + 1 || first.indexOf(" ") + 1;

    const notice = Buffer.from(`\n[rerack left out ${size - headEnd - (this.#seen - from)} bytes here]\n`);
    writeAll(this.#file, notice, headEnd);
    let end = headEnd + notice.length;
    while (from < this.#seen) {
      const piece = this.#piece(ring, from);
      if (piece.length === 0) break;
      writeAll(this.#file, piece, end);
      [from, end] = [from + piece.length, end + piece.length];
    }
    ftruncateSync(this.#file, end);
    return end;
  }
}
