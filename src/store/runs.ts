import { basename, dirname, join } from "node:path";
import { readJson } from "../files/json-file.ts";
import { EVENT_VERSION, type RunEvent } from "../model/event.ts";
import { applyEvent, type RunState, runningStep, startState } from "../model/run-state.ts";
import { NO_PROCESS } from "../process/process-tree.ts";
import { toolStatus } from "../process/supervised-tool.ts";
import { INVOCATION_FILE } from "./folders.ts";
import { EVENTS_FILE, isOwnerAtWork, readJournal } from "./journal.ts";

type StoredInvocation = { plan?: { file: string }; call?: { tool: string } };

const LOOP_EVENT = /^(loop-|run-(planned|counted|withdrawn))/;

/** The run just as its events tell it. Undefined where it never got as far as its first. */
export function foldRun(dir: string): RunState | undefined {
  const events = readJournal<RunEvent>(join(dir, EVENTS_FILE));
  const [first] = events;
  if (!first || events.some(({ type }) => LOOP_EVENT.test(type))) return undefined;
  const run = first.type === "run-started" ? startState(first) : withoutStart(dir, events);
  for (const event of events) applyEvent(run, event);
  if (run.dir !== dir) relocate(run, dir);
  return run;
}

/** A damaged first line costs the run only what that line said, and what else its folder holds says most of that. */
function withoutStart(dir: string, events: RunEvent[]): RunState {
  const { plan, call } = readJson<StoredInvocation>(join(dir, INVOCATION_FILE)) ?? {};
  const attempts = events.flatMap((event) => (event.type === "attempt-started" ? [event] : []));
  const run = startState({
    ...{ v: EVENT_VERSION, at: events[0]?.at ?? "", type: "run-started", id: basename(dir), rerackVersion: "" },
    name: call?.tool ?? (plan ? basename(dirname(plan.file)) : basename(dir)),
    dir: attempts[0] ? dirname(dirname(attempts[0].workDir)) : dir,
    owner: NO_PROCESS,
    planFile: plan?.file,
    wrapped: call?.tool,
    vars: {},
    outline: [],
    maxAttempts: attempts.length,
  });
  run.warnings.push("The first line of the run's event log is damaged, so its name and values are not known.");
  return run;
}

/** The run as it truly stands: one whose process is gone is `interrupted`, whatever its events say. */
export function readRun(dir: string): RunState | undefined {
  const run = foldRun(dir);
  if (run?.status !== "running" || isOwnerAtWork(run)) return run;
  // It may have finished between the two looks.
  const settled = foldRun(dir) ?? run;
  if (settled.status === "running" && !isOwnerAtWork(settled)) markAbandoned(settled);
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
