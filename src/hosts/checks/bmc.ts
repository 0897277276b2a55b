import { fail, pass, skip, softened, warn } from "../../checks/verdicts.ts";
import { formatDuration } from "../../formats/units.ts";
import type { Check, CheckStage, Probe, Verdict } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host, Plan } from "../../model/plan.ts";
import { readingPatience, withBmc } from "../bmc/connect.ts";
import type { Account, BootDevice, Controller, PowerState } from "../bmc/controller.ts";
import { caught, HardwareError } from "../failure.ts";
import { IDENTIFY_LOCAL_SECONDS, spareByAddress, spareByUuid } from "../spare-this-machine.ts";
import { attempt, BMC_STEPS, failureVerdict, hostsOf, names, runsInstaller, usesOf } from "./uses.ts";

const LARGEST_SKEW_SECONDS = 300;
/** Reading a BMC takes a dozen requests, each of which has the plan's check timeout. */
const TIMEOUT_FACTOR = 8;

interface BmcFacts {
  description: string;
  account?: Account;
  skewSeconds?: number;
  media?: string[];
  power: PowerState;
  thisMachine?: HardwareError;
  /** For each boot that the plan may ask of it, why the BMC cannot do it. */
  unbootable: Map<BootNeed, HardwareError>;
}

interface BootNeed {
  from: BootDevice | "iso";
  /** A wipe boots only a host that does not answer. */
  isCertain: boolean;
}

export const bmcChecks: Check[] = [
  {
    id: "bmc-login",
    summary: "Each BMC answers, and accepts an account that may power and boot the host",
    stage: "lab",
    probes: (lab) => probesOf(lab, (host, facts) => judgeLogin(host, facts, lab)),
  },
  {
    id: "bmc-boot",
    summary: "Each BMC has the virtual CD, boot device and power control that the plan's boots need",
    stage: "lab",
    probes: (lab) => probesOf(lab, judgeBoots).filter(({ host }) => bootNeedsOf(host, lab.plan).length > 0),
  },
  factCheck("bmc-clock", "Each BMC's clock agrees with this machine's", "lab", judgeClock),
  factCheck("bmc-media", "No old image is still mounted", "leftover", judgeMedia),
  factCheck("bmc-power", "No host is still on before an install", "leftover", judgePower),
  {
    id: "this-machine",
    summary: "No step wipes, powers or boots the machine that rerack runs on",
    stage: "lab",
    probes: (lab) =>
      hostsOf(usesOf(lab.plan, "wipe", "power", "boot")).map((host) => ({
        host: host.name,
        timeoutSeconds: IDENTIFY_LOCAL_SECONDS + lab.plan.checkTimeoutSeconds * TIMEOUT_FACTOR,
        run: (signal) =>
          attempt(host.place, async () => {
            await spareByAddress(host, lab);
            const facts = await factsOf(host, lab, signal);
            if (!(facts instanceof HardwareError) && facts.thisMachine) throw facts.thisMachine;
            return pass("Nothing shows it to be this machine.");
          }),
      })),
  },
];

function factCheck(
  id: string,
  summary: string,
  stage: CheckStage,
  judge: (facts: BmcFacts, lab: Lab) => Verdict,
): Check {
  const probes = (lab: Lab): Probe[] =>
    probesOf(lab, (_, facts) =>
      facts instanceof HardwareError ? skip(`Could not run: ${facts.message}.`) : judge(facts, lab),
    );
  return { id, summary, stage, probes };
}

function probesOf(lab: Lab, judge: (host: Host, facts: BmcFacts | HardwareError) => Verdict): Probe[] {
  return lab.knownHosts
    .filter(({ bmc }) => bmc?.address)
    .map((host) => ({
      host: host.name,
      timeoutSeconds: lab.plan.checkTimeoutSeconds * TIMEOUT_FACTOR,
      run: async (signal) => judge(host, await factsOf(host, lab, signal)),
    }));
}

/** One login serves all the checks. */
function factsOf(host: Host, lab: Lab, signal: AbortSignal): Promise<BmcFacts | HardwareError> {
  return lab.once(`hardware:bmc:${host.name}`, () =>
    withBmc(host, lab, readingPatience(lab, signal), (controller) =>
      gather(controller, bootNeedsOf(host.name, lab.plan)),
    ).catch(caught),
  );
}

function bootNeedsOf(hostName: string | undefined, plan: Plan): BootNeed[] {
  const needs = usesOf(plan, "boot", "wipe")
    .filter(
      ({ hosts, iso, liveIso, device }) => (iso ?? liveIso ?? device) && hosts.some(({ name }) => name === hostName),
    )
    .map(({ device, liveIso }): BootNeed => ({ from: device ?? "iso", isCertain: liveIso === undefined }));
  const sources = new Set(needs.map(({ from }) => from));
  return [...sources].map((from) => ({ from, isCertain: needs.some((need) => need.from === from && need.isCertain) }));
}

async function gather(controller: Controller, needs: BootNeed[]): Promise<BmcFacts> {
  // A fault in one of these says nothing of the login.
  const optional = <Fact>(reading: Promise<Fact>): Promise<Fact | undefined> =>
    reading.catch((error: unknown) => void caught(error));
  const clock = await optional(controller.clock());
  const unbootable = new Map<BootNeed, HardwareError>();
  for (const need of needs) {
    const error = await controller.requireBoot(need.from).catch(caught);
    if (error) unbootable.set(need, error);
  }
  return {
    unbootable,
    description: controller.description,
    skewSeconds: clock && (clock.getTime() - Date.now()) / 1000,
    power: await controller.power(),
    media: await optional(controller.media()),
    account: await optional(controller.account()),
    thisMachine: await spareByUuid(controller).then(
      () => undefined,
      (error: unknown) => (caught(error).id === "host-is-this-machine" ? caught(error) : undefined),
    ),
  };
}

/** Where no step needs the BMC, it serves only for evidence, or is the installer's to reach from elsewhere. */
function judgeLogin(host: Host, facts: BmcFacts | HardwareError, { plan }: Lab): Verdict {
  const isNeeded = names(usesOf(plan, ...BMC_STEPS), host);
  if (facts instanceof HardwareError) {
    const verdict = failureVerdict(facts, host.place);
    const isOwnPassword = facts.id === "bmc-login-refused" && plan.hosts.some(({ name }) => name === host.name);
    return isNeeded || isOwnPassword ? verdict : softened(verdict);
  }
  const { account, description } = facts;
  if (!account) return pass(`Logged in (${description}). The BMC does not show the account's role.`);
  if (account.canOperate) return pass(`Logged in as ${account.role} (${description}).`);
  const message = `The account's role is ${account.role}, which may not power or boot the host.`;
  return (isNeeded ? fail : warn)(message, "Use an administrator's account.", host.place);
}

function judgeBoots(host: Host, facts: BmcFacts | HardwareError): Verdict {
  if (facts instanceof HardwareError) return skip(`Could not run: ${facts.message}.`);
  const verdicts = [...facts.unbootable].map(([{ isCertain }, error]) => {
    const verdict = failureVerdict(error, host.place);
    return isCertain && error.needsPerson ? verdict : softened(verdict);
  });
  return (
    verdicts.find(({ status }) => status === "fail") ??
    verdicts[0] ??
    pass("The BMC can boot the host as the plan asks.")
  );
}

function judgeClock({ skewSeconds }: BmcFacts): Verdict {
  if (skewSeconds === undefined) return skip("The BMC does not show its clock.");
  if (Math.abs(skewSeconds) <= LARGEST_SKEW_SECONDS) return pass("The BMC's clock agrees with this machine's.");
  const message = `The BMC's clock is ${formatDuration(Math.abs(skewSeconds))} ${skewSeconds < 0 ? "behind" : "ahead"}.`;
  return warn(
    message,
    "Set it to UTC, or turn on NTP in the BMC. A host that takes its time may reject new certificates.",
  );
}

function judgeMedia({ media }: BmcFacts): Verdict {
  if (!media) return skip("The BMC shows no virtual media.");
  if (media.length === 0) return pass("No image is mounted.");
  return warn(
    `${media.join(", ")} is still mounted.`,
    "Add an `eject` step to the cleanup. A `boot` step ejects it too.",
  );
}

function judgePower({ power }: BmcFacts, { plan }: Lab): Verdict {
  if (power === "off") return pass("The host is off.");
  // Playbooks and commands need their hosts on.
  if (!runsInstaller(plan) && usesOf(plan, "boot").length === 0)
    return pass("The host is on, and the plan boots none.");
  const fix = "Add `power: { hosts: all, state: off }` to the cleanup.";
  return warn("The host is still on, and an old cluster on it may hold the VIPs.", fix);
}
