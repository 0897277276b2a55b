import { Interrupts } from "../../engine/interrupts.ts";
import { findStep } from "../../engine/next-move.ts";
import { claimForResume, findObstacle, resolveStep } from "../../engine/resume.ts";
import { continueRun } from "../../engine/run.ts";
import type { Workbench } from "../../engine/workbench.ts";
import { quoteCommand } from "../../formats/text.ts";
import { type RunState, stepToResume } from "../../model/run-state.ts";
import { UsageError } from "../../model/usage-error.ts";
import type { YamlFile } from "../../plan/yaml-file.ts";
import { isResumable, type LoopRecord, readLoop } from "../../store/loops.ts";
import { foldRun, hasLiveTool, readRun } from "../../store/runs.ts";
import { withBench } from "../bench.ts";
import { clearForStart, conclude, isAttended, runTools } from "../conduct.ts";
import { conductLoop, orderToResume } from "../conduct-loop.ts";
import { findRecord, latest, type Stored } from "../find-record.ts";
import { type Launch, planOf, readLaunch, rereadPlan, saveLaunch } from "../launch.ts";
import type { RunOptions } from "../options.ts";
import { fingerprintOf } from "../plan-file.ts";

interface ResumeOptions extends RunOptions {
  from?: string;
  force?: boolean;
}

export async function resumeCommand(id: string | undefined, options: ResumeOptions): Promise<number> {
  const found = id === undefined ? latestWork(options) : findRecord(id);
  return "loop" in found ? resumeLoop(found.loop, options) : resumeRun(found.run, options);
}

/** The latest run, or the loop that it belongs to. Older work is resumed only by its id: its hosts may have moved on. */
function latestWork({ from }: ResumeOptions): Stored {
  // A refused run touched no host, and may have been refused by the very lock of the one that is meant.
  const run = latest("runs", (dir) => [readRun(dir)].find((one) => one?.status !== "refused"));
  const loop = latest("loops", (dir) =>
    [readLoop(dir)].find((one) => one && (!run || one.id === run.loopId || one.id > run.id)),
  );
  if (loop && from === undefined) return { loop };
  return run ? { run } : findRecord(undefined);
}

function reopen(dir: string, { from: _, force, ...options }: ResumeOptions): { launch: Launch; yaml?: YamlFile } {
  const launch = readLaunch(dir, options);
  if ("call" in launch) return { launch };
  const yaml = rereadPlan(launch.plan, force);
  return { launch: { ...launch, plan: { ...launch.plan, fingerprint: fingerprintOf(yaml) } }, yaml };
}

function resumeLoop(loop: LoopRecord, options: ResumeOptions): Promise<number> {
  if (options.from !== undefined)
    throw new UsageError(`${loop.id} is a loop, and --from is for one run. Name the run.`);
  if (loop.status === "running") throw stillRunning(loop.id);
  if (!isResumable(loop))
    throw new UsageError(`Loop ${loop.id} has ended, so there is nothing to resume. Start a new one with: rerack loop`);
  const { launch, yaml } = reopen(loop.dir, options);
  if (!yaml) throw new UsageError(`${loop.dir} no longer names the loop's plan. Start a new loop.`);
  return conductLoop(orderToResume(loop, launch, yaml));
}

function resumeRun(shown: RunState, options: ResumeOptions): Promise<number> {
  refuseUnlessResumable(shown, options.from);
  const { launch, yaml } = reopen(shown.dir, options);
  return withBench(planOf(launch, yaml), { offline: launch.options.offline, isAttended }, async (bench) => {
    const from = options.from === undefined ? undefined : resolveStep(bench.plan, options.from);
    if (!from && options.force) requireSamePlace(bench, shown);
    await clearForStart(bench, launch.options);
    const release = await claimForResume(bench, shown);
    try {
      // Another process may have resumed it while this one was asking for consent.
      refuseUnlessResumable(readRun(shown.dir) ?? shown, options.from);
      const run = foldRun(shown.dir) ?? shown;
      const obstacle = options.force || hasLiveTool(run) ? undefined : await findObstacle(bench, run, from);
      if (obstacle) throw new UsageError(`${obstacle} Start a new run, or go on regardless with --force.`);
      saveLaunch(run.dir, launch);
      const tools = await runTools(bench, launch.options, new Interrupts());
      return await conclude(await continueRun(tools, run, from), bench, launch.options);
    } finally {
      release();
    }
  });
}

function refuseUnlessResumable(run: RunState, from: string | undefined): void {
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

/** Steps are known by their position, which an edit can shift. */
function requireSamePlace({ plan, secrets }: Workbench, run: RunState): void {
  const last = run.attempts.at(-1)?.steps.at(-1);
  if (!last || secrets.redact(findStep(plan, last.stepId)?.name ?? "") === last.name) return;
  throw new UsageError(`"${last.name}" is no longer ${last.stepId} in the plan. Say where to go on with --from STEP.`);
}

function stillRunning(id: string): UsageError {
  return new UsageError(`${id} is still running. Watch it with: rerack show --follow ${id}`);
}
