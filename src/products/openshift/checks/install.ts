import type { Lab } from "../../../model/lab.ts";
import { allSteps, type Plan, type Step } from "../../../model/plan.ts";
import { type InstallerCall, installerSteps, installs } from "../call.ts";
import { platformOf } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import type { Configs } from "../config/files.ts";
import { configsOf } from "../config/locate.ts";

type Method = "agent" | "ipi" | "single-node" | "upi";

/** `assets` boots nothing. `wait` joins an install that is under way. `inspect` is `rerack check` without a plan. */
type Purpose = "assets" | "install" | "wait" | "inspect";

/** What is about to be done with which configs. It decides which checks apply, and how sure a fault is. */
export interface Install {
  plan: Plan;
  configs: Configs;
  method: Method;
  purpose: Purpose;
  /** The calls that make or await the cluster, in order. */
  calls: InstallerCall[];
  /** The first of those steps. */
  firstStep?: Step;
  /** The first step that boots a host or waits for one. */
  labStep?: Step;
}

/** An install whose install-config could be read. */
export interface Cluster extends Install {
  config: Field;
}

/** Undefined where the plan installs nothing, such as a `destroy` or `gather`. */
export function installOf(lab: Lab): Promise<Install | undefined> {
  return lab.once("openshift-install", async () => {
    const { plan } = lab;
    // Image-based installs have configs and rules of their own.
    const steps = installerSteps(plan).filter(({ call }) => installs(call) && call.words[0] !== "image-based");
    if (steps.length === 0 && !plan.inspected) return undefined;
    const calls = steps.map(({ call }) => call);
    const configs = await configsOf(lab);
    // A step that makes assets may carry `reinstalls` too, but it boots nothing.
    const waiting = steps.filter(({ call }) => call.action !== "generate").map(({ step }) => step);
    const labStep = allSteps(plan).find((step) => boots(step) || waiting.includes(step));
    const purpose = purposeOf(plan, calls, labStep);
    return { plan, configs, method: methodOf(calls, configs), purpose, calls, firstStep: steps[0]?.step, labStep };
  });
}

export async function clusterOf(lab: Lab): Promise<Cluster | undefined> {
  const install = await installOf(lab);
  const config = install?.configs.install;
  return install && config && { ...install, config };
}

export function boots(step: Step): boolean {
  return step.reinstalls.length > 0 && !step.traits.runsInstaller;
}

/** Whether the installer is going to read the configs, or the folder was named for checking. */
export function readsConfigs({ purpose, calls }: Install): boolean {
  return purpose === "inspect" || calls.some(({ action }) => action !== "wait");
}

function purposeOf(plan: Plan, calls: InstallerCall[], labStep: Step | undefined): Purpose {
  if (plan.inspected) return "inspect";
  if (!labStep) return "assets";
  return allSteps(plan).some(boots) || calls.some(({ action }) => action !== "wait") ? "install" : "wait";
}

function methodOf(calls: InstallerCall[], { install, agent, agentFile }: Configs): Method {
  const makers = calls.filter(({ action }) => action !== "wait");
  if (calls.some(({ isAgent }) => isAgent) || (makers.length === 0 && (agent || agentFile))) return "agent";
  if (install?.get("bootstrapInPlace").isSet) return "single-node";
  if (calls.some(({ target }) => target === "single-node-ignition-config")) return "single-node";
  return install && !["none", "external", ""].includes(platformOf(install)) ? "ipi" : "upi";
}
