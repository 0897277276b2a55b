import { isOwn } from "../files/sharing.ts";
import { planKey, type StoredRun, storedRuns } from "./summaries.ts";

const RUNS_WANTED = 20;
const RUNS_SEARCHED = 500;

export interface History {
  /** The median time of a step's passes. */
  usualSeconds(step: { id: string; name: string }): number | undefined;
  /** The work folder of the last install that was begun, unless that is another user's. */
  installDir?: string;
  /** The version with which it last passed. */
  lastPassed?: string;
}

/** What the latest runs of the same plan tell of the next. */
export function readHistory(home: string, plan: { planFile?: string; name: string }): History {
  const earlier: StoredRun[] = [];
  let searched = 0;
  let lastPassed: string | undefined;
  for (const run of storedRuns(home)) {
    const isOfPlan = planKey(run) === planKey(plan) && run.attempts > 0 && !run.isBusy;
    if (isOfPlan && earlier.length < RUNS_WANTED) earlier.push(run);
    if (isOfPlan && run.status === "passed" && run.installDir) lastPassed ??= run.release?.version ?? "";
    if ((earlier.length === RUNS_WANTED && lastPassed !== undefined) || ++searched === RUNS_SEARCHED) break;
  }
  const passes = earlier.flatMap((run) => run.steps.filter((step) => step.passed));
  const installed = earlier.find((run) => run.installDir);
  return {
    installDir: installed && isOwn(installed.dir) ? installed.installDir : undefined,
    lastPassed: lastPassed || undefined,
    usualSeconds({ id, name }) {
      // The name follows a step that was moved; the position follows one whose name holds a varied value.
      const named = passes.filter((step) => step.name === name);
      const same = named.filter((step) => step.id === id);
      const matches = [same, named, passes.filter((step) => step.id === id)].find((found) => found.length > 0);
      const seconds = matches?.map((step) => step.seconds).sort((a, b) => a - b);
      return seconds?.[Math.floor(seconds.length / 2)];
    },
  };
}
