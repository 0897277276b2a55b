// The documents of --json. Scripts rely on them: a field may be added, but never removed or changed.

import type { RunDiff } from "../model/digest.ts";
import type { LoopState, RunSummary } from "../model/loop.ts";
import { type RunState, testCounts } from "../model/run-state.ts";
import { badHosts } from "./bad-hosts.ts";
import { comparisons } from "./comparison.ts";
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
    release: releaseJson(run),
    lastPassed: run.lastPassed,
    tests: testCounts(run),
    ...files,
    heldUntil: run.heldUntil,
    checks,
    attempts,
  };
}

export function runsJson(runs: RunSummary[]): object[] {
  return runs.map((run) => {
    const { id, name, status, startedAt, finishedAt, category, confidence, vars, loopId, tests } = run;
    return {
      id,
      name,
      status,
      startedAt,
      finishedAt,
      category,
      confidence,
      vars,
      loopId,
      release: releaseJson(run),
      tests,
    };
  });
}

export function loopJson(loop: LoopState): object {
  const { id, name, status, reason, refusals = 0, report } = loop;
  const { passed, failed, refused } = tally(loop.runs);
  const runs = loop.runs.map((run) => {
    const { id, status, vars, category, confidence, tests } = run;
    return { id, status, vars, category, confidence, release: releaseJson(run), tests };
  });
  if (loop.bisect) {
    const words: Record<string, string> = { passed: "found", failed: "unsure" };
    return { id, name, status: words[status] ?? status, reason, ...loop.bisect, report, runs };
  }
  return {
    id,
    name,
    status,
    reason,
    passed,
    failed,
    refused,
    refusals,
    comparisons: comparisons(loop),
    badHosts: badHosts(loop),
    report,
    runs,
  };
}

export function diffJson({ before, after, sections, added, gone }: RunDiff): object {
  const changes = Object.fromEntries(sections.map(({ key, changes }) => [key, changes]));
  return { before, after, ...changes, lines: { added, gone } };
}

function releaseJson({ release }: Pick<RunSummary, "release">): object | undefined {
  return release && { version: release.version, image: release.image };
}
