const MAX_LINE_BYTES = 64 * 1024;

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Hands over a last line that has no line break. */
  flush(): void;
}

/** Splits bytes into UTF-8 lines without their line breaks. Only the start of a very long line is kept. */
export function splitLines(onLine: (line: string) => void, maxBytes: number = MAX_LINE_BYTES): LineSplitter {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  const keep = (part: Buffer): void => {
    const kept = part.subarray(0, maxBytes - pendingBytes);
    if (kept.length > 0) pending.push(Buffer.from(kept));
    pendingBytes += kept.length;
  };
  const emit = (): void => {
    const line = Buffer.concat(pending).toString("utf8");
    pending = [];
    pendingBytes = 0;
    onLine(line.endsWith("\r") ? line.slice(0, -1) : line);
  };
  return {
    push(chunk) {
      let start = 0;
      for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
        keep(chunk.subarray(start, end));
        emit();
        start = end + 1;
      }
      keep(chunk.subarray(start));
    },
    flush() {
      if (pendingBytes > 0) emit();
    },
  };
}
