import { join } from "node:path";
import { openLab, stepKindOf } from "../engine/lab/open-lab.ts";
import { findStep } from "../engine/run/next-move.ts";
import type { Lab } from "../model/lab.ts";
import type { RunState } from "../model/run-state.ts";
import type { WorkOnHosts } from "../model/step.ts";
import { planOf, readInvocation } from "./plans/invocation.ts";
import { PRODUCTS } from "./products.ts";

/** For a run's keeper: the way to what the run's last step has started on its hosts. */
export async function workOnHosts(
  run: RunState,
  { home, env }: Pick<Lab, "home" | "env">,
): Promise<WorkOnHosts | undefined> {
  const source = planOf({ env }, readInvocation(run.dir, {}), undefined);
  const attempt = run.attempts.at(-1);
  const execution = attempt?.steps.at(-1);
  const lab = await openLab(source, { allProducts: PRODUCTS, home, env }).at(attempt?.workDir).readConfigs();
  const step = execution && findStep(lab.plan, execution.stepId);
  return step && stepKindOf(lab, step.kind).workOnHosts?.(step, lab, join(run.dir, execution.dir));
}
