import { join } from "node:path";
import { someOf } from "../../formats/text.ts";
import { messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import { mainSteps } from "../../model/plan.ts";
import type { RunState } from "../../model/run-state.ts";
import { phaseOf } from "../../model/step-id.ts";
import { otherUse } from "../../store/last-use.ts";
import { hasLiveTool } from "../../store/runs.ts";
import { usedKeys } from "../lab/lock-keys.ts";
import { stepKindOf } from "../lab/open-lab.ts";
import { createContext } from "../step/context.ts";
import { expectNewKeys } from "../step/execute.ts";
import { ProgressReporter } from "../step/progress.ts";
import { findStep } from "./next-move.ts";
import type { Run } from "./run.ts";
import type { RunLock } from "./run-lock.ts";

/** What makes the run's last attempt unfit to go on, such as another run on its hosts, or expired certificates. */
export async function findObstacle(lab: Lab, run: RunState, lock: RunLock, from?: string): Promise<string | undefined> {
  const attempt = run.attempts.at(-1);
  // An attempt that has ended goes on only with `--from`. A new one makes its own certificates.
  if (!attempt || (!from && (attempt.status === "failed" || attempt.status === "passed"))) return undefined;
  const atAttempt = lab.at(attempt.workDir);
  const firstOnHosts = mainSteps(lab.plan).findIndex(({ id }) => phaseOf(id) !== "prepare");
  const startsOver = from !== undefined && mainSteps(lab.plan).findIndex(({ id }) => id === from) <= firstOnHosts;
  const hasUsedHosts = attempt.steps.some(({ phase }) => phase !== "prepare");
  if (hasUsedHosts && !startsOver && !run.isPartial) {
    const here = otherUse(lab.home, usedKeys(atAttempt, run.vars), run.id);
    const later = here ? `Run ${here.runId} has worked on ${someOf(here.names)} since` : await lock.useAfter(run.id);
    if (later) return `${later}, so this run's install is no longer there.`;
  }
  return (await Promise.all(lab.products.map((product) => product.resumeObstacle?.(atAttempt)))).find(Boolean);
}

/** Brings back what the attempt's earlier steps had left in the process that is gone: file servers, expected keys. */
export async function restoreAttempt(run: Run): Promise<void> {
  const attempt = run.state.attempts.at(-1);
  if (!attempt) return;
  const lab = run.labNow();
  for (const execution of run.state.attempts.flatMap(({ steps }) => steps)) {
    const step = findStep(lab.plan, execution.stepId);
    if (!step) continue;
    expectNewKeys(step, lab);
    if (attempt.status !== "running" || !attempt.steps.includes(execution) || !isStillInEffect(execution.stepId))
      continue;
    // A failed execution counts too where its repeat took over only the failed hosts.
    if (execution.status !== "passed" && execution.decision?.next !== "repeat") continue;
    const progress = new ProgressReporter(run);
    await progress.close();
    const stepDir = join(run.state.dir, execution.dir);
    const context = createContext(run, step, progress, { lab, stepDir, signal: run.signal });
    try {
      await stepKindOf(run.lab, step.kind).restore?.(step, context);
    } catch (error) {
      // Ending the run would leave its tool at work, unwatched and without locks.
      if (!hasLiveTool(run.state)) throw error;
      context.warn(`What "${step.name}" had set up could not be brought back: ${messageOf(error)}`);
    }
  }

  /** Not where `--from` is about to run the step again. */
  function isStillInEffect(stepId: string): boolean {
    if (!attempt?.from || attempt.from.after < attempt.steps.length) return true;
    const order = mainSteps(lab.plan).map(({ id }) => id);
    return order.indexOf(stepId) < order.indexOf(attempt.from.stepId);
  }
}
