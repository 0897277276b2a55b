// The documents of --json. Scripts rely on them: a field may be added, but never removed or changed.
import type { LoopState, RunSummary } from "../model/loop.ts";
import { type RunState, testCounts } from "../model/run-state.ts";
import { tally } from "./loop-statistics.ts";
import { secondsIn, statusIn } from "./wording.ts";

export function runJson(run: RunState): object {
  const { id, name, status, exitCode, message, startedAt, finishedAt, vars, dir } = run;
  const { bundle, bundleProblem, report, junit, kubeconfig, checks } = run;
  const attempts = run.attempts.map((attempt) => ({
    number: attempt.number,
    status: statusIn(run, attempt),
    workDir: attempt.workDir,
    steps: attempt.steps.map((step) => ({
      id: step.stepId,
      name: step.name,
      phase: step.phase,
      status: statusIn(run, step),
      exitCode: step.outcome?.exitCode ?? null,
      seconds: secondsIn(run, step),
      message: step.outcome?.message,
      failedHosts: step.outcome?.failedHosts,
      ending: step.ending,
      decision: step.decision,
    })),
    diagnosis: attempt.diagnosis,
  }));
  const files = { dir, bundle, bundleProblem, report, junit, kubeconfig };
  return {
    id,
    name,
    status,
    exitCode,
    message,
    startedAt,
    finishedAt,
    vars,
    tests: testCounts(run),
    ...files,
    checks,
    attempts,
  };
}

export function runsJson(runs: RunSummary[]): object[] {
  return runs.map(({ id, name, status, startedAt, finishedAt, category, confidence, vars, loopId, tests }) => {
    return { id, name, status, startedAt, finishedAt, category, confidence, vars, loopId, tests };
  });
}

export function loopJson(loop: LoopState): object {
  const { id, name, status, reason, refusals = 0, report } = loop;
  const { passed, failed, refused } = tally(loop.runs);
  const runs = loop.runs.map(({ id, status, vars, category, confidence, tests }) => ({
    id,
    status,
    vars,
    category,
    confidence,
    tests,
  }));
  return { id, name, status, reason, passed, failed, refused, refusals, report, runs };
}
