import { statSync } from "node:fs";
import { isMine } from "../files/sharing.ts";
import { messageOf } from "../model/errors.ts";
import type { Plan, RetentionSettings } from "../model/plan.ts";
import { folderOf, listIds } from "../store/folders.ts";
import { readLoop } from "../store/loops.ts";
import { carryOutRemoval, chooseRemovals, findLargeFiles, type Removal } from "../store/retention.ts";
import { planKey, type StoredRun, storedRuns } from "../store/summaries.ts";
import type { Request } from "./request.ts";

export function keyOf({ file, name }: Plan): string {
  return planKey({ planFile: file, name });
}

/** The runs beyond their limits. `limitsOf` gets one plan's runs, newest first, and may leave that plan alone. */
export function findRemovals(
  home: string,
  limitsOf: (key: string, runs: StoredRun[]) => RetentionSettings | undefined,
): Removal[] {
  const byPlan = new Map<string, StoredRun[]>();
  for (const run of storedRuns(home)) {
    const runs = byPlan.get(planKey(run)) ?? [];
    runs.push(run);
    byPlan.set(planKey(run), runs);
  }
  return [...byPlan].flatMap(([key, runs]) => {
    const limits = limitsOf(key, runs);
    // In a shared home each user keeps, and removes, only their own.
    const own = runs.filter(({ dir }) => isMine(dir));
    return limits ? chooseRemovals(own, limits, Date.now(), findLargeFiles) : [];
  });
}

/** The folders of finished loops and of `collect` that are older than this. */
export function findOldFolders(home: string, ageSeconds: number): string[] {
  const folders = (["loops", "collections"] as const).flatMap((shelf) =>
    listIds(home, shelf).map((id) => folderOf(home, shelf, id)),
  );
  return folders.filter(
    (dir) =>
      isMine(dir) && Date.now() - statSync(dir).mtimeMs > ageSeconds * 1000 && readLoop(dir)?.status !== "running",
  );
}

/** Applies one plan's retention to its own runs. A failure changes no result. */
export function applyRetention({ home, onMessage }: Request, plan: Plan): void {
  try {
    for (const removal of findRemovals(home, (key) => (key === keyOf(plan) ? plan.retention : undefined)))
      carryOutRemoval(removal);
  } catch (error) {
    onMessage(`Could not remove old runs: ${messageOf(error)}`);
  }
}
