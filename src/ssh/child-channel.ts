import { spawn } from "node:child_process";
import type { Channel, Connection } from "./connection.ts";

/** A program here, in a session of its own: it cannot prompt, and Ctrl-C reaches only rerack. */
export function childChannel(
  [program = "", ...args]: string[],
  env: Record<string, string>,
): Channel & { kill(): void } {
  // Not execa, which reads a stream that has no reader yet to its end: a channel is read later, at its own pace.
  const child = spawn(program, args, { env, detached: true });
  const exitCode = new Promise<number | undefined>((resolve) => {
    child.once("exit", (code) => resolve(code ?? undefined));
    child.on("error", () => resolve(undefined));
  });
  child.stdin.on("error", () => {});
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    stderr: child.stderr,
    exitCode,
    kill: () => void child.kill(),
    close() {
      child.stdin.end();
      child.stdout.destroy();
      child.stderr.destroy();
      child.unref();
      // It first gets time to pass on what was written to it.
      setTimeout(() => child.kill("SIGKILL"), 1000).unref();
    },
  };
}

export function localConnection(env: Record<string, string>): Connection {
  return {
    open: async (commandLine) => childChannel(["/bin/sh", "-c", commandLine], env),
    isOpen: () => true,
    close() {},
  };
}
