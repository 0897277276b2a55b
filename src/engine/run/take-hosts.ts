import { basename, dirname, join } from "node:path";
import { isOwn } from "../../files/sharing.ts";
import type { Lab } from "../../model/lab.ts";
import { lastExecution } from "../../model/run-state.ts";
import { Refusal } from "../../model/usage-error.ts";
import { endLeftovers, recordedExit } from "../../process/supervised-tool.ts";
import { folderOf } from "../../store/folders.ts";
import { noteUse, otherUse } from "../../store/last-use.ts";
import { readRun } from "../../store/runs.ts";
import { usedKeys } from "../lab/lock-keys.ts";
import type { Run } from "./run.ts";

/**
 * Before each step on the run's hosts. From the first one on, the run that had them last cannot be resumed as if it
 * still did.
 */
export async function takeHosts(run: Run): Promise<void> {
  const lab = run.labNow();
  if (!run.hasTakenHosts) {
    if (!lab.plan.wrapped) await run.lock.take(lab);
    await requireNoHold(run);
    const installed = lab.plan.only?.workDir;
    await (installed ? requireInstall(run, installed) : noteTakeover(run, lab));
    run.hasTakenHosts = true;
  }
  await run.lock.confirm();
}

export async function requireNoHold(run: Run): Promise<void> {
  const hold = await run.lock.newHold();
  if (hold) throw new Refusal(hold);
}

async function requireInstall({ lock }: Run, workDir: string): Promise<void> {
  const installer = basename(dirname(dirname(workDir)));
  const later = await lock.useAfter(installer);
  if (later) throw new Refusal(`${later} run ${installer} installed them. Install again with: rerack run`);
}

async function noteTakeover({ state, lock }: Run, lab: Lab): Promise<void> {
  const keys = usedKeys(lab, state.vars);
  const earlier = otherUse(lab.home, keys, state.id);
  if (earlier && isOwn(folderOf(lab.home, "runs", earlier.runId)))
    await endUnjudgedFailure(folderOf(lab.home, "runs", earlier.runId));
  noteUse(lab.home, keys, state);
  await lock.noteUse(state.name);
}

/** A run that was killed never got to end what its failed step had left running. */
async function endUnjudgedFailure(dir: string): Promise<void> {
  const run = readRun(dir);
  const last = run?.status === "interrupted" ? lastExecution(run.attempts.at(-1)) : undefined;
  if (last && !last.decision && recordedExit(join(dir, last.dir))) await endLeftovers(join(dir, last.dir));
}
