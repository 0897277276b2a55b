import type { Readable, Writable } from "node:stream";

export interface Channel {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Undefined if the connection ended first. */
  exitCode: Promise<number | undefined>;
  close(): void;
}

/** A logged-in connection: by ssh2, by the ssh program, or to this machine. */
export interface Connection {
  /** Hands a command line to the login shell. */
  open(commandLine: string): Promise<Channel>;
  isOpen(): boolean;
  close(): void;
}

export const KEEPALIVE_SECONDS = 5;
export const KEEPALIVES_MISSED = 4;
