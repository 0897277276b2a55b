import { runChecks } from "../checks/runner.ts";
import { checksAtStart, checksOf } from "../engine/lab/open-lab.ts";
import type { CheckResult } from "../model/check.ts";
import type { PlanSource } from "../model/plan.ts";
import { redactTexts } from "../redact/texts.ts";
import type { CheckOptions } from "./options.ts";
import { type Request, warnOfUnknownChecks, withLab } from "./request.ts";

/** Runs the checks that a run would start with. */
export function checkPlan(
  request: Request,
  source: PlanSource,
  options: CheckOptions,
): Promise<{ ok: boolean; checks: CheckResult[] }> {
  return withLab({ ...request, isAttended: undefined }, source, options, async (opened) => {
    warnOfUnknownChecks(request, opened, options);
    const lab = await opened.readConfigs();
    const { results } = await runChecks({
      lab,
      checks: checksOf(lab).filter(checksAtStart(lab.plan)),
      trigger: { type: "start" },
      skip: options.skipCheck ?? [],
      signal: request.signal,
    });
    return { ok: results.every(({ status }) => status !== "fail"), checks: redactTexts(results, lab.secrets) };
  });
}
