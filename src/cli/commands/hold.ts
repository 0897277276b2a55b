import { printable, someOf } from "../../formats/text.ts";
import type { PlanSource } from "../../model/plan.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderStatus } from "../../output/status-table.ts";
import { localTime } from "../../output/wording.ts";
import { freeHosts, holdHosts, keysOfPlan } from "../../workflows/holds.ts";
import { openPlanWithoutSecrets } from "../../workflows/plans/open-plan.ts";
import { hostStatuses } from "../../workflows/status.ts";
import { environment } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn, readPlanFile } from "../parse/plan-path.ts";
import { terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

const LONGEST_NOTE = 500;

interface HostFlags extends CommonOptions {
  set?: Record<string, string>;
  hosts?: string[];
}

export async function holdCommand(
  path: string | undefined,
  flags: HostFlags & { for: number; note?: string; wait?: boolean },
): Promise<number> {
  const [request, { for: seconds, ...options }] = terminalRequest(flags);
  if ((options.note?.length ?? 0) > LONGEST_NOTE)
    throw new UsageError(`--note takes at most ${LONGEST_NOTE} characters.`);
  const held = await holdHosts(request, sourceOf(path, flags), { seconds, ...options });
  for (const id of held.running)
    request.onMessage(`Run ${id} is at work on them. It finishes its attempt, and starts no other.`);
  if (flags.json) printJson(held);
  else
    print(printable(`Held until ${localTime(held.until ?? "")}: ${someOf(held.hosts, 12)}. End it with: rerack free`));
  return 0;
}

export async function freeCommand(path: string | undefined, flags: HostFlags & { force?: boolean }): Promise<number> {
  const [request] = terminalRequest(flags);
  const { keys } = await keysOfPlan(request, sourceOf(path, flags), flags.hosts);
  const freed = await freeHosts(request, keys, flags);
  if (flags.json) printJson({ freed });
  else print(freed.length > 0 ? printable(`No longer held: ${someOf(freed, 12)}.`) : "None of the hosts is held.");
  return 0;
}

export async function statusCommand(path: string | undefined, flags: HostFlags & { all?: boolean }): Promise<number> {
  const [request] = terminalRequest(flags);
  if (flags.all && path !== undefined) throw new UsageError("Give either a plan or --all.");
  const isOfPlan = !flags.all && (path !== undefined || planIn("."));
  const hosts = await hostStatuses(request, isOfPlan ? await keysOfPlan(request, sourceOf(path, flags)) : undefined);
  if (flags.json) printJson({ hosts });
  else print(renderStatus(hosts));
  return 0;
}

function sourceOf(path: string | undefined, { set }: HostFlags): PlanSource {
  return openPlanWithoutSecrets({ env: environment() }, readPlanFile(path), { set }).source;
}
