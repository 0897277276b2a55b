import { createReadStream, fstatSync, type Stats, write } from "node:fs";
import { Writable } from "node:stream";

const RETRY_MS = 10;
const STALLED_MS = 100;

/** By descriptor, when the write that is under way began. */
const writingSince = new Map<number, number>();

/**
 * Node's own streams make a pipe non-blocking for every process that shares it, and Ansible refuses to start on such a
 * pipe. These take their place before a library can ask for them, and wait in a thread instead.
 */
export function keepPipesBlocking(): void {
  const [input, output, errors] = [0, 1, 2].map((descriptor) => pipeAt(descriptor));
  if (input) replace("stdin", () => createReadStream("", { fd: 0, autoClose: false }));
  if (output) replace("stdout", () => writerTo(1));
  // After `2>&1`, one queue keeps the order.
  if (errors) replace("stderr", () => (errors.ino === output?.ino ? process.stdout : writerTo(2)));
}

/** Node cannot exit while one of its threads waits for a reader. */
export function isWaitingForReader(): boolean {
  return [...writingSince.values()].some((since) => performance.now() - since > STALLED_MS);
}

function pipeAt(descriptor: number): Stats | undefined {
  const stat = fstatSync(descriptor);
  return stat.isFIFO() || stat.isSocket() ? stat : undefined;
}

function replace(name: "stdin" | "stdout" | "stderr", create: () => object): void {
  let stream: object | undefined;
  Object.defineProperty(process, name, { configurable: true, get: () => (stream ??= create()) });
}

/** Drops what is written once the reader is gone. */
function writerTo(fd: number): Writable {
  function send(bytes: Buffer, done: () => void): void {
    writingSince.set(fd, performance.now());
    write(fd, bytes, (error, count) => {
      writingSince.delete(fd);
      // Another program has made it non-blocking.
      if (error?.code === "EAGAIN") setTimeout(send, RETRY_MS, bytes, done);
      else if (error || count === bytes.length) done();
      else send(bytes.subarray(count), done);
    });
  }
  return new Writable({ writev: (chunks, done) => send(Buffer.concat(chunks.map(({ chunk }) => chunk)), done) });
}
