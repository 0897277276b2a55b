import { readFileSync } from "node:fs";
import { join } from "node:path";
import { usedBytes } from "../files/disk-space.ts";
import { sizeOf } from "../files/follow-file.ts";
import { readJson, writeReadable } from "../files/json-file.ts";
import type { RunSummary } from "../model/loop.ts";
import type { RetentionSettings } from "../model/plan.ts";
import {
  hasBegunInstall,
  lastFailure,
  type RunState,
  type StepState,
  secondsOf,
  testCounts,
} from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { folderOf, listIds } from "./folders.ts";
import { EVENTS_FILE, isOwnerAtWork } from "./journal.ts";
import { hasLiveTool, readRun } from "./runs.ts";
import { readVariables } from "./variables.ts";

const SUMMARY_FILE = ".summary.json";

/** A summary, with what retention needs to know. */
export interface StoredRun extends RunSummary {
  bytes: number;
  /** rerack or the run's tool still works in its folder. */
  isBusy: boolean;
  /** The diagnosis ids of all its failures, also of those that a retry overcame. */
  causes: string[];
  /** The work folder of its last attempt that began the install. */
  installDir?: string;
  /** The API server that this attempt's kubeconfig opens. */
  cluster?: string;
  isPartial?: boolean;
  /** Its end is known to be among the home's results. */
  isRecorded?: boolean;
  retention?: RetentionSettings;
}

export function summarise(run: RunState): RunSummary {
  const { id, name, status, startedAt, finishedAt, dir, planFile, loopId, vars, kubeconfig, bundle, report } = run;
  const failure = lastFailure(run);
  const diagnosis = failure?.diagnosis;
  const evidenceHosts = new Set(diagnosis?.evidence.flatMap(({ host }) => host ?? []));
  const steps = run.attempts.at(-1)?.steps ?? [];
  return {
    ...{ id, name, status, startedAt, finishedAt, dir, planFile, loopId, vars, kubeconfig, bundle, report },
    release: run.release,
    attempts: run.attempts.length,
    category: diagnosis?.category,
    diagnosisId: diagnosis?.id,
    action: diagnosis?.action,
    confidence: diagnosis?.confidence,
    tests: testCounts(run),
    summary:
      diagnosis?.summary ??
      (failure?.phase === "tests" ? failure.outcome?.message : undefined) ??
      run.message ??
      run.checks.find((check) => check.status === "fail")?.message,
    failedStep: failure?.name,
    failedHosts: failure && (failure.outcome?.failedHosts?.length ? failure.outcome.failedHosts : [...evidenceHosts]),
    othersPassed: failure && haveOthersPassed(failure),
    steps: steps.map((step) => ({
      id: step.stepId,
      name: step.name,
      passed: step.status === "passed",
      seconds: secondsOf(step),
    })),
  };
}

function haveOthersPassed({ outcome, progress }: StepState): boolean {
  const failed = outcome?.failedHosts ?? [];
  const hosts = outcome?.recap?.length ?? progress.hosts?.total ?? 0;
  return failed.length > 0 && hosts > failed.length;
}

function describe(run: RunState): StoredRun {
  const executions = run.attempts.flatMap((attempt) => attempt.steps);
  const installDir = run.isPartial ? undefined : run.attempts.findLast(hasBegunInstall)?.workDir;
  return {
    ...summarise(run),
    bytes: usedBytes(run.dir),
    isBusy: run.status === "running" || hasLiveTool(run) || (!run.isSaved && isOwnerAtWork(run)),
    causes: [...new Set(executions.flatMap((step) => step.diagnosis?.id ?? []))],
    installDir,
    // A run that was killed has no kubeconfig on record, and one that was moved has it elsewhere.
    cluster: installDir && (serverOf(readVariables(installDir).KUBECONFIG) ?? serverOf(run.kubeconfig)),
    isPartial: run.isPartial,
    retention: run.retention,
  };
}

function serverOf(kubeconfig = ""): string | undefined {
  try {
    return /server"?:\s*"?([^\s"]+)/.exec(readFileSync(kubeconfig, "utf8"))?.[1] ?? "";
  } catch {
    return undefined;
  }
}

/** The event log stays the record. This is a cache, valid while the log has the same length and place. */
export function cacheSummary(run: RunState, isRecorded?: boolean): void {
  try {
    const cached = { logBytes: sizeOf(join(run.dir, EVENTS_FILE)), run: { ...describe(run), isRecorded } };
    writeReadable(join(run.dir, SUMMARY_FILE), JSON.stringify(cached));
  } catch {
    // On a full disk, lists fold the event log instead.
  }
}

export function refreshSummary(dir: string): void {
  const run = readRun(dir);
  if (run) cacheSummary(run);
}

export function readSummary(dir: string): StoredRun | undefined {
  const cached = readJson<{ logBytes: number; run: StoredRun }>(join(dir, SUMMARY_FILE));
  if (cached?.run?.dir === dir && cached.logBytes === sizeOf(join(dir, EVENTS_FILE))) return cached.run;
  try {
    const run = readRun(dir);
    return run && describe(run);
  } catch (error) {
    // A run of a newer release is left out of lists, and so is never pruned.
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Newest first, and read only as far as the caller goes. */
export function* storedRuns(home: string): Generator<StoredRun> {
  for (const id of listIds(home, "runs")) {
    const run = readSummary(folderOf(home, "runs", id));
    if (run) yield run;
  }
}

/** Runs of the same plan file, or of the same wrapped call, share their history and their retention. */
export function planKey({ planFile, name }: { planFile?: string; name: string }): string {
  return planFile ?? name;
}
