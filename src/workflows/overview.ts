import type { LabOverview } from "../model/host-status.ts";
import { Refusal } from "../model/usage-error.ts";
import { readResults } from "../store/results.ts";
import { storedRuns } from "../store/summaries.ts";
import type { Request } from "./request.ts";
import { hostStatuses } from "./status.ts";

/** All that the home and the lock store know. A store that is out of reach costs only the hosts' states. */
export async function labOverview(request: Pick<Request, "home" | "env">): Promise<LabOverview> {
  const stored = [...storedRuns(request.home)];
  const runs = { stored, results: readResults(request.home, stored) };
  try {
    return { ...runs, hosts: await hostStatuses(request) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...runs, hosts: [], lockProblem: error.message };
  }
}
