import { setMaxListeners } from "node:events";
import type { Check, CheckResult, CheckTrigger, DeferredCheck, Probe, Verdict } from "../model/check.ts";
import { messageOf } from "../model/errors.ts";
import type { Lab } from "../model/lab.ts";
import { withDeadline } from "../process/timers.ts";

interface CheckRequest {
  lab: Lab;
  checks: Check[];
  trigger: CheckTrigger;
  /** The ids given to `--skip-check`. */
  skip: string[];
  signal?: AbortSignal;
}

interface CheckReport {
  results: CheckResult[];
  deferred: DeferredCheck[];
}

interface Answer extends Verdict {
  id: string;
  guards?: string;
}

/** Runs every probe of every check at once, each under a timeout. A probe that cannot finish is `skip`. */
export async function runChecks(request: CheckRequest): Promise<CheckReport> {
  if (request.signal) setMaxListeners(0, request.signal);
  const answers = (await Promise.all(request.checks.map((check) => runCheck(check, request)))).flat();
  return {
    results: answers.map(({ id, status, message, fix, host, file, line, output }) => ({
      id,
      status,
      message,
      fix,
      host,
      file,
      line,
      output,
    })),
    deferred: answers.flatMap(({ id, later, guards }) => (later && guards ? [{ id, stepId: guards }] : [])),
  };
}

async function runCheck(check: Check, request: CheckRequest): Promise<Answer[]> {
  const { lab, trigger, skip } = request;
  const skipped = (message: string): Answer[] => [{ id: check.id, status: "skip", message }];
  let probes: Probe[];
  try {
    probes = (await check.probes(lab, trigger)).filter((probe) => isDue(probe, trigger));
  } catch (error) {
    return skipped(`Could not run: ${messageOf(error)}`);
  }
  if (probes.length === 0) return [];
  if (skip.includes(check.id)) return skipped("Left out by --skip-check.");
  if (lab.offline && check.stage !== "input") return skipped("Needs the network, and --offline contacts nothing.");
  const answers = probes.map(async (probe) => {
    const verdicts = [await runProbe(probe, request)].flat();
    return verdicts.map((verdict) => ({
      ...verdict,
      id: check.id,
      host: verdict.host ?? probe.host,
      guards: probe.guards,
    }));
  });
  return (await Promise.all(answers)).flat();
}

function isDue(probe: Probe, trigger: CheckTrigger): boolean {
  if (trigger.type === "before-step") return probe.guards === trigger.stepId;
  return trigger.type !== "check-step" || !probe.host || trigger.hosts.some(({ name }) => name === probe.host);
}

async function runProbe(probe: Probe, { lab, signal }: CheckRequest): Promise<Verdict | Verdict[]> {
  try {
    return await withDeadline(probe.timeoutSeconds ?? lab.plan.checkTimeoutSeconds, (own) => probe.run(own), signal);
  } catch (error) {
    return { status: "skip", message: `Could not run: ${messageOf(error)}` };
  }
}
