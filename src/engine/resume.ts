import { join } from "node:path";
import { didYouMean } from "../formats/suggest.ts";
import { messageOf } from "../model/errors.ts";
import { mainSteps, type Plan } from "../model/plan.ts";
import type { RunState } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { lock } from "../store/locks.ts";
import { hasLiveTool } from "../store/runs.ts";
import { expectNewKeys } from "./execute-step.ts";
import { describeConflict, lockKeys } from "./host-locks.ts";
import { findStep } from "./next-move.ts";
import { ProgressReporter } from "./progress.ts";
import { type Session, scopeOf } from "./session.ts";
import { createContext } from "./step-context.ts";
import type { Workbench } from "./workbench.ts";

/** Takes the locks of a run that is to be resumed, or says why it cannot be. Returns their release. */
export async function claimForResume(bench: Workbench, run: RunState): Promise<() => void> {
  const attempt = run.attempts.at(-1);
  const scope = attempt && scopeOf(attempt);
  await bench.readConfigs(scope);
  const lab = bench.lab(scope);
  const keys = { [`run ${run.id}`]: "this run", ...lockKeys(lab.plan) };
  const locking = await lock(lab.home, { id: run.id, name: run.name, dir: run.dir, keys });
  if ("holder" in locking) throw new UsageError(describeConflict(locking));
  return locking.release;
}

/** What makes the run's last attempt unfit to go on, such as expired certificates. */
export async function findObstacle(bench: Workbench, run: RunState, from?: string): Promise<string | undefined> {
  const attempt = run.attempts.at(-1);
  // An attempt that has ended goes on only with `--from`. A new one makes its own certificates.
  if (!attempt || (!from && (attempt.status === "failed" || attempt.status === "passed"))) return undefined;
  const lab = bench.lab(scopeOf(attempt));
  return (await Promise.all(bench.products.map((product) => product.resumeObstacle?.(lab)))).find(Boolean);
}

/** The id of the step that `--from` names: by name, by id, or by its number under `steps`. */
export function resolveStep(plan: Plan, wanted: string): string {
  const steps = mainSteps(plan);
  const named = steps.filter(({ name }) => name === wanted);
  const matches = named.length > 0 ? named : steps.filter(({ id }) => id === wanted || id === `steps.${wanted}`);
  if (matches.length === 1 && matches[0]) return matches[0].id;
  const problem = matches.length > 1 ? `Several steps are called "${wanted}".` : `No step is called "${wanted}".`;
  const hint =
    matches.length > 1
      ? ""
      : didYouMean(
          wanted,
          steps.map(({ name }) => name),
        );
  const list = steps.map(({ id, name }) => `\n  ${id}  ${name}`).join("");
  throw new UsageError(`${problem}${hint} Give --from a name or an id:${list}`);
}

/** Brings back what the attempt's earlier steps had left in the process that is gone: file servers, expected keys. */
export async function restoreAttempt(session: Session): Promise<void> {
  const { bench, recorder, interrupts } = session;
  const attempt = recorder.run.attempts.at(-1);
  if (!attempt) return;
  const lab = bench.lab(scopeOf(attempt));
  for (const execution of recorder.run.attempts.flatMap(({ steps }) => steps)) {
    const step = findStep(lab.plan, execution.stepId);
    if (!step) continue;
    expectNewKeys(step, lab);
    if (attempt.status !== "running" || !attempt.steps.includes(execution) || !isStillInEffect(execution.stepId))
      continue;
    // A failed execution counts too where its repeat took over only the failed hosts.
    if (execution.status !== "passed" && execution.decision?.next !== "repeat") continue;
    const progress = new ProgressReporter(session);
    await progress.close();
    const stepDir = join(recorder.run.dir, execution.dir);
    const context = createContext(session, { step, lab, stepDir, signal: interrupts.signal, progress });
    try {
      await bench.kind(step.kind).restore?.(step, context);
    } catch (error) {
      // Ending the run would leave its tool at work, unwatched and without locks.
      if (!hasLiveTool(recorder.run)) throw error;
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
