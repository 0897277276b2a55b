import { basename, join } from "node:path";
import * as z from "zod";
import { sizeOf } from "../../files/follow-file.ts";
import { argumentList, flag, hostSelector } from "../../formats/schema-parts.ts";
import { quoteCommand } from "../../formats/text.ts";
import { type HostSelector, type Step, selectHosts } from "../../model/plan.ts";
import type { StepContext, StepKind, StepOutcome } from "../../model/step.ts";
import { callFor, runForEach } from "./for-each.ts";
import { lastLineOfFile } from "./last-line.ts";
import { commandsOnHosts, runOnHosts } from "./on-hosts.ts";

const POLL_MS = 500;
const TITLE_CHARACTERS = 60;

interface CommandConfig {
  command: string[];
  hosts?: HostSelector;
  forEach?: HostSelector;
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
      forEach: hostSelector
        .optional()
        .describe("Run it on this machine once for each of these hosts, in parallel, with `${RERACK_HOST}`."),
      become: flag.default(false).describe("Run it as root on the hosts."),
    })
    .refine(({ become, hosts }) => hosts || !become, {
      path: ["become"],
      message: "works only with `hosts`. On this machine, start the command with sudo -n",
    })
    .refine(({ forEach, hosts }) => !(forEach && hosts), {
      path: ["forEach"],
      message: "runs on this machine, and `hosts` on the hosts. Keep one of the two",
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
  hosts: ({ hosts, forEach }) => hosts ?? forEach,
  traits: ({ become }) => ({ runsUsersProgram: true, needsRoot: become }),
  tools: ({ config }) =>
    config.hosts ? [] : config.command.slice(0, 1).filter((program) => !program.includes("${RERACK_HOST")),
  async preview(step, { plan }) {
    const { config } = step;
    if (config.forEach)
      return selectHosts(plan.hosts, config.forEach).map(
        (host) => `on this machine: ${quoteCommand(callFor(host, step).command)}`,
      );
    const names = config.hosts && selectHosts(plan.hosts, config.hosts).map(({ name }) => name);
    const where = names ? `on ${names.join(", ") || "no host"}${config.become ? " as root" : ""}` : "on this machine";
    return [`${where}: ${quoteCommand(config.command)}`];
  },
  run(step, context) {
    const { hosts, forEach } = step.config;
    if (hosts) return runOnHosts(step, hosts, context);
    return forEach ? runForEach(step, forEach, context) : runHere(step, context);
  },
  workOnHosts: commandsOnHosts,
  canRepeat: () => true,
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
