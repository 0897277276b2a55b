import { readdirSync, readFileSync } from "node:fs";
import type { ProcessIdentity } from "../model/event.ts";
import { sleep } from "./timers.ts";

/** Every descendant of a tool inherits this variable, so it is found even after it has left the tool's session. */
export const TREE_MARK = "RERACK_TOOL_ID";

/** Is never alive. */
export const NO_PROCESS: ProcessIdentity = { pid: 0, startTime: "none", bootId: "" };

const POLL_SECONDS = 0.05;
const ESCALATION = [
  { signal: "SIGINT", graceSeconds: 3 },
  { signal: "SIGTERM", graceSeconds: 3 },
  { signal: "SIGKILL", graceSeconds: 2 },
] as const;

interface ProcessStat {
  pid: number;
  parent: number;
  session: number;
  startTime: string;
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "latin1");
  } catch {
    return "";
  }
}

function statOf(pid: number): ProcessStat | undefined {
  const stat = readProc(`${pid}/stat`);
  // The command name, in brackets, may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const startTime = fields[19];
  if (startTime === undefined || fields[0] === "Z") return undefined;
  return { pid, parent: Number(fields[1]), session: Number(fields[3]), startTime };
}

function bootId(): string {
  return readProc("sys/kernel/random/boot_id").trim();
}

export function identityOf(pid: number): ProcessIdentity {
  return { pid, startTime: statOf(pid)?.startTime ?? "", bootId: bootId() };
}

export function isAlive(identity: ProcessIdentity): boolean {
  return statOf(identity.pid)?.startTime === identity.startTime && bootId() === identity.bootId;
}

function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // Already gone, or run by sudo and not ours to signal.
  }
}

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  signalProcess(-leader, signal);
}

/** Finds a tool's processes. It remembers each one, as a descendant is out of sight once its parent has died. */
export class ProcessTree {
  readonly #root: ProcessIdentity;
  readonly #mark: string;
  readonly #seen = new Map<number, string>();

  constructor(root: ProcessIdentity, mark: string) {
    this.#root = root;
    this.#mark = mark;
    if (isAlive(root)) this.#seen.set(root.pid, root.startTime);
  }

  isEmpty(): boolean {
    return this.#members().length === 0;
  }

  /** Asks politely first, so that the tool can clean up. */
  async end(): Promise<void> {
    for (const { signal, graceSeconds } of ESCALATION) {
      if (this.isEmpty()) return;
      this.signal(signal);
      const deadline = performance.now() + graceSeconds * 1000;
      while (!this.isEmpty() && performance.now() < deadline) {
        // What is left once the tool has gone, such as a shell's background jobs, ignores SIGINT.
        if (signal === "SIGINT" && !isAlive(this.#root)) break;
        await sleep(POLL_SECONDS);
      }
    }
  }

  /** The root is spared until SIGKILL: it only waits for the tool, to record its exit code. */
  signal(signal: NodeJS.Signals): void {
    for (const pid of this.#members()) if (pid !== this.#root.pid || signal === "SIGKILL") signalProcess(pid, signal);
  }

  #members(): number[] {
    const pids = readdirSync("/proc").map(Number).filter(Number.isInteger);
    const all = pids.flatMap((pid) => (pid === process.pid ? [] : (statOf(pid) ?? [])));
    const members = new Set<number>();
    for (const { pid, startTime } of all) {
      const isYounger = Number(startTime) >= Number(this.#root.startTime);
      if (this.#seen.get(pid) === startTime || (isYounger && this.#isMarked(pid))) members.add(pid);
    }
    for (let before = -1; before !== members.size; ) {
      before = members.size;
      for (const { pid, parent, session } of all) if (members.has(parent) || members.has(session)) members.add(pid);
    }
    for (const { pid, startTime } of all) if (members.has(pid)) this.#seen.set(pid, startTime);
    return [...members];
  }

  #isMarked(pid: number): boolean {
    return readProc(`${pid}/environ`).includes(`${TREE_MARK}=${this.#mark}\0`);
  }
}
