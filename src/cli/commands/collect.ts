import { printable } from "../../formats/text.ts";
import { interruptionExitCode } from "../../model/exit-code.ts";
import { withSpinner } from "../../output/spinner.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { collectEvidence } from "../../workflows/collect.ts";
import type { CaptureOptions, RunOptions } from "../../workflows/options.ts";
import { fixedPlan, openPlan } from "../../workflows/plans/open-plan.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn, readPlanFile } from "../parse/plan-path.ts";
import { terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

export async function collectCommand(
  path: string | undefined,
  flags: RunOptions & CaptureOptions & CommonOptions,
): Promise<number> {
  const [request, options] = terminalRequest(flags);
  const needsNoPlan = path === undefined && options.host !== undefined && !planIn(".");
  const source = needsNoPlan
    ? fixedPlan(basePlan("collect", process.cwd()))
    : openPlan(request, readPlanFile(path), options);
  const { bundle, hosts } = await withSpinner("Capturing evidence", () => collectEvidence(request, source, options));
  const lines = hosts.map(({ name, status, reason }) => printable(`${name}: ${status}${reason ? ` (${reason})` : ""}`));
  if (flags.json) printJson({ bundle, hosts });
  else print([...lines, ...(bundle ? [`Bundle: ${bundle}`] : [])].join("\n"));
  return request.signal.aborted ? interruptionExitCode(request.signal) : Number(!bundle);
}
