import { spawn } from "node:child_process";
import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { sizeOf } from "../../files/follow-file.ts";
import { sleep } from "../../process/timers.ts";
import { caught, HardwareError } from "../failure.ts";
import { type IpmiTarget, invocation, ipmitoolOptional } from "./ipmitool.ts";

const ATTACH_SECONDS = 10;
const DETACH_SECONDS = 3;
const FIRST_RETRY_SECONDS = 1;
const LONGEST_RETRY_SECONDS = 60;
/** The file is then moved to FILE.1, so a console that never stops keeps its latest output. */
const LARGEST_FILE_BYTES = 8_000_000;

/** Returns once the console is attached or has failed to, so that a power-on which follows is recorded from its start. */
export async function recordConsole(target: IpmiTarget, file: string): Promise<() => Promise<void>> {
  mkdirSync(dirname(file), { recursive: true });
  const stopping = new AbortController();
  const settled = new AbortController();
  const lasting = { ...target, patience: { ...target.patience, signal: stopping.signal } };
  const finished = stayAttached(lasting, file, () => settled.abort());
  await sleep(ATTACH_SECONDS, settled.signal);
  return () => {
    stopping.abort();
    return finished;
  };
}

async function stayAttached(target: IpmiTarget, file: string, onSettled: () => void): Promise<void> {
  const { signal } = target.patience;
  for (let pause = FIRST_RETRY_SECONDS; !signal.aborted; pause = Math.min(pause * 2, LONGEST_RETRY_SECONDS)) {
    // A BMC allows one reader, and may still count one that has gone.
    const problem = await ipmitoolOptional(target, "free the console", ["sol", "deactivate"]).catch(caught);
    if (!(problem instanceof HardwareError) && !signal.aborted) await attach(target, file, onSettled);
    onSettled();
    if (problem instanceof HardwareError && problem.id === "bmc-login-refused") return;
    await sleep(pause, signal);
  }
}

/** ipmitool leaves when its stdin closes, so it does not outlive rerack. Nothing is ever typed. */
async function attach(target: IpmiTarget, file: string, onAttached: () => void): Promise<void> {
  const { signal } = target.patience;
  const { command, env } = invocation(target);
  const [program = "", ...args] = command;
  const child = spawn(program, [...args, "sol", "activate"], { env, detached: true });
  let timer: NodeJS.Timeout | undefined;
  const detach = (): void => {
    child.stdin.end();
    timer = setTimeout(() => child.kill("SIGKILL"), DETACH_SECONDS * 1000);
  };
  const keep = (chunk: Buffer): void => {
    append(file, chunk);
    onAttached();
  };
  signal.addEventListener("abort", detach);
  child.stdin.on("error", () => {});
  child.stdout.on("data", keep);
  child.stderr.on("data", keep);
  await new Promise((resolve) => child.once("error", resolve).once("close", resolve));
  clearTimeout(timer);
  signal.removeEventListener("abort", detach);
}

function append(file: string, chunk: Buffer): void {
  try {
    if (sizeOf(file) > LARGEST_FILE_BYTES) renameSync(file, `${file}.1`);
    appendFileSync(file, chunk);
  } catch {
    // A full disk costs the recording, not the install.
  }
}
