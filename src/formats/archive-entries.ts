import { setImmediate } from "node:timers/promises";
import type { Bytes } from "./byte-stream.ts";

export interface Entry {
  name: string;
  /** Can be read until the next entry is asked for. */
  bytes: Bytes;
}

/** The name of the next file, a part of its content, or the damage at which the archive ends. */
type Piece = string | Buffer | Error;

/** Takes the archive's bytes, and `undefined` at their end. */
type Parser = (chunk: Buffer | undefined) => Promise<void> | void;

/** The plain files of an archive. One that is cut short gives all that it holds before it throws. */
export async function* entriesOf(bytes: Bytes, format: "tar" | "zip"): AsyncIterable<Entry> {
  const pieces = piecesOf(bytes, format);
  let next = await pieces.next();
  async function* content(): Bytes {
    while (Buffer.isBuffer(next.value)) {
      const chunk = next.value;
      next = await pieces.next();
      yield chunk;
    }
    if (next.value instanceof Error) throw next.value;
  }
  while (!next.done) {
    const piece = next.value;
    if (piece instanceof Error) throw piece;
    next = await pieces.next();
    if (typeof piece === "string") yield { name: piece.replace(/^\.?\//, ""), bytes: content() };
  }
}

// The parsers are fed by hand, since a piped stream that fails drops what it has buffered.
async function* piecesOf(bytes: Bytes, format: "tar" | "zip"): AsyncGenerator<Piece, undefined> {
  const pieces: Piece[] = [];
  const parse = await (format === "tar" ? tarParser : zipParser)((piece) => pieces.push(piece));
  // Deflate expands a thousandfold at most, so small parts bound the memory.
  const partBytes = format === "zip" ? 16_384 : 1_048_576;
  try {
    for await (const chunk of bytes) {
      for (let start = 0; start < chunk.length; start += partBytes) {
        await parse(chunk.subarray(start, start + partBytes));
        yield* pieces.splice(0);
      }
    }
    await parse(undefined);
  } catch (error) {
    pieces.push(error instanceof Error ? error : new Error(String(error)));
  }
  yield* pieces;
}

async function tarParser(emit: (piece: Piece) => void): Promise<Parser> {
  const { default: tar } = await import("tar-stream");
  const extract = tar.extract().on("error", emit);
  extract.on("entry", ({ name, type }, content, next) => {
    if (type === "file") emit(name);
    content.on("data", (chunk) => type === "file" && emit(chunk as Buffer)).on("end", next);
  });
  return (chunk) => {
    if (chunk) extract.write(chunk);
    else extract.end(null);
    // Nothing holds the parser back, so it is through by the next turn of the event loop.
    return setImmediate();
  };
}

async function zipParser(emit: (piece: Piece) => void): Promise<Parser> {
  const { Unzip, UnzipInflate } = await import("fflate");
  let isWhole = false;
  const unzip = new Unzip((file) => {
    const isFile = !file.name.endsWith("/");
    isWhole = false;
    if (isFile) emit(file.name);
    file.ondata = (error, data, isLast) => {
      if (error) emit(error);
      else if (isFile && data.length > 0) emit(Buffer.from(data));
      isWhole = isLast;
    };
    file.start();
  });
  unzip.register(UnzipInflate);
  return (chunk) => {
    unzip.push(chunk ?? new Uint8Array(), !chunk);
    if (!chunk && !isWhole) throw new Error("it ends too early");
  };
}
