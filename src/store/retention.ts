import { readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { formatDuration, formatSize } from "../formats/units.ts";
import { codeOf } from "../model/errors.ts";
import type { RetentionSettings } from "../model/plan.ts";
import type { StoredRun } from "./summaries.ts";

const REMOVING = ".removing-";

export interface Removal {
  run: StoredRun;
  reason: string;
}

/** Which of one plan's runs (newest first) are beyond its limits. The oldest go first. */
export function chooseRemovals(runs: StoredRun[], limits: RetentionSettings, now: number): Removal[] {
  const kept = protectedRuns(runs);
  const removals: Removal[] = [];
  let bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
  for (const run of runs.toReversed().filter((candidate) => !kept.has(candidate))) {
    const reason = [
      now - Date.parse(run.startedAt) > limits.ageSeconds * 1000 && `older than ${formatDuration(limits.ageSeconds)}`,
      runs.indexOf(run) >= limits.runs && `not among the latest ${limits.runs}`,
      bytes > limits.bytes && `over ${formatSize(limits.bytes)} in all`,
    ].find(Boolean);
    if (!reason) continue;
    removals.push({ run, reason });
    bytes -= run.bytes;
  }
  return removals;
}

function protectedRuns(runs: StoredRun[]): Set<StoredRun | undefined> {
  const firstOfCause = new Map(runs.flatMap((run) => run.causes.map((cause) => [cause, run] as const)));
  // A cluster stands until a later install takes its address. A failed one may or may not have, so both are kept.
  const credentials = runs.filter((run) => run.cluster !== undefined).reverse();
  const lastOfCluster = new Map(credentials.map((run) => [`${run.cluster} ${run.status === "passed"}`, run]));
  // The next cleanup is given its work folder.
  const lastInstall = runs.find((run) => run.installDir);
  return new Set([
    runs[0],
    lastInstall,
    ...runs.filter((run) => run.isBusy),
    ...firstOfCause.values(),
    ...lastOfCluster.values(),
  ]);
}

/** The folder leaves the lists at once, so that a crash half-way leaves no half of a run. */
export function removeFolder(dir: string): void {
  const shelf = dirname(dir);
  try {
    renameSync(dir, join(shelf, REMOVING + basename(dir)));
  } catch (error) {
    // A full disk may have no room for the new name, and another rerack may have been quicker.
    if (codeOf(error) !== "ENOENT") rmSync(dir, { recursive: true, force: true });
  }
  for (const name of readdirSync(shelf).filter((entry) => entry.startsWith(REMOVING))) {
    rmSync(join(shelf, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
