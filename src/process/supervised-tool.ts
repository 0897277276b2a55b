import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Writable } from "node:stream";
import { readJson, writeJson } from "../files/json-file.ts";
import type { ProcessIdentity } from "../model/event.ts";
import { identityOf, isAlive, ProcessTree, TREE_MARK } from "./process-tree.ts";
import { sleep } from "./timers.ts";

const RECORD_FILE = ".tool.json";
const EXIT_FILE = ".exit";
const POLL_SECONDS = 0.2;
const KILLED = 137;

// A shell outlives rerack and writes down the tool's exit code. It starts the tool only once its own identity is on
// disk (descriptor 4), so no tool ever runs unrecorded. The tool's stderr is descriptor 3, which keeps the shell's
// remarks out of it. The exit file is overwritten in place, which works on a full disk too.
const SUPERVISOR = `
trap : INT TERM
read -r _ <&4 || exit
exit_file=$1; shift
(exec "$@" 2>&3 3>&- 4>&-)
code=$?
echo "$code" 1<>"$exit_file"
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
export async function startTool(dir: string, { command, cwd, env, attached }: ToolStart): Promise<Tool> {
  const mark = randomUUID();
  const exitFile = join(dir, EXIT_FILE);
  writeFileSync(exitFile, "    ");
  const [stdout, stderr] = ["stdout.log", "stderr.log"].map((name) => openSync(join(dir, name), "a", 0o600));
  const script = attached ? `trap '' HUP${SUPERVISOR}` : SUPERVISOR;
  try {
    // Not execa: the tool must outlive rerack, and loading execa would delay the start of every wrapped call.
    const child = spawn("/bin/sh", ["-c", script, "rerack-tool", exitFile, ...command], {
      cwd,
      env: { ...env, [TREE_MARK]: mark },
      detached: !attached,
      stdio: [attached ? "inherit" : "ignore", stdout, "ignore", stderr, "pipe"],
    });
    await once(child, "spawn");
    const record = { supervisor: identityOf(child.pid ?? 0), mark };
    const tree = new ProcessTree(record.supervisor, mark);
    const gate = (child.stdio[4] as Writable).on("error", () => {});
    const exitCode = once(child, "exit").then(([code]): number | Promise<number> => code ?? awaitExit(dir, record));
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

async function awaitExit(dir: string, record: ToolRecord): Promise<number> {
  const tree = new ProcessTree(record.supervisor, record.mark);
  while (isAlive(record.supervisor) || (recordedExit(dir) === undefined && !tree.isEmpty())) await sleep(POLL_SECONDS);
  return recordedExit(dir) ?? KILLED;
}

function recordedExit(dir: string): number | undefined {
  try {
    const code = Number.parseInt(readFileSync(join(dir, EXIT_FILE), "utf8"), 10);
    return Number.isNaN(code) ? undefined : code;
  } catch {
    return undefined;
  }
}
