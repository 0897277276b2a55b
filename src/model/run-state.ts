import type { CheckResult, DeferredCheck } from "./check.ts";
import { now as steadyNow } from "./clock.ts";
import type { Diagnosis } from "./diagnosis.ts";
import type {
  Artifacts,
  Decision,
  Ending,
  RunEnd,
  RunEvent,
  RunStart,
  RunStatus,
  StepStart,
  StepStatus,
} from "./event.ts";
import { noteOf } from "./event.ts";
import type { HostCapture } from "./evidence.ts";
import type { HostInventory } from "./inventory.ts";
import type { Release } from "./plan.ts";
import type { Progress, StepOutcome } from "./step.ts";
import { isFailedChecksId, mainStepId } from "./step-id.ts";
import { countTests, type TestCase, type TestCounts, type TestResults } from "./tests.ts";

/** One execution of a step. A repeated step has one for each time it ran. */
export interface StepState extends StepStart {
  status: StepStatus;
  startedAt: string;
  finishedAt?: string;
  /** The last sign of progress. */
  advancedAt: string;
  hasAdvanced?: boolean;
  progress: Progress;
  warnings: string[];
  outcome?: StepOutcome;
  ending?: Ending;
  tests?: TestResults;
  captured?: HostCapture[];
  diagnosis?: Diagnosis;
  decision?: Decision;
}

export interface AttemptState {
  number: number;
  status: StepStatus;
  workDir: string;
  startedAt: string;
  finishedAt?: string;
  steps: StepState[];
  /** Set by `resume --from`: the step to go on with, how many executions came before, and the only hosts that it is for. */
  from?: { stepId: string; after: number; hosts?: string[] };
  /** Of its latest failure. */
  diagnosis?: Diagnosis;
}

export interface RunState extends RunStart, Artifacts, Partial<Omit<RunEnd, "status">> {
  status: RunStatus;
  startedAt: string;
  finishedAt?: string;
  lastEventAt: string;
  activity?: string;
  release?: Release;
  lastPassed?: string;
  checks: CheckResult[];
  deferred?: DeferredCheck[];
  inventory?: HostInventory[];
  /** The bundle and the reports of its last ending are written. */
  isSaved?: boolean;
  attempts: AttemptState[];
  /** Those given outside any step. */
  warnings: string[];
}

export function startState({ v: _v, type: _type, at, ...start }: RunEvent & { type: "run-started" }): RunState {
  return { ...start, status: "running", startedAt: at, lastEventAt: at, checks: [], attempts: [], warnings: [] };
}

/** Folds one event into the state, in place. Event types of a later release are passed over. */
export function applyEvent(run: RunState, event: RunEvent): void {
  run.lastEventAt = event.at;
  if (event.type !== "warning" && event.type !== "host-rebooted")
    run.activity = event.type === "activity" ? event.text : undefined;
  const note = event.type === "warning" ? event.message : noteOf(event);
  if (note !== undefined) (runningStep(run) ?? run).warnings.push(note);
  applyToRun(run, event);
  const attempt = run.attempts.at(-1);
  if (attempt) applyToAttempt(attempt, event);
  const step = attempt?.steps.at(-1);
  if (step) applyToStep(step, event);
}

function applyToRun(run: RunState, event: RunEvent): void {
  switch (event.type) {
    case "run-resumed":
      Object.assign(run, { owner: event.owner, outline: event.outline, status: "running", isSaved: false });
      run.finishedAt = run.exitCode = run.message = undefined;
      break;
    case "release-known":
      Object.assign(run, { release: event.release, lastPassed: event.lastPassed });
      break;
    case "inventory-taken":
      run.inventory = event.hosts;
      break;
    case "checks-finished": {
      const isRenewed = (old: CheckResult): boolean =>
        old.status === "skip" &&
        event.results.some(({ id, host }) => id === old.id && (!old.host || host === old.host));
      const isRepeated = (old: CheckResult): boolean =>
        event.results.some(({ id, host, file }) => id === old.id && host === old.host && file === old.file);
      run.checks = [...run.checks.filter((old) => !isRenewed(old) && !isRepeated(old)), ...event.results];
      run.deferred = [...(run.deferred ?? []), ...event.deferred];
      break;
    }
    case "step-started":
      // The run goes on, so a check that failed earlier is mended, overruled or about to be run again.
      if (!isFailedChecks(event) && event.phase !== "finally")
        run.checks = run.checks.filter(({ status }) => status !== "fail");
      break;
    case "attempt-started": {
      const { number, workDir, at } = event;
      run.attempts.push({ number, workDir, status: "running", startedAt: at, steps: [] });
      break;
    }
    case "run-finished": {
      const { status, exitCode, message, lacksRelease, lostLock, heldUntil, kubeconfig, at } = event;
      Object.assign(run, { status, exitCode, message, lacksRelease, lostLock, heldUntil, kubeconfig, finishedAt: at });
      break;
    }
    case "artifacts-saved": {
      const { bundle, report, junit, bundleProblem } = event;
      Object.assign(run, { bundle, report, junit, bundleProblem, isSaved: true });
      break;
    }
  }
}

function applyToAttempt(attempt: AttemptState, event: RunEvent): void {
  switch (event.type) {
    case "run-resumed":
      if (attempt.status === "interrupted" || event.from) {
        attempt.status = "running";
        attempt.finishedAt = undefined;
      }
      if (event.from) attempt.from = { stepId: event.from, after: attempt.steps.length, hosts: event.hosts };
      break;
    case "step-started": {
      const { v: _v, type: _type, at, ...start } = event;
      attempt.steps.push({ ...start, status: "running", startedAt: at, advancedAt: at, progress: {}, warnings: [] });
      break;
    }
    case "diagnosed":
      attempt.diagnosis = event.diagnosis;
      break;
    case "attempt-finished":
      attempt.status = event.status;
      attempt.finishedAt = event.at;
      break;
  }
}

function applyToStep(step: StepState, event: RunEvent): void {
  switch (event.type) {
    case "step-progress":
      step.progress = event.progress;
      if (event.advanced) Object.assign(step, { advancedAt: event.at, hasAdvanced: true });
      break;
    case "step-finished":
      Object.assign(step, { outcome: event.outcome, ending: event.ending, finishedAt: event.at });
      step.status = event.ending === "interrupt" ? "interrupted" : event.outcome.passed ? "passed" : "failed";
      break;
    case "tests-collected":
      step.tests = { cases: event.cases, artifacts: event.artifacts };
      break;
    case "evidence-captured":
      step.captured = event.hosts;
      break;
    case "diagnosed":
      step.diagnosis = event.diagnosis;
      break;
    case "decided":
      step.decision = { next: event.next, reason: event.reason };
      break;
  }
}

export function runningStep(run: RunState): StepState | undefined {
  const step = run.attempts.at(-1)?.steps.at(-1);
  return step?.status === "running" ? step : undefined;
}

/** The execution that ended a run which did not pass. */
export function lastFailure(run: RunState): StepState | undefined {
  if (run.status === "passed") return undefined;
  const attempt = run.attempts.at(-1);
  const step = lastExecution(attempt);
  if (step?.status === "interrupted" || (step?.status === "failed" && step.phase !== "tests")) return step;
  return run.status === "failed" ? testExecutions(attempt).find(({ status }) => status === "failed") : undefined;
}

/** The latest that has a say in the verdict, which `finally` steps do not. */
export function lastExecution(attempt: Pick<AttemptState, "steps"> | undefined): StepState | undefined {
  return attempt?.steps.findLast(({ phase }) => phase !== "finally");
}

/** The latest execution of each test step. */
export function testExecutions(attempt: AttemptState | undefined): StepState[] {
  const executions = attempt?.steps.filter((step) => step.phase === "tests" && !isFailedChecks(step)) ?? [];
  return [...new Map(executions.map((step) => [step.stepId, step])).values()];
}

export function testCases(run: RunState): TestCase[] {
  return testExecutions(run.attempts.at(-1)).flatMap(({ tests }) => tests?.cases ?? []);
}

/** Undefined for a run that got to no test. */
export function testCounts(run: RunState): TestCounts | undefined {
  return testExecutions(run.attempts.at(-1)).length > 0 ? countTests(testCases(run)) : undefined;
}

export function isFailedChecks({ stepId }: StepStart): boolean {
  return isFailedChecksId(stepId);
}

/** From then on, the hosts may carry this attempt's install. */
export function hasBegunInstall({ steps }: Pick<AttemptState, "steps">): boolean {
  return steps.some((step) => step.phase === "steps" && !isFailedChecks(step));
}

/** The id to give `resume --from` after a failure. */
export function stepToResume(run: RunState): string | undefined {
  const failure = lastFailure(run);
  // Leftovers after `clean` belong to no step.
  return failure && (mainStepId(failure.stepId) ?? run.outline[0]?.id);
}

/** How long something took, or has taken up to `now`. */
export function secondsOf(span: { startedAt: string; finishedAt?: string }, now: number = steadyNow()): number {
  return ((span.finishedAt ? Date.parse(span.finishedAt) : now) - Date.parse(span.startedAt)) / 1000;
}
