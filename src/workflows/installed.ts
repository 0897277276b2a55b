import { keysAsWritten } from "../engine/lab/lock-keys.ts";
import type { Plan } from "../model/plan.ts";
import { phaseOf } from "../model/step-id.ts";
import { UsageError } from "../model/usage-error.ts";
import { requireOwn } from "../store/folders.ts";
import { otherUse } from "../store/last-use.ts";
import { planKey, type StoredRun, storedRuns } from "../store/summaries.ts";
import { keyOf } from "./prune.ts";

/** The run whose install is on the plan's hosts now. Throws, with the reason, where there is none. */
export function findInstall(home: string, plan: Plan): StoredRun & { installDir: string } {
  const none = (why: string): UsageError => new UsageError(`${why} Install again with: rerack run`);
  for (const run of storedRuns(home)) {
    if (
      planKey(run) !== keyOf(plan) ||
      run.isPartial ||
      run.steps.every(({ id }) => ["prepare", "finally"].includes(phaseOf(id)))
    )
      continue;
    const { installDir } = run;
    if (!installDir) throw none(`Run ${run.id} has cleaned the plan's hosts, and installed nothing.`);
    const later = otherUse(home, keysAsWritten(plan.hosts), run.id);
    if (later)
      throw none(`Run ${later.runId} has worked on ${later.names.join(", ")} since run ${run.id} installed them.`);
    requireOwn(run, "run steps on its install, whose credentials are private");
    return { ...run, installDir };
  }
  throw new UsageError(`No run in ${home} has installed this plan yet. Do that first: rerack run`);
}

/** Whether its install got to the end, whatever its tests said. */
export function isInstalled(run: StoredRun): boolean {
  return run.status === "passed" || run.steps.some(({ id }) => phaseOf(id) === "tests");
}
