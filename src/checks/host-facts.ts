import type { CheckTrigger, Probe, Verdict } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { DeadlineError, withDeadline } from "../process/timers.ts";
import { skip } from "./verdicts.ts";

/** Each needs no root, and may print nothing. */
const QUESTIONS = {
  clock: "date -u +%s",
  architecture: "uname -m",
  cores: "getconf _NPROCESSORS_CONF || nproc --all",
  memory: "grep ^MemTotal: /proc/meminfo",
  disks: "lsblk -bdn -o SIZE,TYPE",
  addresses: "ip -o addr show",
  routes: "ip -4 route show default; ip -6 route show default | sed 's/^/6 /'",
  nodeIpHint: "cat /etc/default/nodeip-configuration",
};
const HEADING = "rerack-fact ";
const SCRIPT = [
  "PATH=$PATH:/usr/sbin:/sbin; export LC_ALL=C; exec 2>/dev/null",
  ...Object.entries(QUESTIONS).map(([name, command]) => `echo; echo ${HEADING}${name}; ${command}`),
  "exit 0",
].join("\n");
/** The runner's limit must come after the gathering's own, which can say more than "no answer". */
const GRACE_SECONDS = 1;

export interface HostFacts {
  /** What each question printed. */
  answers: Record<keyof typeof QUESTIONS, string>;
  /** By this machine's clock, in milliseconds. The host read its own in between. */
  askedAt: number;
  answeredAt: number;
}

/** One SSH command a host, however many checks ask. */
function hostFacts(lab: Lab, host: Host): Promise<HostFacts | SshError> {
  return lab.once(`host-facts ${host.name}`, async () => {
    const askedAt = Date.now();
    try {
      const { stdout } = await withDeadline(lab.plan.checkTimeoutSeconds, (signal) =>
        lab.ssh.exec(host, ["sh", "-c", SCRIPT], { signal }),
      );
      if (stdout.includes(HEADING)) return { answers: parseAnswers(stdout), askedAt, answeredAt: Date.now() };
      return new SshError("login", "the login works, but runs no commands", "Log in as a user who has a shell.");
    } catch (error) {
      if (error instanceof SshError) return error;
      if (!(error instanceof DeadlineError)) throw error;
      return new SshError("timeout", error.message, "Check that the host is on, and its address and SSH port.");
    }
  });
}

export function parseAnswers(stdout: string): HostFacts["answers"] {
  const sections = stdout.split(`\n${HEADING}`);
  const answerTo = (name: string): string =>
    (sections.find((section) => section.startsWith(`${name}\n`)) ?? "").slice(name.length).trim();
  return Object.fromEntries(Object.keys(QUESTIONS).map((name) => [name, answerTo(name)])) as HostFacts["answers"];
}

/** The hosts that a trigger is about. */
export function hostsAt(trigger: CheckTrigger, usual: Host[]): Host[] {
  return trigger.type === "check-step" ? trigger.hosts : usual;
}

/** A probe that judges one host's facts. Without them it is skipped, unless `judgeFailure` knows better. */
export function factsProbe(
  lab: Lab,
  host: Host,
  judge: (facts: HostFacts, signal: AbortSignal) => Verdict | Verdict[] | Promise<Verdict | Verdict[]>,
  judgeFailure: (error: SshError) => Verdict = ({ message }) => skip(`Cannot ask the host: ${message}`),
): Probe {
  return {
    host: host.name,
    timeoutSeconds: lab.plan.checkTimeoutSeconds + GRACE_SECONDS,
    async run(signal) {
      const facts = await hostFacts(lab, host);
      return facts instanceof SshError ? judgeFailure(facts) : judge(facts, signal);
    },
  };
}
