import { entriesOf } from "./archive-entries.ts";
import { type Bytes, peek, untilBroken } from "./byte-stream.ts";
import { decompress, HEAD_BYTES, packingOf } from "./packing.ts";
import { formatSize } from "./units.ts";

export interface NamedBytes {
  name: string;
  /** To be read before the next file is asked for. */
  bytes: Bytes;
}

export interface UnpackedFile extends NamedBytes {
  /** The start of `bytes`. */
  head: Buffer;
}

export interface UnpackLimits {
  /** Layers of packing: a .tar.gz is two. */
  nesting: number;
  /** Of all that is unpacked from one file. */
  unpackedBytes: number;
}

export interface UnpackOptions {
  limits: UnpackLimits;
  /** The name of an archive's entry or, without `entry`, of a compressed file's content. */
  nameOf(outer: string, entry?: string): string;
  /** Asked of each entry. To throw ends its archive. */
  wants(name: string, entry: string): boolean;
  /** The walk goes on with what can still be read. */
  onProblem(name: string, error: unknown): void;
}

export class TooLarge extends Error {
  readonly limit: string;
  constructor(bytes: number) {
    super(`it unpacks to over ${formatSize(bytes)}`);
    this.limit = formatSize(bytes);
  }
}

export class TooDeep extends Error {
  readonly limit: number;
  constructor(layers: number) {
    super(`it is packed over ${layers} layers deep`);
    this.limit = layers;
  }
}

/** The file itself or, if it is packed, each file inside it, in any nesting. Nothing is written to disk. */
export function unpackedFiles(file: NamedBytes, options: UnpackOptions): AsyncIterable<UnpackedFile> {
  const { limits, nameOf, wants, onProblem } = options;
  let unpacked = 0;

  async function* counted(bytes: Bytes): Bytes {
    for await (const chunk of bytes) {
      yield chunk;
      unpacked += chunk.length;
      if (unpacked > limits.unpackedBytes) throw new TooLarge(limits.unpackedBytes);
    }
  }

  async function* open({ name, bytes }: NamedBytes, depth: number): AsyncIterable<UnpackedFile> {
    const onError = (error: unknown): void => onProblem(name, error);
    const { head, all } = await peek(untilBroken(bytes, onError), HEAD_BYTES);
    const packing = packingOf(head);
    if (!packing) return yield { name, head, bytes: all };
    try {
      if (depth >= limits.nesting) throw new TooDeep(limits.nesting);
      if (packing === "tar" || packing === "zip") {
        for await (const entry of entriesOf(all, packing)) {
          const inner = nameOf(name, entry.name);
          const content = packing === "zip" ? counted(entry.bytes) : entry.bytes;
          if (wants(inner, entry.name)) yield* open({ name: inner, bytes: content }, depth + 1);
          // What is passed over is unpacked all the same, and counts.
          for await (const _ of content);
          if (unpacked > limits.unpackedBytes) return;
        }
      } else {
        const content = counted(decompress(all, packing));
        yield* open({ name: nameOf(name), bytes: content }, depth + 1);
        // The checksum comes last, and a program that unpacks ends only once it has been read.
        for await (const _ of content);
      }
    } catch (error) {
      onError(error);
    }
  }

  return open(file, 0);
}
