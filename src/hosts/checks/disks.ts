import { pass, skip } from "../../checks/verdicts.ts";
import { countOf } from "../../formats/text.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import { isRecoverStep, phaseOf } from "../../model/step-id.ts";
import { caught, HardwareError } from "../failure.ts";
import { INSPECT_SECONDS, isObstacle, type Obstacle } from "../wipe/host-script.ts";
import { type Inspection, inspect } from "../wipe/inspect.ts";
import type { Inventory } from "../wipe/inventory.ts";
import { judgeBootLabels, judgeSignatures, wipeResults } from "../wipe/leftovers.ts";
import { judgeFound } from "../wipe/prepare.ts";
import { attempt, names, runsInstaller, runsProgram, stepsBefore, type Use, usesOf } from "./uses.ts";

const timeoutSeconds = INSPECT_SECONDS + 10;

export const diskChecks: Check[] = [
  {
    id: "wipe-disks",
    summary: "Each host to wipe answers or can be booted, and its listed disks exist and may be wiped",
    stage: "host",
    probes: (lab, trigger) =>
      usesOf(lab.plan, "wipe")
        .filter(({ step }) => trigger.type === "start" && !isRecoverStep(step.id))
        .flatMap((use) => use.hosts.map((host) => ({ host, use })))
        .filter(({ host }) => host.disks.length > 0)
        .map(({ host, use }) => ({
          host: host.name,
          timeoutSeconds,
          run: (signal) => attempt(host.place, () => judgeWipe(host, use, lab, signal)),
        })),
  },
  {
    id: "disk-signatures",
    summary: "The listed disks hold no old partition table, filesystem, LVM, mdraid or Ceph signature",
    stage: "leftover",
    probes: (lab, trigger) => leftoverProbes(lab, trigger, ({ disks }) => disks.length > 0, judgeSignatures),
  },
  {
    id: "disk-boot-label",
    summary: "No second disk holds a filesystem labelled boot",
    stage: "leftover",
    probes(lab, trigger) {
      const installs = runsInstaller(lab.plan);
      const applies = (host: Host): boolean => host.disks.length > 0 || (installs && host.role !== undefined);
      return leftoverProbes(lab, trigger, applies, (inventory) => judgeBootLabels(inventory, installs));
    },
  },
];

function inspectOnce(host: Host, lab: Lab, signal: AbortSignal): Promise<Inspection | Obstacle> {
  return lab.once(`hardware:disks:${host.name}`, () => inspect(host, lab, signal));
}

async function judgeWipe(host: Host, { step, liveIso }: Use, lab: Lab, signal: AbortSignal): Promise<Verdict> {
  const earlier = stepsBefore(lab.plan, step).filter(({ id }) => phaseOf(id) !== "prepare");
  const onHost = (...kinds: string[]): boolean =>
    names(
      usesOf(lab.plan, ...kinds).filter((use) => earlier.includes(use.step)),
      host,
    );
  if (onHost("boot")) return skip("An earlier step boots the host, so the wipe will judge its disks itself.");
  const found = await inspectOnce(host, lab, signal);
  if (
    found instanceof SshError &&
    (onHost("power", "wait-for-ssh") || earlier.some(runsProgram) || step.reinstalls.length > 0)
  )
    return skip(`An earlier step may bring the host up (${found.message}).`);
  judgeFound(host, found, liveIso !== undefined);
  if (isObstacle(found)) return skip(`The host will be booted from the live ISO first (${found.message}).`);
  return pass(`${countOf(found.listed.length, "listed disk")} can be wiped.`);
}

function leftoverProbes(
  lab: Lab,
  trigger: CheckTrigger,
  applies: (host: Host) => boolean,
  judge: (inventory: Inventory) => Verdict | Verdict[],
): Probe[] {
  const wipedLater = usesOf(lab.plan, "wipe").filter(({ step }) => lab.plan.steps.includes(step));
  return lab.plan.hosts
    .filter((host) => applies(host) && !host.local && !names(wipedLater, host))
    .map((host) => ({
      host: host.name,
      timeoutSeconds,
      async run(signal) {
        const wiped = trigger.type === "after-cleanup" ? (await wipeResults(lab)).get(host.name) : undefined;
        const found = wiped ?? (await inspectOnce(host, lab, signal).catch(caught));
        if (found instanceof SshError || found instanceof HardwareError) return skip(`Could not run: ${found.message}`);
        return judge(found);
      },
    }));
}
