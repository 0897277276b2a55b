import { rmSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { noteClocks } from "../../diagnose/state/clocks.ts";
import { formatDuration } from "../../formats/units.ts";
import type { Diagnosis, Finding } from "../../model/diagnosis.ts";
import { messageOf } from "../../model/errors.ts";
import type { Decision } from "../../model/event.ts";
import type { Step } from "../../model/plan.ts";
import { lastExecution, type StepState } from "../../model/run-state.ts";
import { endLeftovers } from "../../process/supervised-tool.ts";
import { stepKindOf } from "../lab/open-lab.ts";
import { recentPasses } from "../run/digest.ts";
import { executionsOf, findStep } from "../run/next-move.ts";
import type { Run } from "../run/run.ts";
import { secondsLeft } from "../step/executions.ts";
import { lookForReboots } from "../step/reboots.ts";
import { capture } from "./capture.ts";
import { decide, shouldWaitAgain } from "./decide.ts";

/** Captures, diagnoses and decides. `step` is absent where checks failed in place of a step. */
export async function judgeFailure(run: Run, step: Step | undefined): Promise<void> {
  const decision = await chooseNext(run, step);
  // What a wrapped tool leaves running would be left by the bare tool too.
  const hasEnded = (run.state.wrapped && decision.next === "stop") || (await endLeftovers(run.stepDir));
  const mayStillRun = !hasEnded || run.execution.outcome?.mayStillRun;
  const reason = "Part of the step may still be running, so nothing is started beside it.";
  run.record({ type: "decided", ...(mayStillRun ? { next: "stop", reason } : decision) });
}

async function chooseNext(run: Run, step: Step | undefined): Promise<Decision> {
  if (step && deservesLongerWait(run, step))
    return { next: "extend", reason: "The wait ran out while the install still advanced: waiting again." };
  if (step && run.execution.phase === "tests") {
    await captureOnce(run);
    return { next: "go-on", reason: "A failed test is not tried again." };
  }
  const diagnosis = await examine(run);
  return step ? decideAfter(run, step, diagnosis) : { next: "stop", reason: "A check failed." };
}

/** Saves the evidence of the last execution and names its cause, unless that is done already. */
export async function examine(run: Run): Promise<Diagnosis> {
  const { execution, stepDir } = run;
  await captureOnce(run);
  if (execution.diagnosis) return execution.diagnosis;
  run.record({ type: "activity", text: "Looking for the cause" });
  noteOutcome(execution, stepDir);
  const fromLogs = await diagnoseLogs(run, stepDir);
  const diagnosis = weigh(execution, fromLogs, run.state.dir);
  // An interruption is no failure, unless the logs show one.
  if (execution.ending !== "interrupt" || diagnosis.category !== "unknown")
    run.record({ type: "diagnosed", diagnosis });
  return diagnosis;
}

async function captureOnce(run: Run): Promise<void> {
  const { execution, stepDir } = run;
  if (execution.captured) return;
  run.record({ type: "activity", text: "Capturing evidence" });
  const lab = run.labNow();
  const failedStep = {
    step: findStep(lab.plan, execution.stepId),
    stepDir,
    failedHosts: execution.outcome?.failedHosts,
  };
  const dir = join(stepDir, "evidence");
  rmSync(dir, { recursive: true, force: true });
  const hosts = await capture(lab, { dir, failedStep, hurry: run.signal }).catch((error) => {
    run.record({ type: "warning", message: `The evidence is incomplete: ${messageOf(error)}` });
    return [];
  });
  noteClocks(stepDir, run.attempt.startedAt);
  await lookForReboots(run, hosts);
  run.record({ type: "evidence-captured", hosts });
}

/** What only rerack knows of a failure, so that the step's folder holds the whole story, in a bundle too. */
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

async function diagnoseLogs(run: Run, stepDir: string): Promise<Diagnosis> {
  try {
    const { diagnose } = await import("../../diagnose/diagnose.ts");
    const passes = recentPasses(run);
    const step = { id: run.execution.stepId, name: run.execution.name };
    const baseline = passes.length > 0 ? { passes, step, secrets: run.lab.secrets } : undefined;
    return await diagnose([stepDir], run.signatures(), { failed: true, root: run.state.dir, baseline });
  } catch (error) {
    const summary = `The logs could not be read: ${messageOf(error)}`;
    return {
      category: "unknown",
      id: "logs-unreadable",
      summary,
      fix: `Read them in ${stepDir}.`,
      action: "unclear",
      confidence: "low",
      evidence: [],
      others: [],
    };
  }
}

/** What the step or the watch saw for itself outranks the logs, and a named cause outranks a bare symptom. */
function weigh(
  { outcome, ending, dir, timeoutSeconds = 0 }: StepState,
  fromLogs: Diagnosis,
  runDir: string,
): Diagnosis {
  const { others, warnings, history, tasks, unusual, missing, ...best } = fromLogs;
  const beside = { warnings, history, tasks, unusual, missing };
  const own = outcome?.finding;
  const isNamed = best.category !== "unknown";
  const isGuess = best.confidence === "low";
  // A step names its files from its own folder, and a diagnosis from the run's.
  const quoted = (own?.evidence ?? []).map((line) => ({
    ...line,
    file: isAbsolute(line.file) ? line.file.replace(`${runDir}/`, "") : join(dir, line.file),
  }));
  if (own && (own.category !== "unknown" || !isNamed || isGuess)) {
    const evidence = quoted.length === 0 && best.category === own.category ? best.evidence : quoted;
    return {
      ...own,
      confidence: own.category === "unknown" ? "low" : (own.confidence ?? "high"),
      evidence,
      others: [...(isNamed ? [best] : []), ...others].filter(({ id }) => id !== own.id),
      ...beside,
    };
  }
  // A signature knows the step's own words, and the step knows the host.
  const host = quoted[0]?.host;
  if (host && best.evidence[0]?.file.endsWith("outcome.log"))
    return { ...fromLogs, summary: `${host}: ${best.summary}`, evidence: quoted };
  if (isNamed || ending !== "timeout") return fromLogs;
  const timeout: Finding = {
    ...best,
    id: "step-timeout",
    summary: `The step did not finish within ${formatDuration(timeoutSeconds)}, and its logs name no cause.`,
    fix: `If it is only slow, raise its timeout. ${best.fix}`,
    action: "unclear",
  };
  return { ...timeout, others, ...beside };
}

function deservesLongerWait(run: Run, step: Step): boolean {
  const { outcome, ending, hasAdvanced, advancedAt, finishedAt = "" } = run.execution;
  if (!outcome?.waitExpired || ending) return false;
  return shouldWaitAgain({
    extendWaits: run.lab.plan.retry.extendWaits,
    secondsSinceProgress: hasAdvanced ? (Date.parse(finishedAt) - Date.parse(advancedAt)) / 1000 : undefined,
    secondsLeft: secondsLeft(step, run.attempt) ?? Number.POSITIVE_INFINITY,
  });
}

function decideAfter(run: Run, step: Step, cause: Diagnosis): Decision {
  const { attempt } = run;
  const { outcome = { passed: false }, ending, phase } = run.execution;
  const timedOut = ending === "timeout";
  const before = lastExecution(run.state.attempts.at(-2));
  const repeated = executionsOf(attempt, step.id).filter(
    ({ decision }) => decision?.next === "repeat" || decision?.next === "recover",
  );
  return decide({
    cause,
    retry: run.lab.plan.retry,
    onFailure: step.onFailure,
    isCleaning: phase === "cleanup" || phase === "recover",
    hasRecovery: step.recover.length > 0,
    canRepeat: stepKindOf(run.lab, step.kind).canRepeat?.(step.config, { outcome, timedOut }) ?? !timedOut,
    repeatsUsed: repeated.length,
    attempt: attempt.number,
    isSameAsLastAttempt: before?.stepId === step.id && before.diagnosis?.id === cause.id,
    isClusterComplete: attempt.steps.some((execution) => execution.outcome?.clusterComplete),
  });
}
