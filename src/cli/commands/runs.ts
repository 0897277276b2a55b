import { didYouMean } from "../../formats/suggest.ts";
import { FAILURE_CATEGORIES } from "../../model/diagnosis.ts";
import type { RunSummary } from "../../model/loop.ts";
import { UsageError } from "../../model/usage-error.ts";
import { runsJson } from "../../output/json.ts";
import { renderRuns } from "../../output/runs-table.ts";
import { storedRuns } from "../../store/summaries.ts";
import { rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson } from "../terminal/streams.ts";

interface RunsOptions extends CommonOptions {
  status?: string;
  name?: string;
  category?: string;
  loop?: string;
  since?: number;
  limit?: number;
}

export async function runsCommand(options: RunsOptions): Promise<number> {
  if (options.category !== undefined && !FAILURE_CATEGORIES.includes(options.category)) {
    const hint =
      didYouMean(options.category, FAILURE_CATEGORIES) || ` Expected one of: ${FAILURE_CATEGORIES.join(", ")}.`;
    throw new UsageError(`No category is called "${options.category}".${hint}`);
  }
  const runs: RunSummary[] = [];
  for (const run of storedRuns(rerackHome())) {
    if (fits(run, options)) runs.push(run);
    if (runs.length === options.limit) break;
  }
  if (options.json) printJson(runsJson(runs));
  else print(renderRuns(runs));
  return 0;
}

function fits(run: RunSummary, { status, name = "", category, loop, since }: RunsOptions): boolean {
  return (
    (status === undefined || run.status === status) &&
    run.name.includes(name) &&
    (category === undefined || run.category === category) &&
    (loop === undefined || (run.loopId ?? "").includes(loop)) &&
    (since === undefined || Date.now() - Date.parse(run.startedAt) <= since * 1000)
  );
}
