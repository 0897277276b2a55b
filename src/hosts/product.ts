import { allSteps } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import type { StepKind } from "../model/step.ts";
import { consoleTargets } from "./bmc/console-watch.ts";
import { describeHost } from "./bmc/describe-host.ts";
import { hardwareEvidence } from "./bmc/evidence.ts";
import { bmcChecks } from "./checks/bmc.ts";
import { diskChecks } from "./checks/disks.ts";
import { planChecks } from "./checks/plan.ts";
import { takeInventory } from "./inventory/take.ts";
import { settingsSchema } from "./settings.ts";
import { bootStep } from "./steps/boot.ts";
import { clearBmcJobsStep } from "./steps/clear-bmc-jobs.ts";
import { ejectStep } from "./steps/eject.ts";
import { powerStep } from "./steps/power.ts";
import { rebootStep } from "./steps/reboot.ts";
import { resetBmcStep } from "./steps/reset-bmc.ts";
import { serveStep } from "./steps/serve.ts";
import { recoveringStuckBmcs } from "./steps/stuck-bmc.ts";
import { switchOffStep } from "./steps/switch-off.ts";
import { waitForSshStep } from "./steps/wait-for-ssh.ts";
import { wipeStep } from "./steps/wipe.ts";

const stepKinds: StepKind[] = [
  powerStep,
  ejectStep,
  bootStep,
  rebootStep,
  waitForSshStep,
  wipeStep,
  serveStep,
  resetBmcStep,
  clearBmcJobsStep,
];

export const hardwareProduct: Product = {
  name: "hardware",
  stepKinds: stepKinds.map(recoveringStuckBmcs),
  ownStepKinds: [switchOffStep],
  settings: settingsSchema,
  // An installer's config may name BMCs, which are known only once it is read.
  appliesTo: (plan) =>
    plan.hosts.some(({ bmc, disks }) => bmc || disks.length > 0) ||
    allSteps(plan).some(({ kind, traits }) => traits.runsInstaller || stepKinds.some(({ key }) => key === kind)),
  checks: [...planChecks, ...bmcChecks, ...diskChecks],
  inventory: takeInventory,
  watch: consoleTargets,
  describeHost,
  evidence: hardwareEvidence,
};
