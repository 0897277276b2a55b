import { packageVersion } from "../../files/package-files.ts";
import { messageOf } from "../../model/errors.ts";
import type { RunEnd, RunStart, StepOutline } from "../../model/event.ts";
import { EXIT, exitCodeOf, interruptionExitCode } from "../../model/exit-code.ts";
import type { Lab } from "../../model/lab.ts";
import { mainSteps, type Plan, stepsOfRun } from "../../model/plan.ts";
import type { RunState } from "../../model/run-state.ts";
import { phaseOf } from "../../model/step-id.ts";
import { Refusal } from "../../model/usage-error.ts";
import { ownIdentity } from "../../process/presence.ts";
import { type History, readHistory } from "../../store/history.ts";
import { mayLockHosts } from "../lab/lock-keys.ts";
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
  const reinstalls = stepsOfRun(plan).some((step) => step.reinstalls.length > 0);
  // A wrapped tool without checks starts at once, and its configs are read meanwhile.
  const configsRead = lab.at(undefined).readConfigs({ isUnchecked: !settings.checks && !reinstalls });
  if (settings.checks || mayLockHosts(plan)) await configsRead;
  const refusal = mayLockHosts(plan) ? await lockHosts(await configsRead, settings) : undefined;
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
    locksHosts: settings.lock.hasHosts || undefined,
    outline: outlineOf(plan, history),
    maxAttempts: plan.retry.attempts,
    retention: plan.retention,
  };
  const run = new Run(lab, settings, { from: { start }, configsRead, history });
  if (refusal && !run.signal.aborted)
    return finish(run, { status: "refused", exitCode: EXIT.refused, message: refusal });
  return carryOut(run);
}

/** Gives the reason for a refusal. */
async function lockHosts(lab: Lab, { lock }: RunSettings): Promise<string | undefined> {
  try {
    await lock.take(lab);
    if (!lab.plan.wrapped) await lock.requireStore();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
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
    const message = run.lock.lost.aborted
      ? "The lock on the hosts is lost: stopping and saving the evidence."
      : "Interrupted: stopping and saving the evidence. Ctrl-C again leaves at once.";
    if (run.state.status === "running") run.record({ type: "warning", message });
  };
  run.signal.addEventListener("abort", acknowledge, { signal: over.signal });
  run.settings.exitSignal?.addEventListener("abort", () => recordAbruptEnd(run), { signal: over.signal });
  try {
    const end = unlessLockIsLost(run, await reachEnd(run).catch((error) => breakOff(run, error)));
    await runFinally(run, end.status);
    return await finish(run, { ...end, heldUntil: await holdOnFailure(run, end) });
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

function unlessLockIsLost({ lock }: Run, end: RunEnd): RunEnd {
  if (!lock.lost.aborted || end.status === "passed") return end;
  return { status: "failed", exitCode: EXIT.failed, message: lock.lost.reason, lostLock: true };
}

async function holdOnFailure(run: Run, { status, lostLock }: RunEnd): Promise<string | undefined> {
  const { holdSeconds } = run.settings;
  if (!holdSeconds || status !== "failed" || lostLock) return undefined;
  try {
    return await run.lock.hold(run.state.name, holdSeconds);
  } catch (error) {
    run.record({ type: "warning", message: `No hold was taken. ${messageOf(error)}` });
    return undefined;
  }
}
