import { runChecks } from "../../checks/runner.ts";
import type { Check, CheckResult, CheckTrigger } from "../../model/check.ts";
import type { HostInventory } from "../../model/inventory.ts";
import type { Lab } from "../../model/lab.ts";
import type { Step } from "../../model/plan.ts";
import { hasBegunInstall } from "../../model/run-state.ts";
import { phaseOf } from "../../model/step-id.ts";
import { checksAtStart, checksOf } from "../lab/open-lab.ts";
import { executionsOf } from "./next-move.ts";
import type { Run } from "./run.ts";

/** Runs the chosen checks and records their results. A lab whose configs were just read saves reading them again. */
export async function check(
  run: Run,
  trigger: CheckTrigger,
  choose: (check: Check) => boolean,
  justRead?: Lab,
): Promise<CheckResult[]> {
  const { settings, signal } = run;
  if (!settings.checks) return [];
  const lab = justRead ?? run.labNow();
  const checks = checksOf(lab).filter(choose);
  if (checks.length === 0) return [];
  if (trigger.type === "start" || trigger.type === "after-cleanup")
    run.record({ type: "activity", text: "Running the checks" });
  const report = await runChecks({ lab, checks, trigger, skip: settings.skipChecks, signal });
  if (signal.aborted) return [];
  run.record({ type: "checks-finished", ...report });
  return report.results;
}

export async function checkAtStart(run: Run): Promise<CheckResult[]> {
  if (!run.settings.checks) return [];
  // The lab that read the configs knows no release yet.
  const lab = run.state.release ? run.labNow() : await run.configsRead;
  const [results, hosts] = await Promise.all([
    check(run, { type: "start" }, checksAtStart(lab.plan), lab),
    inventoryOf(lab, run.signal),
  ]);
  if (hosts.length > 0 && !run.signal.aborted) run.record({ type: "inventory-taken", hosts });
  return results;
}

async function inventoryOf(lab: Lab, signal: AbortSignal): Promise<HostInventory[]> {
  if (lab.offline || lab.plan.wrapped) return [];
  return (await Promise.all(lab.products.map((product) => product.inventory?.(lab, signal) ?? []))).flat();
}

export function checkLeftovers(run: Run, justRead?: Lab): Promise<CheckResult[]> {
  return check(run, { type: "after-cleanup" }, ({ stage }) => stage === "leftover", justRead);
}

/** The checks that had to wait for what earlier steps make. */
export async function checkBefore(run: Run, step: Step): Promise<CheckResult[]> {
  const { attempt } = run;
  const { plan } = run.lab;
  const deferred = run.state.deferred ?? [];
  if (executionsOf(attempt, step.id).length > 0) return [];

  const results: CheckResult[] = [];
  const followsPrepare = attempt.steps.at(-1)?.phase === "prepare" && phaseOf(step.id) !== "prepare";
  const guards = deferred.filter(({ stepId }) => stepId === step.id);
  const needsConfigs = guards.length > 0 || (followsPrepare && deferred.length > 0);
  const lab = needsConfigs ? await run.labNow().readConfigs() : undefined;
  // What the prepare steps were to make is judged before the first host is touched.
  if (followsPrepare)
    results.push(...(await check(run, { type: "start" }, ({ id }) => deferred.some((one) => one.id === id), lab)));
  // After `resume --from`, what the attempt itself has installed is no leftover.
  const sinceCleanup = attempt.steps.slice(attempt.steps.findLastIndex(({ phase }) => phase === "cleanup") + 1);
  if (plan.cleanup.length > 0 && step.id === plan.steps[0]?.id && !hasBegunInstall({ steps: sinceCleanup }))
    results.push(...(await checkLeftovers(run, lab)));
  // A later result of the same check would take the failure's place on record.
  if (anyFailed(results) || guards.length === 0) return results;
  const isGuard = ({ id }: Check): boolean => guards.some((one) => one.id === id);
  return [...results, ...(await check(run, { type: "before-step", stepId: step.id }, isGuard, lab))];
}

export function anyFailed(results: CheckResult[]): boolean {
  return results.some(({ status }) => status === "fail");
}
