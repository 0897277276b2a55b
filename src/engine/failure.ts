import { rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { diagnose } from "../diagnose/diagnose.ts";
import { formatDuration } from "../formats/units.ts";
import type { Diagnosis, Finding } from "../model/diagnosis.ts";
import { messageOf } from "../model/errors.ts";
import type { Decision } from "../model/event.ts";
import type { Step } from "../model/plan.ts";
import type { StepState } from "../model/run-state.ts";
import { capture } from "./capturing.ts";
import { decide, shouldWaitAgain } from "./decide.ts";
import { secondsLeft } from "./executions.ts";
import { executionsOf, findStep } from "./next-move.ts";
import { currentAttempt, lastExecution, type Session, scopeOf } from "./session.ts";

/** Captures, diagnoses and decides. `step` is absent where checks failed in place of a step. */
export async function judgeFailure(session: Session, step: Step | undefined): Promise<void> {
  const { recorder } = session;
  if (step && deservesLongerWait(session, step)) {
    recorder.record({
      type: "decided",
      next: "extend",
      reason: "The wait ran out while the install still advanced: waiting again.",
    });
    return;
  }
  const diagnosis = await examine(session);
  const decision: Decision = step ? decideAfter(session, step, diagnosis) : { next: "stop", reason: "A check failed." };
  recorder.record({ type: "decided", ...decision });
}

/** Saves the evidence of the last execution and names its cause, unless that is done already. */
export async function examine(session: Session): Promise<Diagnosis> {
  const { bench, recorder, interrupts } = session;
  const execution = lastExecution(session);
  const stepDir = join(recorder.run.dir, execution.dir);
  if (!execution.captured) {
    recorder.record({ type: "activity", text: "Capturing evidence" });
    const scope = scopeOf(currentAttempt(session));
    const failedStep = {
      step: findStep(bench.lab(scope).plan, execution.stepId),
      stepDir,
      failedHosts: execution.outcome?.failedHosts,
    };
    const dir = join(stepDir, "evidence");
    rmSync(dir, { recursive: true, force: true });
    const hosts = await capture(bench, { dir, scope, failedStep, hurry: interrupts.signal }).catch((error) => {
      recorder.record({ type: "warning", message: `The evidence is incomplete: ${messageOf(error)}` });
      return [];
    });
    recorder.record({ type: "evidence-captured", hosts });
  }
  if (execution.diagnosis) return execution.diagnosis;
  recorder.record({ type: "activity", text: "Looking for the cause" });
  noteOutcome(execution, stepDir);
  const fromLogs = await diagnoseLogs(session, stepDir);
  const diagnosis = weigh(execution, fromLogs);
  // An interruption is no failure, unless the logs show one.
  if (execution.ending !== "interrupt" || diagnosis.category !== "unknown")
    recorder.record({ type: "diagnosed", diagnosis });
  return diagnosis;
}

/** What only rerack knows of a failure, so that the step's folder tells the whole story, in a bundle too. */
function noteOutcome({ outcome, ending, timeoutSeconds = 0 }: StepState, stepDir: string): void {
  const lines = [
    ending === "timeout" && `rerack: the step timed out after ${formatDuration(timeoutSeconds)}`,
    outcome?.finding && `rerack: ${outcome.finding.summary}`,
  ].filter(Boolean);
  try {
    if (lines.length > 0) writeFileSync(join(stepDir, "outcome.log"), `${lines.join("\n")}\n`);
  } catch {
    // The disk is full. The event log holds the same.
  }
}

async function diagnoseLogs(session: Session, stepDir: string): Promise<Diagnosis> {
  try {
    return await diagnose([stepDir], session.signatures(), { failed: true, root: session.recorder.run.dir });
  } catch (error) {
    const summary = `The logs could not be read: ${messageOf(error)}`;
    return {
      category: "unknown",
      id: "logs-unreadable",
      summary,
      fix: `Read them in ${stepDir}.`,
      action: "unclear",
      evidence: [],
      others: [],
    };
  }
}

/** What the step or the watch saw for itself outranks the logs, and a named cause outranks a bare timeout. */
function weigh({ outcome, ending, dir, timeoutSeconds = 0 }: StepState, fromLogs: Diagnosis): Diagnosis {
  const { others, warnings, ...best } = fromLogs;
  const own = outcome?.finding;
  const isNamed = best.category !== "unknown";
  if (own && (own.category !== "unknown" || !isNamed)) {
    // A step names its files from its own folder, and a diagnosis from the run's.
    const quoted = own.evidence.map((line) => (isAbsolute(line.file) ? line : { ...line, file: join(dir, line.file) }));
    const evidence = quoted.length === 0 && best.category === own.category ? best.evidence : quoted;
    return {
      ...own,
      evidence,
      others: [...(isNamed ? [best] : []), ...others].filter(({ id }) => id !== own.id),
      warnings,
    };
  }
  if (isNamed || ending !== "timeout") return fromLogs;
  const timeout: Finding = {
    ...best,
    id: "step-timeout",
    summary: `The step did not finish within ${formatDuration(timeoutSeconds)}, and its logs name no cause.`,
    fix: `If it is only slow, raise its timeout. ${best.fix}`,
    action: "unclear",
  };
  return { ...timeout, others, warnings };
}

function deservesLongerWait(session: Session, step: Step): boolean {
  const { outcome, ending, hasAdvanced, advancedAt, finishedAt = "" } = lastExecution(session);
  if (!outcome?.waitExpired || ending) return false;
  return shouldWaitAgain({
    extendWaits: session.bench.plan.retry.extendWaits,
    secondsSinceProgress: hasAdvanced ? (Date.parse(finishedAt) - Date.parse(advancedAt)) / 1000 : undefined,
    secondsLeft: secondsLeft(step, currentAttempt(session)) ?? Number.POSITIVE_INFINITY,
  });
}

function decideAfter(session: Session, step: Step, cause: Diagnosis): Decision {
  const { bench, recorder } = session;
  const attempt = currentAttempt(session);
  const { outcome = { passed: false }, ending, phase } = lastExecution(session);
  const timedOut = ending === "timeout";
  const before = recorder.run.attempts.at(-2)?.steps.at(-1);
  const repeated = executionsOf(attempt, step.id).filter(
    ({ decision }) => decision?.next === "repeat" || decision?.next === "recover",
  );
  return decide({
    cause,
    retry: bench.plan.retry,
    onFailure: step.onFailure,
    isCleaning: phase === "cleanup" || phase === "recover",
    hasRecovery: step.recover.length > 0,
    canRepeat: bench.kind(step.kind).canRepeat?.(step.config, { outcome, timedOut }) ?? !timedOut,
    repeatsUsed: repeated.length,
    attempt: attempt.number,
    isSameAsLastAttempt: before?.stepId === step.id && before.diagnosis?.id === cause.id,
    isClusterComplete: attempt.steps.some((execution) => execution.outcome?.clusterComplete),
  });
}
