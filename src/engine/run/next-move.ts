import { allSteps, mainSteps, type Plan, type Step } from "../../model/plan.ts";
import {
  type AttemptState,
  isFailedChecks,
  lastExecution,
  type RunState,
  type StepState,
  testExecutions,
} from "../../model/run-state.ts";

export type Move =
  | { type: "start-attempt" }
  | { type: "run-step"; step: Step }
  /** An earlier process started this execution, and did not see it end. */
  | { type: "pick-up"; step: Step }
  /** Likewise, for failed checks that stand in place of a step. */
  | { type: "finish-checks" }
  | { type: "judge-failure"; step?: Step }
  | { type: "end-attempt"; status: "passed" | "failed" }
  | { type: "end-run"; status: "passed" | "failed" | "refused" };

/** What to do next, from the recorded state alone. A new run and a resumed one therefore take the same path. */
export function nextMove(run: RunState, plan: Plan): Move {
  const attempt = run.attempts.at(-1);
  if (!attempt) return { type: "start-attempt" };
  const last = lastExecution(attempt);
  if (attempt.status === "passed") return { type: "end-run", status: "passed" };
  if (attempt.status === "failed") {
    if (last?.decision?.next === "new-attempt") return { type: "start-attempt" };
    const isRefused =
      last?.status !== "failed" && hasOnlyPrepared(run) && run.checks.some(({ status }) => status === "fail");
    return { type: "end-run", status: isRefused ? "refused" : "failed" };
  }

  const sequence = mainSteps(plan);
  const runOrEnd = (step: Step | undefined): Move =>
    step
      ? { type: "run-step", step }
      : {
          type: "end-attempt",
          status: testExecutions(attempt).every(({ status }) => status === "passed") ? "passed" : "failed",
        };
  if (attempt.from && attempt.steps.slice(attempt.from.after).every(({ phase }) => phase === "finally"))
    return runOrEnd(findStep(plan, attempt.from.stepId));
  if (!last) return runOrEnd(sequence[0]);

  const step = findStep(plan, last.stepId);
  if (last.status === "failed" && !last.decision) return { type: "judge-failure", step };
  if (last.status === "running" && isFailedChecks(last)) return { type: "finish-checks" };
  if (!step) return { type: "end-attempt", status: "failed" };
  if (last.status === "running") return { type: "pick-up", step };
  const next = last.decision?.next;
  if (last.status === "passed" || next === "go-on") return runOrEnd(successor(step, sequence));
  if (next === "stop" || next === "new-attempt") return { type: "end-attempt", status: "failed" };
  return runOrEnd(next === "recover" ? (step.recover[0] ?? step) : step);
}

/** No host has been touched, so a failed check still refuses the run. */
export function hasOnlyPrepared({ attempts }: RunState): boolean {
  return attempts.every(({ steps }) => steps.every(({ phase }) => phase === "prepare" || phase === "finally"));
}

export function findStep(plan: Plan, id: string): Step | undefined {
  return allSteps(plan).find((step) => step.id === id);
}

/** The last recover step leads back to the step that it belongs to. */
function successor(step: Step, sequence: Step[]): Step | undefined {
  const parent = sequence.find(({ recover }) => recover.includes(step));
  if (parent) return parent.recover[parent.recover.indexOf(step) + 1] ?? parent;
  return sequence[sequence.indexOf(step) + 1];
}

/** A step's executions in this attempt. `resume --from` starts the count again. */
export function executionsOf(attempt: AttemptState, stepId: string): StepState[] {
  return attempt.steps.slice(attempt.from?.after ?? 0).filter((execution) => execution.stepId === stepId);
}
