import {
  appendFileSync,
  createReadStream,
  mkdirSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { sizeOf } from "../files/follow-file.ts";
import { type LineSplitter, splitLines } from "../formats/lines.ts";

/** Where reading goes on after a reconnect or a resume. */
export interface Position {
  /** When lines start to count, in epoch milliseconds here. */
  since: number;
  /** The boot, or the file, that was last read. */
  source?: string;
  cursor?: string;
  offset?: number;
}

export function positionFile(dir: string, name: string): string {
  return join(dir, ".watch", `${name}.json`);
}

interface LogReader {
  onLine(text: string): void;
  /** The lines that follow are of another boot, or another file. */
  onNewSource(): void;
}

/** The copy of one followed log, and the position that it has reached in the original. */
export class WatchedLog {
  position: Position;
  readonly #copy: string | undefined;
  readonly #positionFile: string;
  readonly #lines: LineSplitter;
  readonly #reader: LogReader;
  #bytes = 0;

  constructor(where: { dir: string; name: string; isCopied: boolean }, since: number, reader: LogReader) {
    this.#copy = where.isCopied ? join(where.dir, where.name) : undefined;
    this.#positionFile = positionFile(where.dir, where.name);
    this.#lines = splitLines(reader.onLine);
    this.#reader = reader;
    this.position = { since };
    try {
      ({ position: this.position, bytes: this.#bytes } = JSON.parse(readFileSync(this.#positionFile, "utf8")));
    } catch {
      this.append(Buffer.alloc(0), {});
    }
  }

  /** After a resume, matches what was saved before. What the position does not cover will be read again, so it goes. */
  async replay(): Promise<void> {
    if (!this.#copy || sizeOf(this.#copy) === 0) return;
    this.#bytes = Math.min(this.#bytes, sizeOf(this.#copy));
    truncateSync(this.#copy, this.#bytes);
    for await (const chunk of createReadStream(this.#copy)) this.#lines.push(chunk);
  }

  append(chunk: Buffer, moved: Partial<Position>): void {
    if (moved.source && this.position.source && moved.source !== this.position.source) this.#reader.onNewSource();
    this.position = { ...this.position, ...moved };
    try {
      if (this.#copy && chunk.length > 0) {
        mkdirSync(dirname(this.#copy), { recursive: true });
        appendFileSync(this.#copy, chunk, { mode: 0o600 });
        this.#bytes += chunk.length;
      }
      mkdirSync(dirname(this.#positionFile), { recursive: true });
      writeFileSync(`${this.#positionFile}.new`, JSON.stringify({ position: this.position, bytes: this.#bytes }));
      renameSync(`${this.#positionFile}.new`, this.#positionFile);
    } catch {
      // On a full disk the lines are still matched.
    }
    this.#lines.push(chunk);
  }
}
