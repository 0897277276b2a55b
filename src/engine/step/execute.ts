import type { Lab } from "../../model/lab.ts";
import { type Step, selectHosts } from "../../model/plan.ts";
import { reinstalledBy } from "../lab/lock-keys.ts";
import { findStep } from "../run/next-move.ts";
import { identifyRelease } from "../run/release.ts";
import type { Run } from "../run/run.ts";
import { createContext } from "./context.ts";
import { StepEnder } from "./ender.ts";
import { repeatedFailure } from "./executions.ts";
import { passOutputOn } from "./output.ts";
import { takeOutputs } from "./outputs.ts";
import { ProgressReporter } from "./progress.ts";
import { watchForReboots } from "./reboots.ts";
import { runKind } from "./run-kind.ts";
import { tendLogs } from "./tend-logs.ts";
import { expectResults } from "./test-results.ts";
import { watchStep } from "./watch.ts";

/** Runs, or picks up, the execution that was started last, and records how it ended. */
export async function execute(run: Run, stepId: string): Promise<void> {
  const { attempt, execution, stepDir } = run;
  const lab = run.labNow();
  const step = findStep(lab.plan, stepId);
  if (!step) throw new Error(`the plan has no step ${stepId}`);

  const ender = new StepEnder(execution, stepDir, execution.phase === "finally" ? run.lock.lost : run.signal);
  const progress = new ProgressReporter(run);
  const repeats = repeatedFailure(attempt, stepId);
  const context = createContext(run, step, progress, { lab, stepDir, signal: ender.signal, repeats });
  const collectResults = execution.phase === "tests" ? await expectResults(step, context) : undefined;
  expectNewKeys(step, lab);
  const output = passOutputOn(run, stepDir);
  const watch = watchStep(run, step, stepDir, (finding) => ender.endUnlessExited("early-stop", finding));
  const stopTending = tendLogs(run);
  const identified = identifyRelease(run, step).catch(() => {});
  const stopLooking = watchForReboots(run, step, lab);
  const outcome = await ender.awaitOutcome(watch.ready.then(() => runKind(step, context)));
  await Promise.all([output.stop(), watch.stop(), progress.close(), context.settle(), stopLooking(), identified]);
  await stopTending();
  takeOutputs(run);
  const verdict = ender.verdict(outcome);
  if (collectResults && verdict.ending !== "interrupt") {
    const collected = await collectResults(verdict.outcome);
    run.record({ type: "tests-collected", ...collected.results });
    verdict.outcome = collected.outcome;
  }
  if (!verdict.outcome.passed) run.boots.expectNone(selectHosts(lab.plan.hosts, step.reinstalls));
  run.record({ type: "step-finished", ...verdict });
}

export function expectNewKeys(step: Step, lab: Lab): void {
  if (step.reinstalls.length > 0) lab.ssh.expectNewKeys(reinstalledBy(step, lab));
}
