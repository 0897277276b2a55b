import { provideRelease } from "../engine/lab/release.ts";
import { continueRun, startRun } from "../engine/run/carry-out.ts";
import type { Releases } from "../engine/run/releases.ts";
import { findObstacle } from "../engine/run/restore.ts";
import type { RunSettings } from "../engine/run/run.ts";
import { HostsTaken, RunLock } from "../engine/run/run-lock.ts";
import { quoteCommand } from "../formats/text.ts";
import type { Lab } from "../model/lab.ts";
import { type RunState, stepToResume } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { renderJunit } from "../output/junit.ts";
import { renderRunReport } from "../output/report/run-page.ts";
import { createFolder } from "../store/folders.ts";
import { foldRun, hasLiveTool, readRun } from "../store/runs.ts";
import { notifyOfEarlierRuns, notifyOfRun, oweNotification, stallListener } from "./notify.ts";
import type { RunOptions } from "./options.ts";
import { exportTestArtifacts, replaceArtifacts } from "./out-folder.ts";
import { type Invocation, saveInvocation } from "./plans/invocation.ts";
import { signatureDirsOf } from "./preflight.ts";
import { applyRetention } from "./prune.ts";
import { locksOf } from "./rack.ts";
import type { Request } from "./request.ts";

export interface RunOrder {
  id: string;
  dir: string;
  invocation: Invocation;
  loopId?: string;
  /** The id under which its hosts have been kept for it. */
  keptBy?: string;
  /** What the loop's runs hand on to one another. */
  releases?: Releases;
  /** The id of the step to go on from. */
  from?: string;
  /** The only hosts that this step is for. */
  hosts?: string[];
  /** Go on in spite of an obstacle. */
  force?: boolean;
}

/** The run's last attempt is unfit to go on, as when its certificates have expired. */
export class CannotResume extends UsageError {
  readonly obstacle: string;

  constructor(obstacle: string) {
    super(`${obstacle} Start a new run, or go on regardless with --force.`);
    this.obstacle = obstacle;
  }
}

/** The one way to a run's end: starts the run, or takes it on from where its folder says that it stands. */
export async function startOrResume(request: Request, lab: Lab, order: RunOrder): Promise<RunState> {
  const { id, dir, loopId, keptBy } = order;
  const { signal, onMessage } = request;
  const lock = new RunLock(locksOf(request), { id, dir, keptBy, isOfLoop: loopId !== undefined, signal, onMessage });
  try {
    return await carryOutOrder(request, lab, order, lock);
  } finally {
    await lock.release();
  }
}

async function carryOutOrder(request: Request, lab: Lab, order: RunOrder, lock: RunLock): Promise<RunState> {
  const { id, dir, invocation, loopId, from, force } = order;
  if (!loopId) await notifyOfEarlierRuns(request, lab, id);
  const begun = foldRun(dir);
  if (!begun) {
    saveInvocation(createFolder(request.home, "runs", id), invocation);
    oweNotification(lab, dir);
    return startRun(lab, await settingsOf(request, lab, order, lock), {
      id,
      dir,
      loopId,
      vars: invocation.options.set ?? {},
    });
  }
  await lockForResume(lab, begun, lock);
  // Another process may have resumed it before this one had the lock.
  refuseUnlessResumable(readRun(dir) ?? begun, from);
  const run = foldRun(dir) ?? begun;
  const obstacle = force || hasLiveTool(run) ? undefined : await findObstacle(lab, run, lock, from);
  if (obstacle) throw new CannotResume(obstacle);
  // Not in the run, which a release that cannot be had just now would end.
  if (run.release) await provideRelease({ lab, signal: request.signal, onProgress: request.onMessage }, run.release);
  saveInvocation(dir, invocation);
  oweNotification(lab, dir);
  return continueRun(lab, await settingsOf(request, lab, order, lock), run, order);
}

async function settingsOf(
  request: Request,
  lab: Lab,
  { invocation, loopId, releases }: RunOrder,
  lock: RunLock,
): Promise<RunSettings> {
  const { options } = invocation;
  return {
    checks: options.checks !== false,
    skipChecks: options.skipCheck ?? [],
    needsRoom: loopId !== undefined,
    signatureDirs: signatureDirsOf(lab, options),
    listeners: [...((await request.listeners?.(lab.plan)) ?? []), stallListener(request, lab)],
    renderers: { report: renderRunReport, junit: renderJunit },
    releases,
    lock,
    holdSeconds: options.holdOnFailure,
    exitSignal: request.exitSignal,
  };
}

async function lockForResume(lab: Lab, { attempts }: RunState, lock: RunLock): Promise<void> {
  await lock.take(await lab.at(attempts.at(-1)?.workDir).readConfigs(), { isResumed: true }).catch((error) => {
    throw error instanceof HostsTaken ? new UsageError(error.message) : error;
  });
}

export function refuseUnlessResumable(run: RunState, from: string | undefined): void {
  const { id, status } = run;
  if (status === "running") throw stillRunning(id);
  if (from !== undefined && hasLiveTool(run))
    throw new UsageError(`The tool of run ${id} is still running. Pick it up first, without --from.`);
  if (from !== undefined && run.attempts.length === 0)
    throw new UsageError(`Run ${id} made no attempt, so --from has nothing to go on from. Start a new run.`);
  if (status === "interrupted" || (from === undefined ? !run.isSaved : status === "failed")) return;
  if (status !== "failed")
    throw new UsageError(
      `Run ${id} ${status === "passed" ? "passed" : "was refused"}, so there is nothing to resume. See the others: rerack runs`,
    );
  const step = stepToResume(run) ?? "STEP";
  throw new UsageError(
    `Run ${id} failed. Once its cause is mended, go on with: ${quoteCommand(["rerack", "resume", id, "--from", step])}`,
  );
}

export function stillRunning(id: string): UsageError {
  return new UsageError(`${id} is still running. Watch it with: rerack show --follow ${id}`);
}

/** What follows a run that stands alone. */
export async function concludeRun(request: Request, lab: Lab, run: RunState, { out }: RunOptions): Promise<RunState> {
  replaceArtifacts(run, out, request.onMessage);
  await exportTestArtifacts(run, out, request.onMessage);
  request.onResult?.({ run });
  await notifyOfRun(request, lab, run);
  applyRetention(request, lab.plan);
  return run;
}
