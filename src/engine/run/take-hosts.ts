import { join } from "node:path";
import { lastExecution } from "../../model/run-state.ts";
import { endLeftovers, recordedExit } from "../../process/supervised-tool.ts";
import { folderOf } from "../../store/folders.ts";
import { noteUse, otherUse } from "../../store/last-use.ts";
import { readRun } from "../../store/runs.ts";
import { usedKeys } from "../lab/host-locks.ts";
import type { Run } from "./run.ts";

/** Before a run's first step on its hosts. The run that had them last can then not be resumed as if it still did. */
export async function takeHosts(run: Run): Promise<void> {
  if (run.hasTakenHosts) return;
  const { home } = run.lab;
  const keys = usedKeys(run.labNow().plan, run.state.vars);
  const earlier = otherUse(home, keys, run.state.id);
  if (earlier) await endUnjudgedFailure(folderOf(home, "runs", earlier.runId));
  noteUse(home, keys, run.state.id);
  run.hasTakenHosts = true;
}

/** A run that was killed never got to end what its failed step had left running. */
async function endUnjudgedFailure(dir: string): Promise<void> {
  const run = readRun(dir);
  const last = run?.status === "interrupted" ? lastExecution(run.attempts.at(-1)) : undefined;
  if (last && !last.decision && recordedExit(join(dir, last.dir))) await endLeftovers(join(dir, last.dir));
}
