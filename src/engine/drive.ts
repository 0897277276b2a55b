import { join } from "node:path";
import { outcomeOfChecks } from "../checks/check-step.ts";
import { lackOfRoom } from "../checks/this-machine.ts";
import { formatDuration } from "../formats/units.ts";
import type { CheckResult } from "../model/check.ts";
import type { RunEnd } from "../model/event.ts";
import type { Step } from "../model/plan.ts";
import { toolStatus } from "../process/supervised-tool.ts";
import { sleep } from "../process/timers.ts";
import { endAttempt, RunStopped, startAttempt } from "./attempt.ts";
import { anyFailed, checkAtStart, checkBefore, checkLeftovers } from "./checking.ts";
import { execute } from "./execute-step.ts";
import { startExecution } from "./executions.ts";
import { examine, judgeFailure } from "./failure.ts";
import { hasOnlyPrepared, type Move, nextMove } from "./next-move.ts";
import { currentAttempt, lastExecution, type Session } from "./session.ts";

type Status = RunEnd["status"];

/** Takes a run from wherever its events say that it stands to its end. */
export async function drive(session: Session): Promise<Status> {
  const { bench, recorder, interrupts } = session;
  if (recorder.run.attempts.length === 0 && anyFailed(await checkAtStart(session))) return "refused";
  for (;;) {
    const move = nextMove(recorder.run, bench.plan);
    if (move.type === "end-run") return move.status;
    // A tool that is picked up is ended by the interruption, and a finished attempt is recorded as such.
    if (interrupts.signal.aborted && move.type !== "end-attempt" && move.type !== "pick-up") return leave(session);
    const status = await make(move, session);
    if (status) return status;
  }
}

async function make(move: Exclude<Move, { type: "end-run" }>, session: Session): Promise<Status | undefined> {
  switch (move.type) {
    case "start-attempt":
      await pauseAfterFailure(session);
      if (session.interrupts.signal.aborted) break;
      if (session.settings.needsRoom) requireRoom(session);
      startAttempt(session);
      break;
    case "run-step":
      return runStep(session, move.step);
    case "pick-up":
      await pickUp(session, move.step);
      break;
    case "finish-checks":
      finishChecks(session, session.recorder.run.checks);
      break;
    case "judge-failure":
      await judgeFailure(session, move.step);
      break;
    case "end-attempt": {
      const isCleanOnly = move.status === "passed" && session.bench.plan.steps.length === 0;
      const results = isCleanOnly ? await checkLeftovers(session) : [];
      if (isCleanOnly && session.interrupts.signal.aborted) return leave(session);
      if (anyFailed(results)) failChecks(session, "cleanup", "Check for leftovers", results);
      else await endAttempt(session, move.status);
    }
  }
  return undefined;
}

async function runStep(session: Session, step: Step): Promise<Status | undefined> {
  await pauseAfterFailure(session);
  const results = await checkBefore(session, step);
  if (session.interrupts.signal.aborted) return undefined;
  if (!anyFailed(results)) {
    startExecution(session, step);
    await execute(session, step.id);
    return undefined;
  }
  if (hasOnlyPrepared(session.recorder.run)) {
    await endAttempt(session, "failed");
    return "refused";
  }
  failChecks(session, step.id, `Check before ${step.name}`, results);
  return undefined;
}

/** Once hosts have been touched, a failed check is a failure like any other: it is captured and reported. */
function failChecks(session: Session, besideId: string, name: string, results: CheckResult[]): void {
  startExecution(session, { id: `${besideId}.checks`, name });
  finishChecks(session, results);
}

function finishChecks({ recorder }: Session, results: CheckResult[]): void {
  recorder.record({ type: "step-finished", outcome: outcomeOfChecks(results) });
}

async function pickUp(session: Session, step: Step): Promise<void> {
  const { recorder } = session;
  if (toolStatus(join(recorder.run.dir, lastExecution(session).dir)) !== "lost") return execute(session, step.id);
  const message = "Its tool ended without an exit code, as in a reboot.";
  recorder.record({ type: "step-finished", outcome: { passed: false, message }, ending: "interrupt" });
}

async function pauseAfterFailure({ bench, recorder, interrupts }: Session): Promise<void> {
  const { delaySeconds } = bench.plan.retry;
  const next = recorder.run.attempts.at(-1)?.steps.at(-1)?.decision?.next;
  if (delaySeconds === 0 || next === undefined || next === "extend" || next === "stop") return;
  recorder.record({ type: "activity", text: `Waiting ${formatDuration(delaySeconds)} before trying again` });
  await sleep(delaySeconds, interrupts.signal);
}

function requireRoom({ bench }: Session): void {
  const lack = lackOfRoom(bench.lab());
  if (!lack) return;
  throw new RunStopped(
    `No attempt was started: ${lack}. Make room with \`rerack prune\`, or lower collect.maxFileSize.`,
  );
}

async function leave(session: Session): Promise<Status> {
  if (session.recorder.run.attempts.at(-1)?.status !== "running") return "interrupted";
  const last = currentAttempt(session).steps.at(-1);
  if (last && last.status !== "passed" && !last.decision) await examine(session);
  await endAttempt(session, "interrupted");
  return "interrupted";
}
