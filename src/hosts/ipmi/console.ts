import { execa } from "execa";
import type { ConsoleListener } from "../bmc/console-recorder.ts";
import { type IpmiTarget, invocation, ipmitool, ipmitoolOptional } from "./ipmitool.ts";

const DETACH_SECONDS = 3;

/** ipmitool leaves when its stdin closes, so it does not outlive rerack. Nothing is ever typed. */
export async function readIpmiConsole(target: IpmiTarget, listener: ConsoleListener): Promise<void> {
  const { signal, onAttached, onOutput } = listener;
  // Only a command that succeeds settles the cipher suite.
  if (!target.gate.isProven) await ipmitool(target, "log in", ["chassis", "power", "status"]);
  // A BMC allows one reader, and may still count one that has gone.
  await ipmitoolOptional(target, "free the console", ["sol", "deactivate"]);
  if (signal.aborted) return;
  const { command, env } = invocation(target);
  const [program = "", ...args] = command;
  const options = { env, extendEnv: false, detached: true, buffer: false, reject: false };
  const child = execa(program, [...args, "sol", "activate"], options);
  let timer: NodeJS.Timeout | undefined;
  const detach = (): void => {
    child.stdin.end();
    timer = setTimeout(() => child.kill("SIGKILL"), DETACH_SECONDS * 1000);
  };
  signal.addEventListener("abort", detach);
  child.stdout.on("data", onOutput).once("data", onAttached);
  // ipmitool holds its greeting back on a pipe. It complains of the missing terminal once the BMC has agreed.
  child.stderr.on("data", onOutput).on("data", (chunk) => String(chunk).includes("tcgetattr") && onAttached());
  await child;
  clearTimeout(timer);
  signal.removeEventListener("abort", detach);
}
