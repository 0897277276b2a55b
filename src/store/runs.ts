import { join } from "node:path";
import type { RunEvent } from "../model/event.ts";
import { applyEvent, type RunState, runningStep, startState } from "../model/run-state.ts";
import { isAlive } from "../process/process-tree.ts";
import { toolStatus } from "../process/supervised-tool.ts";
import { EVENTS_FILE, readJournal } from "./journal.ts";

/** The run just as its events tell it. Undefined where it never got as far as its first. */
export function foldRun(dir: string): RunState | undefined {
  const [first, ...rest] = readJournal<RunEvent>(join(dir, EVENTS_FILE));
  if (first?.type !== "run-started") return undefined;
  const run = startState(first);
  for (const event of rest) applyEvent(run, event);
  if (run.dir !== dir) relocate(run, dir);
  return run;
}

/** The run as it truly stands: one whose process is gone is `interrupted`, whatever its events say. */
export function readRun(dir: string): RunState | undefined {
  const run = foldRun(dir);
  if (run?.status !== "running" || isAlive(run.owner)) return run;
  // It may have finished between the two looks.
  const settled = foldRun(dir) ?? run;
  if (settled.status === "running" && !isAlive(settled.owner)) markAbandoned(settled);
  return settled;
}

export function hasLiveTool(run: RunState): boolean {
  const step = run.attempts.at(-1)?.steps.at(-1);
  return step !== undefined && step.outcome === undefined && toolStatus(join(run.dir, step.dir)) === "running";
}

function markAbandoned(run: RunState): void {
  const tool = hasLiveTool(run) ? " Its tool is still running." : "";
  const attempt = run.attempts.at(-1);
  for (const part of [runningStep(run), attempt?.status === "running" ? attempt : undefined, run]) {
    if (part) Object.assign(part, { status: "interrupted", finishedAt: run.lastEventAt });
  }
  run.activity = undefined;
  run.message = `The rerack process is gone.${tool}`;
}

/** A run folder can be moved, or copied to another machine. */
function relocate(run: RunState, dir: string): void {
  const move = (path: string): string => (path.startsWith(`${run.dir}/`) ? dir + path.slice(run.dir.length) : path);
  for (const key of ["bundle", "report", "junit", "kubeconfig"] as const) run[key] &&= move(run[key]);
  for (const attempt of run.attempts) attempt.workDir = move(attempt.workDir);
  run.dir = dir;
}
