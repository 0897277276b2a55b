import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { usedBytes } from "../files/disk-space.ts";
import { isOwn } from "../files/sharing.ts";
import { formatDuration, formatSize } from "../formats/units.ts";
import { codeOf } from "../model/errors.ts";
import type { RetentionSettings } from "../model/plan.ts";
import { hasVerdict, recordResult } from "./results.ts";
import { refreshSummary, type StoredRun } from "./summaries.ts";

const LARGE_BYTES = 10_000_000;
const IMAGE = /\.(iso|img|qcow2|raw)$/;
const REMOVING = ".removing-";

export interface Removal {
  run: StoredRun;
  reason: string;
  bytes: number;
  /** Only these go, and the run stays. */
  files?: string[];
}

type LargeFiles = Required<Pick<Removal, "files" | "bytes">>;

/** Which of one plan's runs (newest first) are beyond its limits. The oldest go first. */
export function chooseRemovals(
  runs: StoredRun[],
  limits: RetentionSettings,
  now: number,
  largeFilesOf: (run: StoredRun) => LargeFiles | undefined = () => undefined,
): Removal[] {
  const kept = protectedRuns(runs);
  const removals = new Map<StoredRun, Removal>();
  let bytes = runs.reduce((sum, run) => sum + run.bytes, 0);
  const take = (removal: Removal): void => {
    bytes -= removal.bytes - (removals.get(removal.run)?.bytes ?? 0);
    removals.set(removal.run, removal);
  };
  const oldestFirst = runs.toReversed();
  for (const [index, run] of oldestFirst.entries()) {
    const reason = [
      now - Date.parse(run.startedAt) > limits.ageSeconds * 1000 && `older than ${formatDuration(limits.ageSeconds)}`,
      runs.length - index > limits.runs && `not among the latest ${limits.runs}`,
    ].find(Boolean);
    if (reason && !kept.has(run)) take({ run, reason, bytes: run.bytes });
  }
  // A run's history is small beside its ISO, so no run goes for its size while any has such files to give.
  const reason = `over ${formatSize(limits.bytes)} in all`;
  for (const run of oldestFirst.slice(0, -1)) {
    const large = bytes > limits.bytes && !run.isBusy && !removals.has(run) && largeFilesOf(run);
    if (large) take({ run, reason: `its large files: ${reason}`, ...large });
  }
  for (const run of oldestFirst)
    if (bytes > limits.bytes && !kept.has(run) && (!removals.has(run) || removals.get(run)?.files))
      take({ run, reason, bytes: run.bytes });
  return [...removals.values()];
}

export function carryOutRemoval({ run, files }: Removal): void {
  if (!files && !run.isRecorded && hasVerdict(run)) recordResult(dirname(dirname(run.dir)), run);
  if (!files) removeFolder(run.dir);
  else {
    for (const file of files) rmSync(file, { force: true });
    refreshSummary(run.dir);
  }
}

/** What steps made in the work folders, such as an ISO. An installer's state and its credentials are never among them. */
export function findLargeFiles({ dir }: StoredRun): LargeFiles | undefined {
  const workDirs = readdirSync(dir).flatMap((name) => (name.startsWith("attempt-") ? [join(dir, name, "work")] : []));
  const files = workDirs
    .filter((workDir) => existsSync(workDir))
    .flatMap((workDir) => readdirSync(workDir, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((file) => usedBytes(file) >= (IMAGE.test(file) ? 1 : LARGE_BYTES));
  return files.length > 0 ? { files, bytes: files.reduce((sum, file) => sum + usedBytes(file), 0) } : undefined;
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
  for (const name of readdirSync(shelf).filter((entry) => entry.startsWith(REMOVING) && isOwn(join(shelf, entry)))) {
    rmSync(join(shelf, name), { recursive: true, force: true, maxRetries: 3 });
  }
}
