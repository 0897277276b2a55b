import { messageOf } from "../../model/errors.ts";
import type { RunEnd } from "../../model/event.ts";
import { runningStep } from "../../model/run-state.ts";
import { endLeftovers } from "../../process/supervised-tool.ts";
import { addVariables } from "../../store/variables.ts";
import { execute } from "../step/execute.ts";
import { startExecution } from "../step/executions.ts";
import { pickUp } from "./drive.ts";
import type { Run } from "./run.ts";

/** Sees the `finally` step in which an earlier process was killed to its end. */
export async function pickUpFinally(run: Run): Promise<void> {
  const step = run.lab.plan.finally.find(({ id }) => id === runningStep(run.state)?.stepId);
  if (step) await pickUp(run, step);
}

/** Runs each `finally` step that has not run since the run last did anything. A run without an attempt has done nothing. */
export async function runFinally(run: Run, status: RunEnd["status"]): Promise<void> {
  const attempt = run.state.attempts.at(-1);
  if (!attempt || run.lab.plan.finally.length === 0) return;
  const since = attempt.steps.slice(attempt.steps.findLastIndex(({ phase }) => phase !== "finally") + 1);
  const warn = (message: string): void => run.record({ type: "warning", message });
  for (const step of run.lab.plan.finally) {
    if (since.some(({ stepId, ending }) => stepId === step.id && ending !== "interrupt")) continue;
    try {
      // It may well switch the hosts off, which may be another run's by now.
      await run.lock.confirm();
      addVariables(attempt.workDir, { RERACK_STATUS: status });
      startExecution(run, step);
      await execute(run, step.id);
      if (run.execution.status === "passed") continue;
      await endLeftovers(run.stepDir);
      warn(`The finally step "${step.name}" failed, which does not change the verdict.`);
    } catch (error) {
      if (runningStep(run.state)) run.record({ type: "step-finished", outcome: { passed: false } });
      warn(`The finally step "${step.name}" could not run: ${messageOf(error)}`);
    }
  }
}
