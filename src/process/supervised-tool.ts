import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { isatty } from "node:tty";
import { readJson, writeJson } from "../files/json-file.ts";
import type { ProcessIdentity } from "../model/event.ts";
import { identityOf, isAlive, ProcessTree, TREE_MARK } from "./process-tree.ts";
import { sleep } from "./timers.ts";

const RECORD_FILE = ".tool.json";
const EXIT_FILE = ".exit";
const POLL_SECONDS = 0.2;
const KILLED = 137;
const CANNOT_START = 126;
/** How long the relays get after the tool has exited. They last longer only for a process that it left behind. */
const DRAIN_SECONDS = 0.5;

// A shell outlives rerack and writes down the tool's exit code. It starts the tool only once its own identity is on
// disk (descriptor 4), so no tool ever runs unrecorded. The exit file is overwritten in place, which works on a full
// disk too. The tool writes to pipes, from which two relays fill the logs (descriptors 1 and 3): a log file of its own
// would be emptied by `> /dev/stderr`, and a full disk would kill it. A relay drops what the disk refuses.
const SUPERVISOR = `
trap : INT TERM
read -r _ <&4 || exit
dir=$1; shift
relay() { trap '' INT TERM HUP; until command -p cat; do :; done; }
command -p mkfifo -m 600 "$dir/.out" "$dir/.err" 2>&3 || exit ${CANNOT_START}
relay <"$dir/.out" 3>&- &
relay <"$dir/.err" >&3 3>&- &
exec 5>"$dir/.out" 3>"$dir/.err"
command -p rm "$dir/.out" "$dir/.err"
(exec "$@" >&5 2>&3 3>&- 4>&- 5>&-)
code=$?
echo "$code" 1<>"$dir/${EXIT_FILE}"
exit "$code"`;

interface ToolRecord {
  supervisor: ProcessIdentity;
  mark: string;
}

export interface ToolStart {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** Stay in this terminal's session and read from it. */
  attached: boolean;
  /** Read what is piped to this process. */
  keepsStdin?: boolean;
}

export interface Tool {
  exitCode: Promise<number>;
  tree: ProcessTree;
}

/** `lost`: it is gone without an exit code, as after a reboot. */
export type ToolStatus = "none" | "running" | "exited" | "lost";

export function toolStatus(dir: string): ToolStatus {
  const record = readJson<ToolRecord>(join(dir, RECORD_FILE));
  if (!record) return "none";
  if (isAlive(record.supervisor)) return "running";
  if (recordedExit(dir) !== undefined) return "exited";
  return new ProcessTree(record.supervisor, record.mark).isEmpty() ? "lost" : "running";
}

/** Starts a tool that writes to stdout.log and stderr.log in `dir`. */
export async function startTool(dir: string, { command, cwd, env, attached, keepsStdin }: ToolStart): Promise<Tool> {
  const mark = randomUUID();
  writeFileSync(join(dir, EXIT_FILE), "    ");
  const [stdout, stderr] = ["stdout.log", "stderr.log"].map((name) => openSync(join(dir, name), "a", 0o600));
  const script = attached ? `trap '' HUP${SUPERVISOR}` : SUPERVISOR;
  try {
    // Not execa: the tool must outlive rerack, and loading execa would delay the start of every wrapped call.
    const child = spawn("/bin/sh", ["-c", script, "rerack-tool", dir, ...command], {
      cwd,
      env: { ...env, [TREE_MARK]: mark },
      detached: !attached,
      stdio: [attached || (keepsStdin && !isatty(0)) ? "inherit" : "ignore", stdout, "ignore", stderr, "pipe"],
    });
    await once(child, "spawn");
    const record = { supervisor: identityOf(child.pid ?? 0), mark };
    const tree = new ProcessTree(record.supervisor, mark);
    const gate = (child.stdio[4] as Duplex).on("error", () => {}).resume();
    // The relays hold the gate too.
    const drained = new AbortController();
    gate.once("close", () => drained.abort());
    const exitCode = once(child, "exit").then(async ([code]): Promise<number> => {
      await sleep(DRAIN_SECONDS, drained.signal);
      gate.destroy();
      return code ?? awaitExit(dir, record);
    });
    try {
      writeJson(join(dir, RECORD_FILE), record);
      gate.write("\n");
    } finally {
      gate.end();
    }
    return { exitCode, tree };
  } finally {
    for (const descriptor of [stdout, stderr]) if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The tool that an earlier rerack process started in `dir`, running or not. */
export function pickUpTool(dir: string): Tool | undefined {
  const record = readJson<ToolRecord>(join(dir, RECORD_FILE));
  return record && { exitCode: awaitExit(dir, record), tree: new ProcessTree(record.supervisor, record.mark) };
}

/** Ends what the tool in `dir` has left running. Gives false if some of it lives on, as under another user. */
export async function endLeftovers(dir: string): Promise<boolean> {
  const record = readJson<ToolRecord>(join(dir, RECORD_FILE));
  if (!record) return true;
  const tree = new ProcessTree(record.supervisor, record.mark);
  await tree.end();
  return tree.isEmpty();
}

async function awaitExit(dir: string, record: ToolRecord): Promise<number> {
  const tree = new ProcessTree(record.supervisor, record.mark);
  while (isAlive(record.supervisor) || (recordedExit(dir) === undefined && !tree.isEmpty())) await sleep(POLL_SECONDS);
  if (!tree.isEmpty()) await sleep(DRAIN_SECONDS);
  return recordedExit(dir) ?? KILLED;
}

export function recordedExit(dir: string): number | undefined {
  try {
    const code = Number.parseInt(readFileSync(join(dir, EXIT_FILE), "utf8"), 10);
    return Number.isNaN(code) ? undefined : code;
  } catch {
    return undefined;
  }
}
