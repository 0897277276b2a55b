import { packageVersion } from "../../files/package-files.ts";
import type { RunEnd, RunStart, StepOutline } from "../../model/event.ts";
import { EXIT, exitCodeOf, interruptionExitCode } from "../../model/exit-code.ts";
import type { Lab } from "../../model/lab.ts";
import { mainSteps, type Plan } from "../../model/plan.ts";
import type { RunState } from "../../model/run-state.ts";
import { phaseOf } from "../../model/step-id.ts";
import { ownIdentity } from "../../process/process-tree.ts";
import { type History, readHistory } from "../../store/history.ts";
import { lock } from "../../store/locks.ts";
import { describeConflict, lockKeys } from "../lab/host-locks.ts";
import { drive } from "./drive.ts";
import { breakOff, finish, recordAbruptEnd } from "./end.ts";
import { pickUpFinally, runFinally } from "./finally.ts";
import { obtainRelease } from "./release.ts";
import { restoreAttempt } from "./restore.ts";
import { Run, type RunSettings } from "./run.ts";

/** The run's folder must exist. */
export async function startRun(
  lab: Lab,
  settings: RunSettings,
  identity: Pick<RunStart, "id" | "dir" | "vars" | "loopId">,
): Promise<RunState> {
  const { plan } = lab;
  // A wrapped tool without checks starts at once, and its configs are read meanwhile.
  const configsRead = lab.at(undefined).readConfigs({ isUnchecked: !settings.checks });
  if (settings.checks || !plan.wrapped) await configsRead;
  const history = historyOf(lab);
  const start = {
    ...identity,
    name: plan.name,
    owner: ownIdentity(),
    rerackVersion: packageVersion(),
    planFile: plan.file,
    wrapped: plan.wrapped,
    isPartial: plan.only?.workDir === undefined ? undefined : true,
    hosts: lab.at(undefined).knownHosts.map(({ name, role }) => ({ name, role })),
    outline: outlineOf(plan, history),
    maxAttempts: plan.retry.attempts,
    retention: plan.retention,
  };
  const run = new Run(lab, settings, { from: { start }, configsRead, history });
  const locking = await lock(lab.home, { ...identity, name: plan.name, keys: lockKeys(run.labNow().plan) });
  if ("holder" in locking)
    return finish(run, { status: "refused", exitCode: EXIT.refused, message: describeConflict(locking) });
  return carryOut(run).finally(locking.release);
}

/** The caller holds the run's locks, and has read the lab's configs. */
export async function continueRun(
  lab: Lab,
  settings: RunSettings,
  resumed: RunState,
  { from, hosts }: { from?: string; hosts?: string[] } = {},
): Promise<RunState> {
  const history = historyOf(lab);
  const configsRead = Promise.resolve(lab.at(undefined));
  const run = new Run(lab, settings, { from: { resumed }, configsRead, history });
  // The process died after the run's end, and only the files are missing.
  if (!from && resumed.status !== "running" && resumed.status !== "interrupted") return finish(run);
  run.record({ type: "run-resumed", owner: ownIdentity(), from, hosts, outline: outlineOf(lab.plan, history) });
  return carryOut(run);
}

function historyOf({ home, plan }: Lab): History {
  return readHistory(home, { planFile: plan.file, name: plan.name });
}

function outlineOf(plan: Plan, history: History): StepOutline[] {
  return [...mainSteps(plan), ...plan.finally].map(({ id, name }) => ({
    id,
    name,
    phase: phaseOf(id),
    usualSeconds: history.usualSeconds({ id, name }),
  }));
}

async function carryOut(run: Run): Promise<RunState> {
  const over = new AbortController();
  const acknowledge = (): void => {
    const message = "Interrupted: stopping and saving the evidence. Ctrl-C again leaves at once.";
    if (run.state.status === "running") run.record({ type: "warning", message });
  };
  run.signal.addEventListener("abort", acknowledge, { signal: over.signal });
  run.settings.exitSignal?.addEventListener("abort", () => recordAbruptEnd(run), { signal: over.signal });
  try {
    const end = await reachEnd(run).catch((error) => breakOff(run, error));
    await runFinally(run, end.status);
    return await finish(run, end);
  } finally {
    over.abort();
  }
}

async function reachEnd(run: Run): Promise<RunEnd> {
  await obtainRelease(run);
  await restoreAttempt(run);
  await pickUpFinally(run);
  const status = await drive(run);
  const exitCode = status === "interrupted" ? interruptionExitCode(run.signal) : exitCodeOf(run.state, status);
  return { status, exitCode };
}
