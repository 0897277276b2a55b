import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeWhole } from "../../files/json-file.ts";
import { fileNameOf, quoteCommand } from "../../formats/text.ts";
import type { HOST_VARIABLES, Host, HostSelector, Step } from "../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../model/step.ts";
import { hostsFor } from "../each-host.ts";
import { lastLineOfFile } from "./last-line.ts";
import { noHostsChosen } from "./on-hosts.ts";

const POLL_MS = 500;

type HostValues = Record<(typeof HOST_VARIABLES)[number], string>;

/** The step's command and environment as one host gets them. */
export function callFor(
  host: Host,
  step: Step<{ command: string[] }>,
): { command: string[]; env: Record<string, string> } {
  const values: HostValues = {
    RERACK_HOST: host.name,
    RERACK_HOST_ADDRESS: host.address ?? host.name,
    RERACK_HOST_ROLE: host.role ?? "",
  };
  const fill = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
      Object.hasOwn(values, name) ? values[name as keyof HostValues] : whole,
    );
  const perHost = Object.entries(step.env).flatMap(([name, value]) =>
    fill(value) === value ? [] : [[name, fill(value)]],
  );
  return { command: step.config.command.map(fill), env: { ...Object.fromEntries(perHost), ...values } };
}

/** Runs a command on this machine once for each host, all at once. One shell starts them, so `resume` has one tool to pick up. */
export async function runForEach(
  step: Step<{ command: string[] }>,
  selector: HostSelector,
  context: StepContext,
): Promise<StepOutcome> {
  const hosts = hostsFor(selector, context);
  if (hosts.length === 0) return noHostsChosen(selector);
  const dirOf = ({ name }: Host): string => join(context.stepDir, "hosts", fileNameOf(name));
  const codeOf = (host: Host): number | undefined => readJson<number>(join(dirOf(host), ".exit"));
  const lines = hosts.map((host) => {
    mkdirSync(dirOf(host), { recursive: true });
    const { command, env } = callFor(host, step);
    const [program = "", ...args] = command;
    const exports = Object.entries(env).map(([name, value]) => quoteCommand(["export", `${name}=${value}`]));
    const call = [...exports, quoteCommand(["exec", context.lab.findTool(program) ?? program, ...args])].join("; ");
    const [exit, log] = [".exit", "output.log"].map((name) => quoteCommand([join(dirOf(host), name)]));
    return `{ (${call}) 2>&1; echo $? >${exit}; } | command -p cat >>${log} &`;
  });
  // A daemon may keep a host's output open, so the exit codes are waited for, and not the pipes.
  const allDone = hosts.map((host) => quoteCommand(["test", "-s", join(dirOf(host), ".exit")])).join(" && ");
  const script = join(context.stepDir, ".for-each.sh");
  writeWhole(
    script,
    `${lines.join("\n")}\nuntil ${allDone}; do command -p sleep 0.1; done\ncommand -p sleep 0.1\n`,
    0o600,
  );
  const report = (): void => {
    const awaiting = hosts.filter((host) => codeOf(host) === undefined).map(({ name }) => name);
    const failed = hosts.filter(codeOf).length;
    const counts = { total: hosts.length, ok: hosts.length - awaiting.length - failed, failed };
    context.report({ awaiting, hosts: counts }, { advanced: false });
  };
  const timer = setInterval(report, POLL_MS);
  await context.runTool({ command: ["/bin/sh", script] }).finally(() => clearInterval(timer));
  report();
  for (const host of hosts)
    context.log(`${host.name}: ${codeOf(host) === undefined ? "ended" : `exit ${codeOf(host)}`}`);
  const failed = hosts.filter((host) => codeOf(host) !== 0);
  const [first] = failed;
  if (!first) return { passed: true, exitCode: 0 };
  const said = lastLineOfFile(join(dirOf(first), "output.log")) ?? `exit ${codeOf(first)}`;
  return {
    passed: false,
    exitCode: codeOf(first),
    message: `${first.name}: ${said}`,
    failedHosts: failed.map(({ name }) => name),
  };
}
