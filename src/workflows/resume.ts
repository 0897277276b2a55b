import { findStep } from "../engine/run/next-move.ts";
import { isMine } from "../files/sharing.ts";
import type { YamlFile } from "../formats/yaml/file.ts";
import type { Lab } from "../model/lab.ts";
import { lastExecution, lastFailure, type RunState, stepToResume } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { findRecord, latest, type Stored } from "../store/find.ts";
import { newId, requireOwn } from "../store/folders.ts";
import { isResumable, type LoopRecord, readLoop } from "../store/loops.ts";
import { readRun } from "../store/runs.ts";
import { continueLoop } from "./loop/loop.ts";
import { isNotificationOwed } from "./notify.ts";
import type { RunOptions } from "./options.ts";
import { resolveStep } from "./plans/choose-steps.ts";
import { type Invocation, planOf, readInvocation, rereadPlan } from "./plans/invocation.ts";
import { fingerprintOf } from "./plans/open-plan.ts";
import { clearForStart } from "./preflight.ts";
import { inTurn } from "./rack.ts";
import { type Request, withLab } from "./request.ts";
import { concludeRun, refuseUnlessResumable, startOrResume, stillRunning } from "./single-run.ts";

export interface ResumeOptions extends RunOptions {
  /** A step's name, id or number. */
  from?: string;
  force?: boolean;
  /** Go on from the failed playbook, with the hosts that it left undone. */
  failedHosts?: boolean;
  /** A new limit for a bisect. */
  maxRuns?: number;
}

/** Goes on with a run or a loop: the one with this id or folder, or else the latest. */
export async function resume(request: Request, id: string | undefined, options: ResumeOptions): Promise<Stored> {
  const found = id === undefined ? latestWork(request.home, options) : findRecord(request.home, id);
  requireOwn("loop" in found ? found.loop : found.run, "resume it");
  return "loop" in found
    ? { loop: await resumeLoop(request, found.loop, options) }
    : { run: await resumeRun(request, found.run, options) };
}

/** The latest run, or the loop that it belongs to. Older work is resumed only by its id: its hosts may have moved on. */
function latestWork(home: string, { from, failedHosts }: ResumeOptions): Stored {
  // A refused run touched no host, and may have been refused by the very lock of the one that is meant.
  const run = latest(home, "runs", (dir) => [readRun(dir)].find((one) => isMine(dir) && one?.status !== "refused"));
  const loop = latest(home, "loops", (dir) =>
    [readLoop(dir)].find((one) => one && isMine(dir) && (!run || one.id === run.loopId || one.id > run.id)),
  );
  if (loop && from === undefined && !failedHosts) return { loop };
  return run ? { run } : findRecord(home, undefined);
}

function reopen(
  dir: string,
  { from: _, failedHosts: __, maxRuns: ___, force, ...options }: ResumeOptions,
): { invocation: Invocation; yaml?: YamlFile } {
  const invocation = readInvocation(dir, options);
  if ("call" in invocation) return { invocation };
  const yaml = rereadPlan(invocation.plan, force);
  return { invocation: { ...invocation, plan: { ...invocation.plan, fingerprint: fingerprintOf(yaml) } }, yaml };
}

function resumeLoop(request: Request, loop: LoopRecord, options: ResumeOptions): Promise<LoopRecord> {
  if (options.from !== undefined || options.failedHosts)
    throw new UsageError(
      `${loop.id} is a loop, and ${options.failedHosts ? "--failed-hosts" : "--from"} is for one run. Name the run.`,
    );
  if (loop.status === "running") throw stillRunning(loop.id);
  if (!isResumable(loop))
    throw new UsageError(`Loop ${loop.id} has ended, so there is nothing to resume. Start a new one with: rerack loop`);
  const { invocation, yaml } = reopen(loop.dir, options);
  if (!yaml) throw new UsageError(`${loop.dir} no longer names the loop's plan. Start a new loop.`);
  const rules = invocation.loop && { ...invocation.loop, count: options.maxRuns ?? invocation.loop.count };
  return continueLoop(request, loop, { ...invocation, loop: rules }, yaml);
}

function resumeRun(request: Request, run: RunState, flags: ResumeOptions): Promise<RunState> {
  const hosts = flags.failedHosts ? hostsLeftBy(run) : undefined;
  const given = hosts ? { ...flags, from: stepToResume(run) } : flags;
  // A run that was killed after its end has only its notification left to send.
  const isOnlyUntold =
    given.from === undefined && run.isSaved && run.status !== "interrupted" && isNotificationOwed(run);
  if (!isOnlyUntold) refuseUnlessResumable(run, given.from);
  const { invocation, yaml } = reopen(run.dir, given);
  const { options } = invocation;
  return withLab(request, planOf(request, invocation, yaml), options, async (lab) => {
    if (isOnlyUntold) return concludeRun(request, await lab.readConfigs(), run, options);
    const from = given.from === undefined ? undefined : resolveStep(lab.plan, given.from, "--from");
    if ((!from || hosts) && given.force) requireSamePlace(lab, run);
    await clearForStart(request, lab, options);
    const order = { id: run.id, dir: run.dir, invocation, from, hosts, force: given.force };
    const goOn = (keptBy?: string): Promise<RunState> => startOrResume(request, lab, { ...order, keptBy });
    const resumed = await (options.wait ? inTurn(request, lab, { id: newId(), resumedId: run.id }, goOn) : goOn());
    return concludeRun(request, lab, resumed, options);
  });
}

function hostsLeftBy(run: RunState): string[] {
  if (run.status === "running") throw stillRunning(run.id);
  const failure = lastFailure(run);
  const hosts = failure?.phase === "recover" || failure?.ending ? undefined : failure?.outcome?.hostsLeft;
  if (hosts?.length) return hosts;
  const other = failure ? ` Go on with all hosts: rerack resume ${run.id} --from ${stepToResume(run)}` : "";
  throw new UsageError(
    `--failed-hosts is for a call of one playbook that failed on some hosts, and run ${run.id} did not end so.${other}`,
  );
}

/** Steps are known by their position, which an edit can shift. */
function requireSamePlace({ plan, secrets }: Lab, run: RunState): void {
  const last = lastExecution(run.attempts.at(-1));
  if (!last || secrets.redact(findStep(plan, last.stepId)?.name ?? "") === last.name) return;
  throw new UsageError(`"${last.name}" is no longer ${last.stepId} in the plan. Say where to go on with --from STEP.`);
}
