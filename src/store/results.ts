// One line for each time that a run has ended. Retention leaves the file alone, so counts made from it only grow.
import { join } from "node:path";
import { appendCommonFile } from "../files/sharing.ts";
import type { RunResult, RunSummary } from "../model/loop.ts";
import { type Entry, readJournal } from "./journal.ts";

const RESULTS_FILE = "results.jsonl";

export function resultOf(run: RunSummary & { finishedAt: string }): RunResult {
  const { id, name, status, startedAt, finishedAt, category, diagnosisId, failedStep, tests } = run;
  const facts = { build: run.release?.version, isOfPlan: run.planFile !== undefined || undefined };
  return { id, name, status, startedAt, finishedAt, category, diagnosisId, failedStep, tests, ...facts };
}

/** Gives false where the disk takes no more. */
export function recordResult(home: string, run: RunSummary): boolean {
  const { finishedAt } = run;
  if (!finishedAt) return false;
  const entry = { v: 1, at: finishedAt, type: "result", run: resultOf({ ...run, finishedAt }) };
  try {
    // The line break comes first, so that a line torn by a crash swallows no other.
    appendCommonFile(join(home, RESULTS_FILE), `\n${JSON.stringify(entry)}`);
    return true;
  } catch {
    return false;
  }
}

/** In the order of their ends. `stored` adds the runs that are in no line, such as those of release 0.1.0. */
export function readResults(home: string, stored: RunSummary[]): RunResult[] {
  const recorded = readJournal<Entry & { run?: RunResult }>(join(home, RESULTS_FILE)).flatMap(({ run }) => run ?? []);
  const others = stored.flatMap(({ finishedAt, ...run }) =>
    finishedAt && hasVerdict(run) ? [resultOf({ ...run, finishedAt })] : [],
  );
  const byEnd = new Map([...recorded, ...others].map((run) => [`${run.finishedAt} ${run.id}`, run]));
  return [...byEnd.keys()].sort().flatMap((key) => byEnd.get(key) ?? []);
}

/** A run that was killed shows as interrupted, but only until it is resumed. */
export function hasVerdict({ status }: Pick<RunSummary, "status">): boolean {
  return status !== "running" && status !== "interrupted";
}
