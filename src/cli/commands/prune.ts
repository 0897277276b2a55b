import { basename } from "node:path";
import { usedBytes } from "../../files/disk-space.ts";
import { countOf, printable } from "../../formats/text.ts";
import { formatDuration, formatSize } from "../../formats/units.ts";
import { definedOnly } from "../../model/defined-only.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { carryOutRemoval, removeFolder } from "../../store/retention.ts";
import type { RunOptions } from "../../workflows/options.ts";
import { openPlan } from "../../workflows/plans/open-plan.ts";
import { findOldFolders, findRemovals, keyOf } from "../../workflows/prune.ts";
import { environment, rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { readPlanFile } from "../parse/plan-path.ts";
import { print, printJson } from "../terminal/streams.ts";

interface PruneOptions extends RunOptions, CommonOptions {
  dryRun?: boolean;
  keep?: number;
  olderThan?: number;
  maxSize?: number;
}

/** With a plan, only its runs. Without one, each plan's runs by the retention that its latest run had. */
export async function pruneCommand(path: string | undefined, options: PruneOptions): Promise<number> {
  const plan = path === undefined ? undefined : openPlan({ env: environment() }, readPlanFile(path), options).plan;
  const defaults = basePlan("", "").retention;
  const flags = definedOnly({ runs: options.keep, ageSeconds: options.olderThan, bytes: options.maxSize });
  const removals = findRemovals(rerackHome(), (key, [newest]) =>
    plan && key !== keyOf(plan) ? undefined : { ...(plan?.retention ?? newest?.retention ?? defaults), ...flags },
  );
  const age = options.olderThan ?? defaults.ageSeconds;
  const oldFolders = plan ? [] : findOldFolders(rerackHome(), age);
  const removed = [
    ...removals.map(({ run: { id, dir }, bytes, reason, files }) => ({ id, dir, bytes, reason, files })),
    ...oldFolders.map((dir) => ({
      id: basename(dir),
      dir,
      bytes: usedBytes(dir),
      reason: `older than ${formatDuration(age)}`,
    })),
  ];
  if (!options.dryRun) {
    removals.forEach(carryOutRemoval);
    oldFolders.forEach(removeFolder);
  }

  const bytes = removed.reduce((sum, folder) => sum + folder.bytes, 0);
  const lines = removed.map((folder) =>
    printable(`${folder.id}  ${formatSize(folder.bytes).padStart(8)}  ${folder.reason}`),
  );
  const thinned = removals.filter(({ files }) => files).length;
  const total = `${options.dryRun ? "Would remove" : "Removed"} ${countOf(removed.length - thinned, "folder")}${thinned > 0 ? ` and the large files of ${countOf(thinned, "run")}` : ""}, ${formatSize(bytes)}.`;
  if (options.json) printJson({ dryRun: options.dryRun ?? false, removed, bytes });
  else print([...lines, total].join("\n"));
  return 0;
}
