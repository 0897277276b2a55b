import type { Plan } from "../model/plan.ts";
import { defaultPlan, type WrittenPlan } from "./schema.ts";

/** A plan with its limits and settings, but no hosts, steps or paths. Wrappers and plan files both start from it. */
export function basePlan(name: string, dir: string, written: WrittenPlan = defaultPlan()): Plan {
  const { retry, collect, watch, retention } = written;
  return {
    name,
    dir,
    vars: {},
    tools: {},
    ssh: {},
    hosts: [],
    prepare: [],
    cleanup: [],
    steps: [],
    tests: [],
    finally: [],
    retry: {
      attempts: retry.attempts,
      repeats: retry.repeats,
      delaySeconds: retry.delay,
      rules: retry.rules,
      extendWaits: true,
    },
    collect: {
      files: collect.files,
      commands: collect.commands,
      hostTimeoutSeconds: collect.hostTimeout,
      timeoutSeconds: collect.timeout,
      maxFileBytes: collect.maxFileSize,
      maxLogBytes: collect.maxLogSize,
      gatherBootstrap: collect.gatherBootstrap,
      mustGather: collect.mustGather,
    },
    watch: {
      files: watch.files,
      earlyStop: watch.earlyStop,
      patienceSeconds: watch.patience,
      stalledAfterSeconds: watch.stalledAfter,
    },
    checks: [],
    checkTimeoutSeconds: written.checkTimeout,
    signatures: [],
    notify: { on: written.notify.on },
    retention: { runs: retention.runs, ageSeconds: retention.age, bytes: retention.size },
    settings: {},
    secrets: [],
  };
}
