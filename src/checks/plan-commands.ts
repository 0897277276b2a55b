import { lastLine } from "../formats/last-line.ts";
import { quoteCommand } from "../formats/text.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import { type CommandCheck, type Host, selectHosts } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { runProgram } from "../process/run-program.ts";

const QUOTED_CHARACTERS = 300;

/** One of the plan's own `checks`. */
export function planCheck(check: CommandCheck): Check {
  const { id, command, hosts, timeoutSeconds } = check;
  return {
    id,
    summary: quoteCommand(command),
    stage: hosts ? "host" : "lab",
    probes(lab, trigger): Probe[] {
      if (!hosts) return [{ timeoutSeconds, run: (signal) => runHere(check, lab, signal) }];
      return selectHosts(lab.plan.hosts, hosts).map((host) => ({
        host: host.name,
        timeoutSeconds,
        run: (signal) => runOnHost(check, host, lab, trigger, signal),
      }));
    },
  };
}

async function runHere(check: CommandCheck, lab: Lab, signal: AbortSignal): Promise<Verdict> {
  const [program = "", ...args] = check.command;
  return judge(
    check,
    lab,
    await runProgram([lab.findTool(program) ?? program, ...args], { cwd: lab.plan.dir, env: lab.env, signal }),
  );
}

async function runOnHost(
  check: CommandCheck,
  host: Host,
  lab: Lab,
  trigger: CheckTrigger,
  signal: AbortSignal,
): Promise<Verdict> {
  try {
    return judge(check, lab, await lab.ssh.exec(host, check.command, { become: check.become, signal }));
  } catch (error) {
    if (!(error instanceof SshError)) throw error;
    return { status: trigger.type === "check-step" ? check.severity : "skip", message: error.message, fix: error.fix };
  }
}

function judge(
  check: CommandCheck,
  { secrets }: Lab,
  result: { exitCode: number | undefined; stdout: string; stderr: string },
): Verdict {
  const command = quoteCommand(check.command);
  if (result.exitCode === 0) return { status: "pass", message: `${command} exits 0.` };
  // Redaction comes first: a secret that is cut in two would not be recognised.
  const line = lastLine(secrets.redact(result.stderr.trim() || result.stdout));
  const said = line && `: ${line.slice(0, QUOTED_CHARACTERS)}`;
  return {
    status: check.severity,
    message: `${command} ${result.exitCode === undefined ? "failed" : `exits ${result.exitCode}`}${said}`,
    fix: check.fix ?? "Run the command by hand, and mend what it reports.",
    ...check.place,
  };
}
