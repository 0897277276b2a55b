import { runChecks } from "../checks/runner.ts";
import type { Check, CheckResult, CheckTrigger } from "../model/check.ts";
import type { Step } from "../model/plan.ts";
import { hasBegunInstall } from "../model/run-state.ts";
import { executionsOf } from "./next-move.ts";
import { currentAttempt, type Session, scopeOf } from "./session.ts";
import { checksAtStart } from "./workbench.ts";

/** Runs the chosen checks and records their results. */
export async function check(
  session: Session,
  trigger: CheckTrigger,
  choose: (check: Check) => boolean,
): Promise<CheckResult[]> {
  const { bench, recorder, settings, interrupts } = session;
  if (!settings.checks) return [];
  const attempt = recorder.run.attempts.at(-1);
  const lab = bench.surveyedLab(attempt && scopeOf(attempt));
  const checks = bench.checks(lab.plan).filter(choose);
  if (checks.length === 0) return [];
  if (trigger.type === "start" || trigger.type === "after-cleanup")
    recorder.record({ type: "activity", text: "Running the checks" });
  const report = await runChecks({ lab, checks, trigger, skip: settings.skipChecks, signal: interrupts.signal });
  if (interrupts.signal.aborted) return [];
  recorder.record({ type: "checks-finished", ...report });
  return report.results;
}

export function checkAtStart(session: Session): Promise<CheckResult[]> {
  return check(session, { type: "start" }, checksAtStart(session.bench.plan));
}

export function checkLeftovers(session: Session): Promise<CheckResult[]> {
  return check(session, { type: "after-cleanup" }, ({ stage }) => stage === "leftover");
}

/** The checks that had to wait for what earlier steps make. */
export async function checkBefore(session: Session, step: Step): Promise<CheckResult[]> {
  const { bench, recorder } = session;
  const { plan } = bench;
  const attempt = currentAttempt(session);
  const deferred = recorder.run.deferred ?? [];
  if (executionsOf(attempt, step.id).length > 0) return [];

  const results: CheckResult[] = [];
  const followsPrepare = attempt.steps.at(-1)?.phase === "prepare" && !step.id.startsWith("prepare");
  const guards = deferred.filter(({ stepId }) => stepId === step.id);
  if (guards.length > 0 || (followsPrepare && deferred.length > 0)) await bench.readConfigs(scopeOf(attempt));
  // What the prepare steps were to make is judged before the first host is touched.
  if (followsPrepare)
    results.push(...(await check(session, { type: "start" }, ({ id }) => deferred.some((one) => one.id === id))));
  // After `resume --from`, what the attempt itself has installed is no leftover.
  const sinceCleanup = attempt.steps.slice(attempt.steps.findLastIndex(({ phase }) => phase === "cleanup") + 1);
  if (plan.cleanup.length > 0 && step.id === plan.steps[0]?.id && !hasBegunInstall({ steps: sinceCleanup }))
    results.push(...(await checkLeftovers(session)));
  // A later result of the same check would take the failure's place on record.
  if (anyFailed(results)) return results;
  results.push(
    ...(await check(session, { type: "before-step", stepId: step.id }, ({ id }) =>
      guards.some((one) => one.id === id),
    )),
  );
  return results;
}

export function anyFailed(results: CheckResult[]): boolean {
  return results.some(({ status }) => status === "fail");
}
