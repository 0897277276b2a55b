import { appendFileSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { readTail, sizeOf } from "../files/follow-file.ts";
import { argumentList, flag, hostSelector } from "../formats/schema-parts.ts";
import { fileNameOf, printable, quoteCommand } from "../formats/text.ts";
import type { Finding } from "../model/diagnosis.ts";
import { type Host, type HostSelector, type Step, selectHosts } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import type { StepContext, StepKind, StepOutcome } from "../model/step.ts";
import { isRefusal } from "../ssh/failures.ts";

const POLL_MS = 500;
const TAIL_BYTES = 16 * 1024;
const TITLE_CHARACTERS = 60;

interface CommandConfig {
  command: string[];
  hosts?: HostSelector;
  become: boolean;
}

export const commandStep: StepKind<CommandConfig> = {
  key: "command",
  summary: "Runs a program without a shell, on this machine or over SSH.",
  takesArguments: true,
  schema: z
    .strictObject({
      command: argumentList.describe("The program and its arguments."),
      hosts: hostSelector.optional().describe("Run it on these hosts in parallel, not on this machine."),
      become: flag.default(false).describe("Run it as root on the hosts."),
    })
    .refine(({ become, hosts }) => hosts || !become, {
      path: ["become"],
      message: "works only with `hosts`. On this machine, start the command with sudo -n",
    }),
  title({ command: [program = "", ...args] }) {
    // Cut between arguments, as half a secret would not be recognised.
    let title = quoteCommand([basename(program)]);
    for (const arg of args) {
      const longer = `${title} ${quoteCommand([arg])}`;
      if (longer.length > TITLE_CHARACTERS) return `${title} ...`;
      title = longer;
    }
    return title;
  },
  hosts: ({ hosts }) => hosts,
  traits: ({ become }) => ({ runsUsersProgram: true, needsRoot: become }),
  tools: ({ config }) => (config.hosts ? [] : config.command.slice(0, 1)),
  async preview({ config }, { plan }) {
    const names = config.hosts && selectHosts(plan.hosts, config.hosts).map(({ name }) => name);
    const where = names ? `on ${names.join(", ") || "no host"}${config.become ? " as root" : ""}` : "on this machine";
    return [`${where}: ${quoteCommand(config.command)}`];
  },
  run: (step, context) => (step.config.hosts ? runOnHosts(step, step.config.hosts, context) : runHere(step, context)),
  // A remote command outlives its connection.
  canRepeat: ({ hosts }, { timedOut }) => !(timedOut && hosts),
};

async function runHere({ config }: Step<CommandConfig>, context: StepContext): Promise<StepOutcome> {
  const [program = "", ...args] = config.command;
  const [stdout, stderr] = [join(context.stepDir, "stdout.log"), join(context.stepDir, "stderr.log")];
  const sizes = new Map([stdout, stderr].map((log) => [log, 0]));
  // Only the end of the output is read, so that a flood of it costs nothing.
  const timer = setInterval(() => {
    for (const [log, size] of sizes) {
      if (sizeOf(log) === size) continue;
      sizes.set(log, sizeOf(log));
      context.report({ detail: lastLineOfFile(log) });
    }
  }, POLL_MS);
  try {
    const exitCode = await context.runTool({ command: [context.lab.findTool(program) ?? program, ...args] });
    if (exitCode === 0) return { passed: true, exitCode };
    return { passed: false, exitCode, message: lastLineOfFile(stderr) ?? lastLineOfFile(stdout) };
  } finally {
    clearInterval(timer);
  }
}

interface HostResult {
  host: string;
  exitCode?: number;
  message?: string;
  finding?: Finding;
}

async function runOnHosts(
  step: Step<CommandConfig>,
  selector: HostSelector,
  context: StepContext,
): Promise<StepOutcome> {
  const failedBefore = context.repeats?.failedHosts;
  const chosen = selectHosts(context.lab.plan.hosts, selector);
  const hosts = failedBefore?.length ? chosen.filter(({ name }) => failedBefore.includes(name)) : chosen;
  if (hosts.length === 0) {
    const summary = `No host of the plan is ${selector.join(" or ")}.`;
    const fix = "Give the hosts their `role` in the plan, or name them in the step.";
    return {
      passed: false,
      finding: { id: "no-hosts-chosen", category: "config", summary, fix, action: "stop", evidence: [] },
    };
  }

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
      context.log(`${host.name}: ${result.finding?.summary ?? `exit ${result.exitCode}`}`);
      if (result.exitCode !== 0) failures.push(result);
      awaiting.delete(host.name);
      report();
    }),
  );
  const [first] = failures;
  if (!first) return { passed: true, exitCode: 0 };
  const { host, exitCode, message, finding } = first;
  return {
    passed: false,
    exitCode,
    finding,
    message: `${host}: ${message}`,
    failedHosts: failures.map((one) => one.host),
  };
}

async function runOnHost(
  step: Step<CommandConfig>,
  host: Host,
  context: StepContext,
  onNews: () => void,
): Promise<HostResult> {
  const dir = join(context.stepDir, "hosts", fileNameOf(host.name));
  mkdirSync(dir, { recursive: true });
  const log = join(dir, "output.log");
  const save = (chunk: Buffer): void => {
    appendFileSync(log, chunk);
    onNews();
  };
  const attemptVariables = Object.entries(context.lab.env).filter(([name]) =>
    /^RERACK_(ATTEMPT|SERVE_URL)$/.test(name),
  );
  try {
    const { exitCode } = await context.lab.ssh.exec(host, step.config.command, {
      become: step.config.become,
      env: { ...Object.fromEntries(attemptVariables), ...step.env },
      signal: context.signal,
      onStdout: save,
      onStderr: save,
    });
    return { host: host.name, exitCode, message: lastLineOfFile(log) ?? `exit ${exitCode}` };
  } catch (error) {
    if (!(error instanceof SshError)) throw error;
    return { host: host.name, message: error.message, finding: context.signal.aborted ? undefined : findingOf(error) };
  }
}

function findingOf(error: SshError): Finding {
  const { failure, message, fix } = error;
  const action = isRefusal(error) ? "stop" : "repeat";
  return { id: `ssh-${failure}`, category: "ssh", summary: message, fix, action, evidence: [] };
}

function lastLineOfFile(log: string): string | undefined {
  const tail = readTail(log, TAIL_BYTES);
  const lines = tail
    .toString("utf8")
    .trimEnd()
    .split(/[\r\n]/);
  // The start of a line that fills the whole tail is cut off, and could be the rest of a secret.
  if (tail.length === TAIL_BYTES && lines.length === 1) return undefined;
  return printable(lines.at(-1) ?? "").trim() || undefined;
}
