import { closeSync, fstatSync } from "node:fs";
import { printable } from "../../formats/text.ts";

/** A closed terminal or pipe must not end an install. */
export function surviveClosedStreams(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
}

/** As at a terminal, or after `2>&1`. */
export function isOutputMerged(): boolean {
  const [output, errors] = [fstatSync(1), fstatSync(2)];
  return output.dev === errors.dev && output.ino === errors.ino;
}

/** Settles once the bytes are handed over, or the reader is gone. */
export function write(stream: NodeJS.WriteStream, data: string | Buffer): Promise<void> {
  return new Promise((resolve) => stream.write(data, () => resolve()));
}

export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  if (text !== "") stream.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(document: unknown): void {
  // JSON leaves these raw, and a terminal would obey them.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  print(JSON.stringify(document, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped));
}

/** A message from rerack itself, which never belongs on stdout. */
export function printMessage(message: string): void {
  print(`rerack: ${message.split("\n").map(printable).join("\n")}`, process.stderr);
}

/** Exits without waiting for a connection or timer that a silent host has left behind. */
export async function leave(exitCode: number): Promise<never> {
  await Promise.all([write(process.stdout, ""), write(process.stderr, "")]);
  // Node 20 aborts when it resets a terminal that has been closed.
  process.once("exit", () => {
    for (const descriptor of [0, 1, 2]) {
      try {
        closeSync(descriptor);
      } catch {
        // It was never open.
      }
    }
  });
  process.exit(exitCode);
}
