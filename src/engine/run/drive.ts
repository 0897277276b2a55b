import { outcomeOfChecks } from "../../checks/check-step.ts";
import { lackOfRoom } from "../../checks/this-machine.ts";
import { formatDuration } from "../../formats/units.ts";
import type { CheckResult } from "../../model/check.ts";
import type { RunEnd } from "../../model/event.ts";
import type { Step } from "../../model/plan.ts";
import { lastExecution } from "../../model/run-state.ts";
import { failedChecksId, phaseOf } from "../../model/step-id.ts";
import { toolStatus } from "../../process/supervised-tool.ts";
import { sleep } from "../../process/timers.ts";
import { examine, judgeFailure } from "../failure/judge.ts";
import { execute } from "../step/execute.ts";
import { startExecution } from "../step/executions.ts";
import { expectReboots } from "../step/reboots.ts";
import { endAttempt, leaveOutHosts, RunStopped, startAttempt } from "./attempt.ts";
import { anyFailed, checkAtStart, checkBefore, checkLeftovers } from "./checks.ts";
import { keepJournals } from "./digest.ts";
import { hasOnlyPrepared, type Move, nextMove } from "./next-move.ts";
import type { Run } from "./run.ts";
import { requireNoHold, takeHosts } from "./take-hosts.ts";

type Status = RunEnd["status"];

/** Takes a run from wherever its events say that it stands to its end. */
export async function drive(run: Run): Promise<Status> {
  if (run.state.attempts.length === 0 && anyFailed(await checkAtStart(run))) return "refused";
  for (;;) {
    const move = nextMove(run.state, run.lab.plan);
    if (move.type === "end-run") return move.status;
    // A tool that is picked up is ended by the interruption, and a finished attempt is recorded as such.
    if (run.signal.aborted && move.type !== "end-attempt" && move.type !== "pick-up") return leave(run);
    const status = await make(move, run);
    if (status) return status;
  }
}

async function make(move: Exclude<Move, { type: "end-run" }>, run: Run): Promise<Status | undefined> {
  switch (move.type) {
    case "start-attempt":
      await pauseAfterFailure(run);
      if (run.signal.aborted) break;
      if (run.state.attempts.length > 0 && !(await mayGoOn(run, () => requireNoHold(run)))) break;
      if (run.settings.needsRoom) requireRoom(run);
      startAttempt(run);
      break;
    case "run-step":
      return runStep(run, move.step);
    case "pick-up":
      await pickUp(run, move.step);
      await keepJournals(run, move.step);
      break;
    case "finish-checks":
      finishChecks(run, run.state.checks);
      break;
    case "judge-failure":
      await judgeFailure(run, move.step);
      break;
    case "end-attempt": {
      const isCleanOnly = move.status === "passed" && run.lab.plan.steps.length === 0;
      const results = isCleanOnly ? await checkLeftovers(run) : [];
      if (isCleanOnly && run.signal.aborted) return leave(run);
      if (anyFailed(results)) failChecks(run, "cleanup", "Check for leftovers", results);
      else await endAttempt(run, move.status);
    }
  }
  return undefined;
}

async function runStep(run: Run, step: Step): Promise<Status | undefined> {
  await pauseAfterFailure(run);
  await leaveOutHosts(run);
  const results = await checkBefore(run, step);
  if (run.signal.aborted) return undefined;
  if (!anyFailed(results)) {
    if (phaseOf(step.id) !== "prepare" && !(await mayGoOn(run, () => takeHosts(run)))) return undefined;
    startExecution(run, step);
    await expectReboots(run, step);
    await execute(run, step.id);
    await keepJournals(run, step);
    return undefined;
  }
  if (hasOnlyPrepared(run.state)) {
    await endAttempt(run, "failed");
    return "refused";
  }
  failChecks(run, step.id, `Check before ${step.name}`, results);
  return undefined;
}

/** Gives false where the run was interrupted, or lost its lock, while `prepare` waited for the lock store. */
async function mayGoOn(run: Run, prepare: () => Promise<void>): Promise<boolean> {
  await prepare().catch((error) => {
    if (!run.signal.aborted) throw error;
  });
  return !run.signal.aborted;
}

/** Once hosts have been touched, a failed check is a failure like any other: it is captured and reported. */
function failChecks(run: Run, besideId: string, name: string, results: CheckResult[]): void {
  startExecution(run, { id: failedChecksId(besideId), name });
  finishChecks(run, results);
}

function finishChecks(run: Run, results: CheckResult[]): void {
  run.record({ type: "step-finished", outcome: outcomeOfChecks(results) });
}

export async function pickUp(run: Run, step: Step): Promise<void> {
  if (toolStatus(run.stepDir) !== "lost") return execute(run, step.id);
  const message = "Its tool ended without an exit code, as in a reboot.";
  run.record({ type: "step-finished", outcome: { passed: false, message }, ending: "interrupt" });
}

async function pauseAfterFailure(run: Run): Promise<void> {
  const { delaySeconds } = run.lab.plan.retry;
  const next = lastExecution(run.state.attempts.at(-1))?.decision?.next;
  if (delaySeconds === 0 || next === undefined || ["extend", "go-on", "stop"].includes(next)) return;
  run.record({ type: "activity", text: `Waiting ${formatDuration(delaySeconds)} before trying again` });
  await sleep(delaySeconds, run.signal);
}

function requireRoom(run: Run): void {
  const lack = lackOfRoom(run.labNow());
  if (!lack) return;
  throw new RunStopped(
    `No attempt was started: ${lack}. Make room with \`rerack prune\`, or lower collect.maxFileSize.`,
  );
}

async function leave(run: Run): Promise<Status> {
  if (run.state.attempts.at(-1)?.status !== "running") return "interrupted";
  const last = run.attempt.steps.at(-1);
  if (last && last.status !== "passed" && !last.decision && last.phase !== "tests" && last.phase !== "finally")
    await examine(run);
  await endAttempt(run, "interrupted");
  return "interrupted";
}
