import { existsSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { ProcessIdentity } from "../model/event.ts";
import type { Bisection, LoopState, RunSummary } from "../model/loop.ts";
import { NO_PROCESS } from "../process/process-tree.ts";
import { REPORT_FILE } from "./folders.ts";
import { type Entry, EVENTS_FILE, isOwnerAtWork, readJournal } from "./journal.ts";

const STOP_FILE = "stop";

export interface LoopRules {
  count?: number;
  forSeconds?: number;
  untilFailure: boolean;
  pauseSeconds: number;
  /** `isRelease`: the values are builds, not those of a variable. */
  vary?: { name: string; values: string[]; isRelease?: boolean };
  /** Seeks the first value that fails with this cause, or else with the last value's. */
  bisect?: { cause?: string };
  /** The stream or channel whose new builds it installs. */
  eachRelease?: string;
}

export type LoopMove = { valueIndex: number } | { end: string };

/** A run's id is recorded before the run starts, so that a crash can neither lose it nor count it twice. */
export interface PlannedRun {
  runId: string;
  /** Which of the varied values it gets. */
  valueIndex: number;
  release?: string;
}

export type LoopEventBody =
  | { type: "loop-started"; id: string; name: string; planFile?: string; varied?: string; owner: ProcessIdentity }
  | { type: "loop-resumed"; owner: ProcessIdentity }
  | ({ type: "run-planned" } & PlannedRun)
  /** A copy, so that the loop's figures outlast the run's folder. */
  | { type: "run-counted"; run: RunSummary; needsPerson: boolean }
  /** The lab refused it, and it is tried again under another id. */
  | { type: "run-withdrawn"; reason: string }
  | { type: "hosts-awaited"; reason: string }
  /** It could not be resumed, so it says nothing of the lab, and is not counted. */
  | { type: "run-given-up" }
  | { type: "bisect-judged"; bisect: Bisection }
  | { type: "loop-finished"; status: LoopState["status"]; reason: string; isObstructed?: boolean };

type LoopEvent = Entry & LoopEventBody;

export interface LoopRecord extends LoopState {
  owner: ProcessIdentity;
  planFile?: string;
  /** It ended on an obstacle, such as a full disk, and can be resumed once that is gone. */
  isObstructed?: boolean;
  /** Started, but not yet counted. */
  pending?: PlannedRun;
  /** For each of `runs`. */
  turns: { valueIndex: number; release?: string; needsPerson: boolean }[];
}

export function startLoopRecord(dir: string, event: LoopEvent & { type: "loop-started" }): LoopRecord {
  const { id, name, planFile, varied, owner, at } = event;
  return { id, name, planFile, varied, owner, dir, status: "running", startedAt: at, runs: [], turns: [] };
}

export function applyLoopEvent(loop: LoopRecord, event: LoopEvent): void {
  switch (event.type) {
    case "loop-resumed":
      Object.assign(loop, { owner: event.owner, status: "running", finishedAt: undefined, reason: undefined });
      break;
    case "run-planned":
      loop.pending = { runId: event.runId, valueIndex: event.valueIndex, release: event.release };
      break;
    case "run-counted":
      loop.runs.push(event.run);
      loop.turns.push({
        valueIndex: loop.pending?.valueIndex ?? 0,
        release: loop.pending?.release,
        needsPerson: event.needsPerson,
      });
      loop.pending = undefined;
      break;
    case "run-withdrawn":
      loop.refusals = (loop.refusals ?? 0) + 1;
      loop.pending = undefined;
      break;
    case "hosts-awaited":
      loop.refusals = (loop.refusals ?? 0) + 1;
      break;
    case "run-given-up":
      loop.pending = undefined;
      break;
    case "bisect-judged":
      loop.bisect = event.bisect;
      break;
    case "loop-finished":
      Object.assign(loop, { status: event.status, reason: event.reason, finishedAt: event.at });
      loop.isObstructed = event.isObstructed;
      break;
  }
}

/** A loop whose process is gone is `interrupted`. */
export function readLoop(dir: string): LoopRecord | undefined {
  const events = readJournal<LoopEvent>(join(dir, EVENTS_FILE));
  const [first] = events;
  if (!first || (first.type !== "loop-started" && !events.some(({ type }) => type === "run-planned"))) return undefined;
  // A damaged first line costs the loop its name, and no run.
  const unnamed = {
    ...first,
    type: "loop-started" as const,
    id: basename(dir),
    name: basename(dir),
    owner: NO_PROCESS,
  };
  const loop = startLoopRecord(dir, first.type === "loop-started" ? first : unnamed);
  for (const event of events) applyLoopEvent(loop, event);
  if (loop.status === "running" && !isOwnerAtWork(loop)) {
    const finishedAt = (events.at(-1) ?? first).at;
    Object.assign(loop, { status: "interrupted", reason: "The rerack process is gone.", finishedAt });
  }
  if (existsSync(join(dir, REPORT_FILE))) loop.report = join(dir, REPORT_FILE);
  return loop;
}

export function isResumable({ status, isObstructed, bisect }: LoopRecord): boolean {
  return status === "interrupted" || (status === "failed" && (isObstructed === true || bisect !== undefined));
}

export function requestStop(dir: string): void {
  writeFileSync(join(dir, STOP_FILE), "");
}

export function isStopRequested(dir: string): boolean {
  return existsSync(join(dir, STOP_FILE));
}
