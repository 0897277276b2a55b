import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { sizeOf } from "../../files/follow-file.ts";
import { sleep } from "../../process/timers.ts";
import { caught } from "../failure.ts";

const ATTACH_SECONDS = 10;
const FIRST_RETRY_SECONDS = 1;
const LONGEST_RETRY_SECONDS = 60;
/** The file is then moved to FILE.1, so a console that never stops keeps its latest output. */
const LARGEST_FILE_BYTES = 8_000_000;

export interface ConsoleListener {
  signal: AbortSignal;
  onAttached(): void;
  onOutput(chunk: Buffer): void;
}

/** One way to a serial console. It returns when the connection ends, and throws `HardwareError` if it makes none. */
export type ConsoleReader = (listener: ConsoleListener) => Promise<void>;

export interface Recorder {
  /** Why no reader has attached so far. */
  problem?: string;
  stop(): Promise<void>;
}

/** Returns once the console is attached or has failed to, so that a power-on which follows is recorded from its start. */
export async function recordConsole(readers: ConsoleReader[], file: string): Promise<Recorder> {
  mkdirSync(dirname(file), { recursive: true });
  const stopping = new AbortController();
  const settled = new AbortController();
  const { signal } = stopping;
  const problems: string[] = [];
  let isAttached = false;
  const onAttached = (): void => {
    isAttached = true;
    settled.abort();
  };

  async function stayAttached(): Promise<void> {
    const usable = new Set(readers);
    for (let pause = FIRST_RETRY_SECONDS; usable.size > 0; pause = Math.min(pause * 2, LONGEST_RETRY_SECONDS)) {
      for (const read of usable) {
        if (signal.aborted) return;
        const error = await read({ signal, onAttached, onOutput: (chunk) => append(file, chunk) }).catch(caught);
        if (error && !settled.signal.aborted) problems.push(error.message);
        if (error?.needsPerson) usable.delete(read);
      }
      settled.abort();
      await sleep(pause, signal);
    }
  }

  const finished = stayAttached();
  await sleep(ATTACH_SECONDS * readers.length, settled.signal);
  return {
    problem: isAttached ? undefined : problems.join("; ") || "the BMC does not open it",
    stop() {
      stopping.abort();
      return finished;
    },
  };
}

function append(file: string, chunk: Buffer): void {
  try {
    if (sizeOf(file) > LARGEST_FILE_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, chunk);
  } catch {
    // A full disk costs the recording, not the install.
  }
}
