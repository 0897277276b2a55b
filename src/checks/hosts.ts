import { lastLine } from "../formats/last-line.ts";
import { printable } from "../formats/text.ts";
import { formatDuration } from "../formats/units.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../model/check.ts";
import type { Lab } from "../model/lab.ts";
import { allSteps, type Host, type Plan, type Step, selectHosts } from "../model/plan.ts";
import { isRefusal } from "../ssh/failures.ts";
import { factsProbe, type HostFacts, hostsAt } from "./host-facts.ts";
import { fail, pass, skip, softened, warn } from "./verdicts.ts";

/** Half of the four minutes that two hosts of a cluster may be apart. */
const SKEW_WARNING_SECONDS = 120;
/** Beyond these, certificates that are made on this machine are not yet, or no longer, taken. */
const MAX_BEHIND_SECONDS = 20 * 60;
const MAX_AHEAD_SECONDS = 60 * 60;

export const hostChecks: Check[] = [
  hostCheck("host-login", "Each host that answers on SSH accepts the login", (lab, host, trigger) =>
    factsProbe(
      lab,
      host,
      () => pass("The login works."),
      (error) =>
        isRefusal(error) || trigger.type === "check-step"
          ? fail(error.message, error.fix)
          : skip(`No OS answers yet: ${error.message}`),
    ),
  ),
  hostCheck("host-sudo", "The SSH user can become root", (lab, host) =>
    factsProbe(lab, host, async (_, signal) => {
      const { exitCode, stdout, stderr } = await lab.ssh.exec(host, ["id", "-u"], { become: true, signal });
      if (exitCode === 0 && lastLine(stdout) === "0") return pass("The user can become root.");
      const message = `The user cannot become root: ${printable(stderr).trim() || `sudo exits ${exitCode}`}`;
      const fix = "Allow the user sudo without a password, or log in as root.";
      return needsRoot(lab.plan, host) ? fail(message, fix) : warn(`${message}. Some logs cannot be captured.`, fix);
    }),
  ),
  hostCheck("host-clock", "Each host's clock agrees with this machine's", (lab, host) =>
    factsProbe(lab, host, judgeClock),
  ),
];

function hostCheck(
  id: string,
  summary: string,
  probeOf: (lab: Lab, host: Host, trigger: CheckTrigger) => Probe,
): Check {
  const probes = (lab: Lab, trigger: CheckTrigger): Probe[] =>
    hostsAt(trigger, lab.plan.hosts)
      .filter((host) => !host.local)
      .map((host) => {
        const probe = probeOf(lab, host, trigger);
        if (!runsOldSystem(lab.plan, host, trigger) && !isAwaited(lab.plan, host, trigger)) return probe;
        return { ...probe, run: async (signal) => [await probe.run(signal)].flat().map(softened) };
      });
  return { id, summary, stage: "host", probes };
}

/** Whether the plan is yet to reinstall or power on the host, so that what answers now says little. */
export function runsOldSystem(plan: Plan, host: Host, trigger: CheckTrigger): boolean {
  if (trigger.type === "check-step") return false;
  return allSteps(plan).some(
    (step) =>
      selectHosts([host], step.reinstalls).length > 0 ||
      ((step.traits.switchesPower || step.traits.wipesDisks) && names(step, host)) ||
      (host.role !== undefined && step.traits.bootsNodes),
  );
}

/** A node whose install is awaited is between systems, whoever boots it. */
function isAwaited(plan: Plan, host: Host, trigger: CheckTrigger): boolean {
  const isNode = host.role !== undefined || plan.wrapped !== undefined;
  return trigger.type !== "check-step" && isNode && allSteps(plan).some(({ traits }) => traits.awaitsNodes);
}

function needsRoot(plan: Plan, host: Host): boolean {
  return allSteps(plan).some((step) => step.traits.needsRoot && names(step, host));
}

function names({ hosts }: Step, host: Host): boolean {
  return selectHosts([host], hosts).length > 0;
}

function judgeClock({ answers, askedAt, answeredAt }: HostFacts): Verdict {
  if (!/^\d+$/.test(answers.clock)) return skip("The host did not tell its time.");
  const clock = Number(answers.clock);
  // Only what lies outside the time that the question took is skew.
  const ahead = Math.max(0, clock - answeredAt / 1000);
  const behind = Math.max(0, askedAt / 1000 - 1 - clock);
  if (ahead + behind <= SKEW_WARNING_SECONDS) return pass("The clock agrees with this machine's.");
  const judge = behind > MAX_BEHIND_SECONDS || ahead > MAX_AHEAD_SECONDS ? fail : warn;
  return judge(
    `The clock is ${formatDuration(ahead + behind)} ${ahead > 0 ? "ahead of" : "behind"} this machine's, so new certificates may look invalid.`,
    "Set the wrong one by NTP, then run `hwclock --systohc` on it: a reinstall starts from the hardware clock.",
  );
}
