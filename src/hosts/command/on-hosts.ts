import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileNameOf } from "../../formats/text.ts";
import type { Finding } from "../../model/diagnosis.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host, HostSelector, Step } from "../../model/plan.ts";
import type { SshError } from "../../model/ssh.ts";
import { ON_HOSTS_FILE, type StepContext, type StepOutcome, type WorkOnHosts } from "../../model/step.ts";
import { isRefusal } from "../../ssh/failures.ts";
import { hostsFor } from "../each-host.ts";
import { lastLineOfFile } from "./last-line.ts";
import { runJob, tendJob } from "./remote-job.ts";

interface RemoteCommand {
  command: string[];
  become: boolean;
}

interface HostResult {
  host: string;
  exitCode?: number;
  message?: string;
  finding?: Finding;
  mayStillRun: boolean;
}

export async function runOnHosts(
  step: Step<RemoteCommand>,
  selector: HostSelector,
  context: StepContext,
): Promise<StepOutcome> {
  const hosts = hostsFor(selector, context);
  if (hosts.length === 0) return noHostsChosen(selector);

  writeFileSync(join(context.stepDir, ON_HOSTS_FILE), "");
  const awaiting = new Set(hosts.map(({ name }) => name));
  const failures: HostResult[] = [];
  const report = (): void => {
    const counts = { total: hosts.length, ok: hosts.length - awaiting.size - failures.length, failed: failures.length };
    context.report({ awaiting: [...awaiting], hosts: counts });
  };
  report();
  await Promise.all(
    hosts.map(async (host) => {
      const result = await runOnHost(step, host, context, report);
      context.log(`${host.name}: ${result.exitCode === undefined ? result.message : `exit ${result.exitCode}`}`);
      if (result.exitCode !== 0) failures.push(result);
      awaiting.delete(host.name);
      report();
    }),
  );
  const first = failures.find(({ mayStillRun }) => mayStillRun) ?? failures[0];
  if (!first) return { passed: true, exitCode: 0 };
  const { host, exitCode, message, finding, mayStillRun } = first;
  return {
    passed: false,
    exitCode,
    finding,
    mayStillRun: mayStillRun || undefined,
    message: `${host}: ${message}`,
    failedHosts: failures.map((one) => one.host),
  };
}

export function commandsOnHosts({ config: { become } }: Step<RemoteCommand>, lab: Lab, stepDir: string): WorkOnHosts {
  const tend = (action: "ask" | "end"): Promise<(boolean | SshError)[]> =>
    Promise.all(lab.plan.hosts.map((host) => tendJob(action, host, { log: logOf(stepDir, host), become }, lab)));
  let seenAt = performance.now();
  return {
    async isRunning() {
      const answers = await tend("ask");
      if (answers.includes(true)) seenAt = performance.now();
      return answers.some(Boolean) && performance.now() - seenAt <= lab.plan.watch.patienceSeconds * 1000;
    },
    end: async () => void (await tend("end")),
  };
}

function logOf(stepDir: string, { name }: Host): string {
  return join(stepDir, "hosts", fileNameOf(name), "output.log");
}

async function runOnHost(
  step: Step<RemoteCommand>,
  host: Host,
  context: StepContext,
  onNews: () => void,
): Promise<HostResult> {
  const log = logOf(context.stepDir, host);
  mkdirSync(dirname(log), { recursive: true });
  const attemptVariables = Object.entries(context.lab.env).filter(([name]) =>
    /^RERACK_(ATTEMPT|SERVE_URL)$/.test(name),
  );
  const env = { ...Object.fromEntries(attemptVariables), ...step.env };
  const { mayStillRun, ...end } = await runJob(host, { ...step.config, env, log, onOutput: onNews }, context);
  if ("exitCode" in end)
    return { host: host.name, mayStillRun, ...end, message: lastLineOfFile(log) ?? `exit ${end.exitCode}` };
  if (end.problem === "ended") return { host: host.name, mayStillRun, message: "the command was ended" };
  const finding = findingOf(host, end.problem, mayStillRun);
  return { host: host.name, mayStillRun, message: finding.summary, finding };
}

function findingOf({ name }: Host, problem: SshError | "gone", mayStillRun: boolean): Finding {
  const base = { id: "ssh-lost", category: "ssh" as const, evidence: [] };
  if (problem === "gone") {
    const summary = `the command on ${name} ended without an exit code, as in a reboot`;
    return {
      ...base,
      summary,
      fix: "Check why the host rebooted. To restart a host, use a `reboot` step.",
      action: "repeat",
    };
  }
  if (mayStillRun) {
    const summary = `${name} was lost while the command ran, and may still be running it (${problem.message})`;
    return {
      ...base,
      summary,
      fix: "See on the host that it has ended, then go on with `rerack resume --from`.",
      action: "stop",
    };
  }
  const { failure, message, fix } = problem;
  return { ...base, id: `ssh-${failure}`, summary: message, fix, action: isRefusal(problem) ? "stop" : "repeat" };
}

export function noHostsChosen(selector: HostSelector): StepOutcome {
  const summary = `No host of the plan is ${selector.join(" or ")}.`;
  const fix = "Give the hosts their `role` in the plan, or name them in the step.";
  return {
    passed: false,
    finding: { id: "no-hosts-chosen", category: "config", summary, fix, action: "stop", evidence: [] },
  };
}
