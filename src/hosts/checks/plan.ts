import { resolve } from "node:path";
import { fail, pass, skip, softened, warn } from "../../checks/verdicts.ts";
import { hostAndPort } from "../../http/urls.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import { awaitsAttempt, type Host, type Step } from "../../model/plan.ts";
import { phaseOf } from "../../model/step-id.ts";
import { bmcOf, ipmitoolOf } from "../bmc/connect.ts";
import { trustOf } from "../bmc/trust.ts";
import { noVirtualMedia } from "../failure.ts";
import { planCertificate } from "../serve/certificate.ts";
import { isUrl } from "../serve/image.ts";
import { requireFile } from "../serve/publish.ts";
import { settingsOf } from "../settings.ts";
import { judgeListing } from "../wipe/judge.ts";
import { attempt, BMC_STEPS, hostsOf, names, stepsBefore, type Use, usesOf } from "./uses.ts";

/** What is certain to stop a hardware step, and shows without contacting anything. */
export const planChecks: Check[] = [
  {
    id: "bmc-config",
    summary: "Each host that a step powers or boots has a usable BMC entry of its own",
    stage: "input",
    probes(lab) {
      const needed = usesOf(lab.plan, ...BMC_STEPS);
      const live = usesOf(lab.plan, "wipe").filter(({ liveIso }) => liveIso);
      return hostsOf([...needed, ...live]).map((host) => ({
        host: host.name,
        async run() {
          const mounts = names(
            needed.filter(({ iso }) => iso),
            host,
          );
          const verdict = await attempt(host.place, () => judgeBmcEntry(host, lab, mounts));
          if (verdict.status === "fail") return names(needed, host) ? verdict : softened(verdict);
          // A wipe needs the live ISO only for a host that does not answer.
          return names(live, host)
            ? softened(await attempt(host.place, () => judgeBmcEntry(host, lab, true)))
            : verdict;
        },
      }));
    },
  },
  {
    id: "boot-image",
    summary: "The ISOs and the files to serve exist, or an earlier step can make them",
    stage: "input",
    probes: (lab, trigger) =>
      usesOf(lab.plan, "boot", "wipe", "serve").flatMap((use) =>
        [use.iso ?? use.liveIso ?? use.files ?? []].flat().map(
          (file): Probe => ({
            guards: use.step.id,
            run: () => attempt(use.step.place, () => judgeFile(file, use, lab, trigger)),
          }),
        ),
      ),
  },
  {
    id: "serve-certificate",
    summary: "The plan's certificate for serving over HTTPS can be used",
    stage: "input",
    probes(lab) {
      const judge = async (): Promise<Verdict> => {
        await planCertificate(lab);
        return pass("The certificate and its key can be read.");
      };
      return settingsOf(lab.plan).certificate === undefined ? [] : [{ run: () => attempt(undefined, judge) }];
    },
  },
  {
    id: "wipe-plan",
    summary: "Each host to wipe lists its disks, by names that cannot move between boots",
    stage: "input",
    probes: ({ plan }) =>
      hostsOf(usesOf(plan, "wipe")).map((host) => ({
        host: host.name,
        run: () =>
          attempt(host.place, () => {
            judgeListing(host);
            return pass("Its disks are named safely.");
          }),
      })),
  },
];

function judgeBmcEntry(host: Host, lab: Lab, mountsIso: boolean): Verdict {
  const { bmc, address } = bmcOf(host);
  if (address.protocol === "redfish") trustOf(bmc);
  else if (mountsIso) throw noVirtualMedia();
  else ipmitoolOf(lab);
  const twin = lab.plan.hosts.find((other) => other.name !== host.name && other.bmc?.address === bmc.address);
  if (twin) return warn(`${twin.name} has the same BMC address.`, "Give each host its own bmc.address.", host.place);
  if (bmc.username !== undefined && bmc.password === undefined)
    return fail("The BMC entry has a username but no password.", "Add bmc.password.", host.place);
  return pass(`The BMC is at ${hostAndPort(address.hostname, address.port)}.`);
}

function judgeFile(file: string, { step, files }: Use, { plan, workDir }: Lab, trigger: CheckTrigger): Verdict {
  if (!files && isUrl(file)) {
    if (!/\.iso$/i.test(file) || /[?=]/.test(file))
      return warn(
        "Some BMCs take only a URL that ends in .iso and has no query.",
        "Serve the ISO at a plain URL.",
        step.place,
      );
    return skip("The ISO is at a URL, which only the BMC has to reach.");
  }
  const path = resolve(plan.dir, file);
  // Once there is a work folder, the prepare steps have run.
  const pending = stepsBefore(plan, step).filter(({ id }) => !(workDir && phaseOf(id) === "prepare"));
  const mayBeMade = trigger.type !== "before-step" && pending.some((earlier) => mayMake(earlier, path, workDir));
  const later: Verdict = { ...skip(`${file} is left to an earlier step to make.`), later: true };
  if (awaitsAttempt(file)) return later;
  try {
    requireFile(path);
  } catch (error) {
    if (mayBeMade) return later;
    throw error;
  }
  if (step.kind !== "boot" || step !== plan.steps.at(-1)) return pass(`${file} can be served.`);
  const fix = "Follow it with a step that waits, such as wait-for-ssh.";
  return warn("The plan ends with `boot`, so the ISO is no longer served while the hosts boot.", fix, step.place);
}

function mayMake({ traits }: Step, path: string, workDir: string | undefined): boolean {
  const isInWorkDir = workDir !== undefined && path.startsWith(`${workDir}/`);
  return Boolean(traits.runsUsersProgram || traits.writesOutsideWorkDir || (traits.runsInstaller && isInWorkDir));
}
