import { withSpinner } from "../../output/spinner.ts";
import { renderPreviews } from "../../workflows/preview.ts";
import { cleanHosts, dryRun, type PlanOptions, runPlan } from "../../workflows/run.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { readPlanFile } from "../parse/plan-path.ts";
import { exitCodeFor, terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

export type RunFlags = PlanOptions & TerminalOptions & { dryRun?: boolean };

export function runCommand(path: string | undefined, flags: RunFlags): Promise<number> {
  return runOrPreview(path, flags, false);
}

export function cleanCommand(path: string | undefined, flags: RunFlags): Promise<number> {
  return runOrPreview(path, flags, true);
}

async function runOrPreview(path: string | undefined, flags: RunFlags, isCleanOnly: boolean): Promise<number> {
  const [request, { dryRun: isDryRun, ...options }] = terminalRequest(flags);
  const yaml = readPlanFile(path);
  if (!isDryRun)
    return exitCodeFor({ run: await (isCleanOnly ? cleanHosts : runPlan)(request, yaml, options) }, request);
  const preview = await withSpinner("Looking at what the steps would do", () =>
    dryRun(request, yaml, options, { isCleanOnly }),
  );
  if (flags.json) printJson({ dryRun: true, ...preview });
  else print(`Nothing is changed. The plan would do this:\n${renderPreviews(preview.steps)}`);
  return 0;
}
