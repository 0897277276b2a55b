import { UsageError } from "../../model/usage-error.ts";
import { bisectPlan } from "../../workflows/loop/over-builds.ts";
import type { RunOptions } from "../../workflows/options.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { readPlanFile } from "../parse/plan-path.ts";
import { exitCodeFor, terminalRequest } from "../terminal/request.ts";
import { parseVary } from "./loop.ts";

interface BisectFlags extends RunOptions, TerminalOptions {
  good?: string;
  bad?: string;
  vary?: [name: string, values: string];
  cause?: string;
  maxRuns?: number;
  resume?: boolean;
}

export async function bisectCommand(path: string | undefined, given: BisectFlags): Promise<number> {
  const { good, bad, vary, cause, maxRuns, ...flags } = given;
  const over = vary ? !good && !bad && parseVary(vary) : good && bad && { good, bad };
  if (!over) throw new UsageError("Give both --good and --bad, or else --vary NAME=good,...,bad.");
  const [request, options] = terminalRequest(flags);
  return exitCodeFor(
    { loop: await bisectPlan(request, readPlanFile(path), { over, cause, maxRuns }, options) },
    request,
  );
}
