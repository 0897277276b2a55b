import { interruptionExitCode } from "../../model/exit-code.ts";
import { renderDiscovery } from "../../output/discovery-text.ts";
import { withSpinner } from "../../output/spinner.ts";
import { discoverHosts } from "../../workflows/discover.ts";
import type { CommonOptions } from "../parse/options.ts";
import { readPlanFile } from "../parse/plan-path.ts";
import { terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

export async function discoverCommand(
  path: string | undefined,
  flags: CommonOptions & { set?: Record<string, string>; write?: boolean },
): Promise<number> {
  const [request, options] = terminalRequest(flags);
  const yaml = readPlanFile(path);
  request.onStart?.();
  const found = await withSpinner("Asking the hosts and their BMCs", () => discoverHosts(request, yaml, options));
  if (request.signal.aborted) return interruptionExitCode(request.signal);
  if (flags.json) printJson(found);
  else print(renderDiscovery(found));
  return Number(found.hosts.some(({ problems }) => problems.length > 0));
}
