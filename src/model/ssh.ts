import type { Host } from "./plan.ts";

export interface RemoteOptions {
  /** Run as root, through sudo. */
  become?: boolean;
  /** Sent on stdin, never on a command line. */
  env?: Record<string, string>;
  stdin?: string | Buffer;
  signal?: AbortSignal;
  timeoutSeconds?: number;
  /** With a receiver, that stream is not kept in the result. A returned promise holds the sender back. */
  onStdout?(chunk: Buffer): void | Promise<void>;
  onStderr?(chunk: Buffer): void | Promise<void>;
}

export interface RemoteResult {
  exitCode: number;
  /** The first megabyte of each stream. */
  stdout: string;
  stderr: string;
}

/** `lost`: the connection ended before the command's exit code came. `held-back`: see `Passwords`. */
type SshFailure = "unreachable" | "login" | "host-key" | "lost" | "timeout" | "held-back";

export class SshError extends Error {
  readonly failure: SshFailure;
  readonly fix: string;

  constructor(failure: SshFailure, message: string, fix: string) {
    super(message);
    this.failure = failure;
    this.fix = fix;
  }
}

export interface HostKeyChange {
  host: string;
  from: string;
  to: string;
}

export type PasswordKind = "ssh" | "sudo";

/** A password that a host has refused is not sent to it again, as that would lock the account. */
export interface Passwords {
  /** What another program has found out. */
  note(host: Host, kind: PasswordKind, accepted: boolean): void;
  /** While this is on, only passwords that are known to be right are sent. */
  holdBack(isOn: boolean): void;
}

export interface Ssh {
  passwords: Passwords;
  /** Each word reaches the host as text. Connects, or connects again, as needed. Throws `SshError`. */
  exec(host: Host, command: string[], options?: RemoteOptions): Promise<RemoteResult>;
  /** These hosts get a new OS: their keys may change from now on. */
  expectNewKeys(hosts: Host[]): void;
  /** This host's running system is about to be wiped. Until it is booted, it gets little time to answer. */
  expectSilence(host: Host): Promise<void>;
  disconnect(host: Host): void;
  close(): Promise<void>;
}
