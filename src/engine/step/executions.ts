import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { StepStart } from "../../model/event.ts";
import type { Step } from "../../model/plan.ts";
import { type AttemptState, secondsOf } from "../../model/run-state.ts";
import type { StepOutcome } from "../../model/step.ts";
import { isRecoverStep, phaseOf } from "../../model/step-id.ts";
import { executionsOf } from "../run/next-move.ts";
import type { Run } from "../run/run.ts";

export function startExecution(run: Run, step: Pick<Step, "id" | "name" | "timeoutSeconds">): void {
  const { attempt } = run;
  const words =
    run.lab.secrets
      .redact(step.name)
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const folder = [String(attempt.steps.length + 1).padStart(2, "0"), ...words].join("-").slice(0, 40).replace(/-$/, "");
  const dir = join(`attempt-${attempt.number}`, "steps", folder);
  mkdirSync(join(run.state.dir, dir), { recursive: true, mode: 0o700 });
  const phase = isRecoverStep(step.id) ? "recover" : phaseOf(step.id);
  const start: StepStart = { stepId: step.id, name: step.name, phase, dir };
  run.record({ type: "step-started", ...start, timeoutSeconds: secondsLeft(step, attempt) });
}

/** A wait that is run again goes on under the same timeout. */
export function secondsLeft(step: Pick<Step, "id" | "timeoutSeconds">, attempt: AttemptState): number | undefined {
  if (step.timeoutSeconds === undefined) return undefined;
  const executions = executionsOf(attempt, step.id);
  const waits = executions.slice(
    executions.findLastIndex(({ decision }) => decision && decision.next !== "extend") + 1,
  );
  return waits.reduce((left, wait) => (wait.status === "failed" ? left - secondsOf(wait) : left), step.timeoutSeconds);
}

/** The hosts that an interrupted execution had not reached are not among its failed ones. */
export function repeatedFailure(attempt: AttemptState, stepId: string): StepOutcome | undefined {
  const earlier = attempt.steps.slice(0, -1).findLast((execution) => execution.stepId === stepId);
  if (!earlier?.outcome || earlier.status === "passed") return undefined;
  const isSameTry = executionsOf(attempt, stepId).includes(earlier) && earlier.decision?.next === "repeat";
  return isSameTry && !earlier.ending ? earlier.outcome : { ...earlier.outcome, failedHosts: undefined };
}
