export type Bytes = AsyncIterable<Buffer>;

/** The first bytes of a stream, at least `length` if it has them, and the whole stream again. */
export async function peek(bytes: Bytes, length: number): Promise<{ head: Buffer; all: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  const chunks: Buffer[] = [];
  let failure: { error: unknown } | undefined;
  try {
    for (let size = 0; size < length; ) {
      const { done, value } = await iterator.next();
      if (done) break;
      chunks.push(value);
      size += value.length;
    }
  } catch (error) {
    failure = { error };
  }
  const head = Buffer.concat(chunks);
  async function* all(): Bytes {
    if (head.length > 0) yield head;
    if (failure) throw failure.error;
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }
  return { head, all: all() };
}

/** Ends quietly where the stream breaks, so that what came before is kept. */
export async function* untilBroken(bytes: Bytes, onError: (error: unknown) => void): Bytes {
  try {
    yield* bytes;
  } catch (error) {
    onError(error);
  }
}
