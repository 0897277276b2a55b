import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { listChecks } from "../../engine/lab/open-lab.ts";
import { interruptionExitCode } from "../../model/exit-code.ts";
import type { PlanSource } from "../../model/plan.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderCheckList, renderChecks } from "../../output/checks-text.ts";
import { withSpinner } from "../../output/spinner.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { checkPlan } from "../../workflows/check.ts";
import type { CheckOptions } from "../../workflows/options.ts";
import { fixedPlan, openPlan, warnOfSlips } from "../../workflows/plans/open-plan.ts";
import { PRODUCTS } from "../../workflows/products.ts";
import type { Request } from "../../workflows/request.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn, readPlanFile } from "../parse/plan-path.ts";
import { terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

export async function checkCommand(
  path: string | undefined,
  flags: CheckOptions & CommonOptions & { list?: boolean },
): Promise<number> {
  if (flags.list) return list(flags);
  const [request, options] = terminalRequest(flags);
  const source = whatToCheck(request, path ?? ".", options);
  // A signal's own way out would leave the checks' programs running.
  request.onStart?.();
  request.signal.addEventListener("abort", () => process.exit(interruptionExitCode(request.signal)));
  const result = await withSpinner("Running the checks", () => checkPlan(request, source, options));
  if (flags.json) printJson(result);
  else print(renderChecks(result.checks));
  return result.ok ? 0 : 1;
}

function list({ json }: CommonOptions): number {
  const checks = listChecks(PRODUCTS);
  if (json) printJson(checks.map(({ id, stage, summary }) => ({ id, stage, summary })));
  else print(renderCheckList(checks));
  return 0;
}

function whatToCheck(request: Request, path: string, options: CheckOptions): PlanSource {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  if (existsSync(path) && !(isFolder && planIn(path))) {
    const inspected = resolve(path);
    const plan = { ...basePlan(basename(inspected), process.cwd()), inspected, release: options.release };
    if (PRODUCTS.some((product) => product.appliesTo(plan))) return fixedPlan(plan);
    if (isFolder) {
      throw new UsageError(
        `There is no plan or install config in ${inspected}. Name a plan, an install folder, a config, a playbook or a StarlingX override file.`,
      );
    }
  }
  const source = openPlan(request, readPlanFile(path), options);
  warnOfSlips(request, source.plan, options.set);
  return source;
}
