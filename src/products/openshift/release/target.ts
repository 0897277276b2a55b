import { machine } from "node:os";
import type { Lab } from "../../../model/lab.ts";
import { runProgram } from "../../../process/run-program.ts";
import { poolArchitectures } from "../checks/architecture.ts";
import { platformOf } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import { configsOf } from "../config/locate.ts";
import { settingsOf } from "../settings.ts";
import { type Architecture, architectureOf, compareVersions } from "./names.ts";

/** What decides which of a release's files are the right ones. */
export interface Target {
  cluster: Architecture;
  /** This machine's. */
  own: Architecture;
  /** Too old for the plain `oc` of 4.16 and later, as on RHEL 8. */
  hasOldGlibc: boolean;
  install?: Field;
  isAgent: boolean;
  source: { mirror?: string; controller?: string; graph?: string; insecure?: boolean };
}

export async function targetOf(lab: Lab, named?: Architecture): Promise<Target> {
  const { install, agent } = await configsOf(lab);
  const own = architectureOf(machine()) ?? "amd64";
  const pools = new Set(install ? poolArchitectures(install).flatMap(({ text }) => architectureOf(text) ?? []) : []);
  const glibc = await lab.oncePerRun("glibc", () => runProgram(["getconf", "GNU_LIBC_VERSION"], { env: lab.env }));
  const { RERACK_RELEASE_MIRROR: mirror, RERACK_RELEASE_CONTROLLER: controller } = lab.env;
  return {
    cluster: named ?? (pools.size > 1 ? "multi" : ([...pools][0] ?? own)),
    own,
    hasOldGlibc: Number(/^glibc 2\.(\d+)/.exec(glibc.stdout)?.[1]) < 34,
    install,
    isAgent: agent !== undefined,
    source: { mirror, controller, ...settingsOf(lab.plan).releaseSource },
  };
}

/** The names by which `oc adm release extract` knows the two programs. */
export function commandsFor(
  version: string,
  { install, isAgent, hasOldGlibc }: Target,
): { installer: string; oc: string } {
  const isOld = compareVersions(version, "4.16.0-0") < 0;
  const isFips = install?.get("fips").text === "true";
  // Before 4.16, only that program could start the bootstrap machine, or run in FIPS mode.
  const needsBaremetal = isOld && (isFips || (install && platformOf(install) === "baremetal" && !isAgent));
  return {
    installer: needsBaremetal ? "openshift-baremetal-install" : isFips ? "openshift-install-fips" : "openshift-install",
    oc: hasOldGlibc && !isOld ? "oc.rhel8" : "oc",
  };
}
