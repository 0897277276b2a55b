import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { codeOf } from "../model/errors.ts";
import { signalGroup } from "./process-tree.ts";
import { timerDelay } from "./timers.ts";

const KEPT_BYTES = 32 * 1024 * 1024;
const DRAIN_MS = 500;

export interface ProgramOptions {
  cwd?: string;
  /** The whole environment. By default, this process's. */
  env?: Record<string, string>;
  stdin?: string | Buffer;
  timeoutSeconds?: number;
  signal?: AbortSignal;
  /** With a receiver, that stream is not kept in the result. A returned promise holds the program back. */
  onStdout?(chunk: Buffer): void | Promise<void>;
  onStderr?(chunk: Buffer): void | Promise<void>;
}

export interface ProgramResult {
  /** Undefined if it could not start (`stderr` says why), was ended by a signal or ran out of time. */
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

const runningGroups = new Set<number>();
process.once("exit", () => {
  for (const pid of runningGroups) signalGroup(pid, "SIGKILL");
});

/** Runs a helper program without a shell or a terminal, and never throws. Its whole group ends on timeout or abort. */
export async function runProgram(
  [program = "", ...args]: string[],
  options: ProgramOptions = {},
): Promise<ProgramResult> {
  const { cwd, env, stdin, timeoutSeconds, signal } = options;
  let child: ChildProcessByStdio<Writable | null, Readable, Readable>;
  try {
    const input = stdin === undefined ? "ignore" : "pipe";
    child = spawn(program, args, { cwd, env, detached: true, stdio: [input, "pipe", "pipe"] }) as typeof child;
    await once(child, "spawn");
  } catch (error) {
    return { exitCode: undefined, stdout: "", stderr: `cannot start ${program}: ${codeOf(error)}`, timedOut: false };
  }
  const pid = child.pid as number;
  // A program need not read its input.
  child.stdin?.on("error", () => {}).end(stdin);

  let timedOut = false;
  const kill = (): void => signalGroup(pid, "SIGKILL");
  const expire = (): void => {
    timedOut = true;
    kill();
  };
  const timer = timeoutSeconds === undefined ? undefined : setTimeout(expire, timerDelay(timeoutSeconds));
  runningGroups.add(pid);
  signal?.addEventListener("abort", kill);
  if (signal?.aborted) kill();

  const stdout = read(child.stdout, options.onStdout, kill);
  const stderr = read(child.stderr, options.onStderr, kill);
  const exitCode = await new Promise<number | null>((resolve) => child.once("exit", resolve));
  // A daemon that the program left behind, such as an SSH master, may hold the pipes open for good.
  const release = setInterval(() => {
    if (stdout.isIdle()) child.stdout.destroy();
    if (stderr.isIdle()) child.stderr.destroy();
  }, DRAIN_MS);
  const result = { exitCode: exitCode ?? undefined, stdout: await stdout.text, stderr: await stderr.text, timedOut };
  clearInterval(release);
  clearTimeout(timer);
  signal?.removeEventListener("abort", kill);
  runningGroups.delete(pid);
  return result;
}

interface Reading {
  text: Promise<string>;
  /** Nothing came since the last call, and no receiver is busy. */
  isIdle(): boolean;
}

function read(stream: AsyncIterable<Buffer>, receive: ProgramOptions["onStdout"], onFailure: () => void): Reading {
  let busy = false;
  let moved = true;
  async function collect(): Promise<string> {
    const kept: Buffer[] = [];
    let keptBytes = 0;
    try {
      for await (const chunk of stream) {
        busy = moved = true;
        if (receive)
          await Promise.resolve()
            .then(() => receive(chunk))
            .catch(onFailure);
        else if (keptBytes < KEPT_BYTES) kept.push(chunk);
        keptBytes += chunk.length;
        busy = false;
      }
    } catch {
      // Closed by the drain timer: what was read stands.
    }
    return Buffer.concat(kept).toString("utf8");
  }
  return {
    text: collect(),
    isIdle() {
      const idle = !busy && !moved;
      moved = false;
      return idle;
    },
  };
}
