import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { runChecks } from "../../checks/runner.ts";
import { Interrupts } from "../../engine/interrupts.ts";
import { redactTexts } from "../../engine/redaction.ts";
import { checksAtStart, listChecks } from "../../engine/workbench.ts";
import type { PlanSource } from "../../model/plan.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderCheckList, renderChecks } from "../../output/checks-text.ts";
import { withSpinner } from "../../output/spinner.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { warnOfUnknownChecks, withBench } from "../bench.ts";
import type { CheckOptions } from "../options.ts";
import { fixedPlan, openPlan, planIn, readPlanFile, warnOfSlips } from "../plan-file.ts";
import { PRODUCTS } from "../products.ts";
import { print, printJson } from "../streams.ts";

export async function checkCommand(
  path: string | undefined,
  options: CheckOptions & { list?: boolean },
): Promise<number> {
  if (options.list) return list(options);
  const source = whatToCheck(path ?? ".", options);
  // A signal's own way out would leave the checks' programs running.
  const interrupts = new Interrupts();
  interrupts.signal.addEventListener("abort", () => process.exit(interrupts.exitCode));
  return withBench(source, options, async (bench) => {
    warnOfUnknownChecks(bench, options);
    const { results } = await withSpinner("Running the checks", async () => {
      await bench.readConfigs();
      const checks = bench.checks().filter(checksAtStart(bench.plan));
      return runChecks({
        lab: bench.surveyedLab(),
        checks,
        trigger: { type: "start" },
        skip: options.skipCheck ?? [],
      });
    });
    const checks = redactTexts(results, bench.secrets);
    const ok = checks.every(({ status }) => status !== "fail");
    if (options.json) printJson({ ok, checks });
    else print(renderChecks(checks));
    return ok ? 0 : 1;
  });
}

function list({ json }: CheckOptions): number {
  const checks = listChecks(PRODUCTS);
  if (json) printJson(checks.map(({ id, stage, summary }) => ({ id, stage, summary })));
  else print(renderCheckList(checks));
  return 0;
}

function whatToCheck(path: string, options: CheckOptions): PlanSource {
  const isFolder = existsSync(path) && statSync(path).isDirectory();
  if (existsSync(path) && !(isFolder && planIn(path))) {
    const inspected = resolve(path);
    const plan = { ...basePlan(basename(inspected), process.cwd()), inspected };
    if (PRODUCTS.some((product) => product.appliesTo(plan))) return fixedPlan(plan);
    if (isFolder) {
      throw new UsageError(
        `There is no plan or install config in ${inspected}. Name a plan, an install folder, a config, a playbook or a StarlingX override file.`,
      );
    }
  }
  const source = openPlan(readPlanFile(path), options);
  warnOfSlips(source.plan, options.set);
  return source;
}
