import { renderReleases } from "../../output/releases-table.ts";
import { basePlan } from "../../plan/base-plan.ts";
import type { CheckOptions } from "../../workflows/options.ts";
import { fixedPlan, openPlan } from "../../workflows/plans/open-plan.ts";
import { listReleases } from "../../workflows/releases.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn, readPlanFile } from "../parse/plan-path.ts";
import { terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

/** A plan in this folder gives the servers, the architecture and the default name. */
export async function releasesCommand(name: string | undefined, flags: CheckOptions & CommonOptions): Promise<number> {
  const [request, options] = terminalRequest(flags);
  const source = planIn(".")
    ? openPlan(request, readPlanFile(), options)
    : fixedPlan(basePlan("releases", process.cwd()));
  const releases = await listReleases(request, source, name);
  if (flags.json) printJson(releases);
  else print(renderReleases(releases));
  return 0;
}
