import { fail } from "../../checks/verdicts.ts";
import type { Verdict } from "../../model/check.ts";
import {
  allSteps,
  type Host,
  type HostSelector,
  type Place,
  type Plan,
  type Step,
  selectHosts,
} from "../../model/plan.ts";
import type { BootDevice } from "../bmc/controller.ts";
import { caught, type HardwareError } from "../failure.ts";

/** The kinds that cannot work without the BMC. */
export const BMC_STEPS = ["power", "eject", "boot", "reset-bmc", "clear-bmc-jobs"];

/** A hardware step, with the keys that the checks care for. */
export interface Use {
  step: Step;
  hosts: Host[];
  iso?: string;
  device?: BootDevice;
  liveIso?: string;
  files?: string[];
}

export function usesOf(plan: Plan, ...kinds: string[]): Use[] {
  return allSteps(plan)
    .filter(({ kind }) => kinds.includes(kind))
    .map((step) => {
      const keys = (step.config as Record<string, Omit<Use, "step" | "hosts"> & { hosts?: HostSelector }>)[step.kind];
      return { ...keys, step, hosts: selectHosts(plan.hosts, keys?.hosts ?? []) };
    });
}

export function hostsOf(uses: Use[]): Host[] {
  return [...new Set(uses.flatMap(({ hosts }) => hosts))];
}

export function names(uses: Use[], host: Host): boolean {
  return uses.some(({ hosts }) => hosts.some(({ name }) => name === host.name));
}

export function stepsBefore(plan: Plan, step: Step): Step[] {
  const steps = allSteps(plan);
  return steps.slice(0, steps.indexOf(step));
}

/** Steps that run a program of the user's may make any file, or start any host. */
export function runsProgram({ traits }: Step): boolean {
  return Boolean(traits.runsUsersProgram || traits.runsInstaller);
}

export function runsInstaller(plan: Plan): boolean {
  return allSteps(plan).some(({ traits }) => traits.runsInstaller);
}

export function failureVerdict({ message, fix }: HardwareError, place?: Place): Verdict {
  return fail(
    `${message.replace(/^(the|its?|no|this) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`,
    fix,
    place,
  );
}

/** Fails with the very error that the step would end on. */
export async function attempt(place: Place | undefined, judge: () => Verdict | Promise<Verdict>): Promise<Verdict> {
  try {
    return await judge();
  } catch (error) {
    return failureVerdict(caught(error), place);
  }
}
