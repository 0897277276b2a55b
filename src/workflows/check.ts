import { runChecks } from "../checks/runner.ts";
import { checksAtStart, checksOf } from "../engine/lab/open-lab.ts";
import { provideRelease } from "../engine/lab/release.ts";
import type { CheckResult } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import type { PlanSource } from "../model/plan.ts";
import { ReleaseError } from "../model/release.ts";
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
    const refusal = await releaseProblem(request, opened);
    const lab = await opened.at(undefined).readConfigs();
    const { results: found } = await runChecks({
      lab,
      checks: checksOf(lab).filter(checksAtStart(lab.plan)),
      trigger: { type: "start" },
      skip: options.skipCheck ?? [],
      signal: request.signal,
    });
    const results = [...refusal, ...found];
    return { ok: results.every(({ status }) => status !== "fail"), checks: redactTexts(results, lab.secrets) };
  });
}

async function releaseProblem({ signal, onMessage }: Request, lab: Lab): Promise<CheckResult[]> {
  try {
    await provideRelease({ lab, signal, onProgress: onMessage });
    return [];
  } catch (error) {
    if (!(error instanceof ReleaseError)) throw error;
    return [{ id: "release", status: lab.offline && !error.isPermanent ? "skip" : "fail", message: error.message }];
  }
}
