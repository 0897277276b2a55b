import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Plan } from "../../model/plan.ts";
import type { InstallerCall } from "./call.ts";
import { networkFields, networksOf, replicasOf } from "./config/cluster.ts";
import { readConfigs } from "./config/files.ts";
import { settingsOf } from "./settings.ts";

const CARRIERS = ["ignition-configs", "single-node-ignition-config", "cluster"];
const AGENT_CARRIERS = ["image", "pxe-files", "config-image"];

/** Whether the call builds the folder's extra manifests into what the hosts boot. */
export function carriesManifests({ words, isAgent, target }: InstallerCall): boolean {
  return isAgent
    ? words[1] === "create" && AGENT_CARRIERS.includes(target)
    : words[0] === "create" && CARRIERS.includes(target);
}

/**
 * Outside agent installs, the installer discards an `openshift/` folder that it did not make itself. Once bootstrap.ign
 * or the manifests exist, it has made that folder already.
 */
export function needsManifestsFirst(call: InstallerCall, folder: string): boolean {
  return !call.isAgent && !["manifests", "bootstrap.ign"].some((name) => existsSync(join(folder, name)));
}

/** Whether the plan asks for a hint that the config cannot give. The installer's default network is rarely the real one. */
export function lacksHintAddress(call: InstallerCall, plan: Plan, folder: string): boolean {
  if (settingsOf(plan).nodeIpHint !== true || !carriesManifests(call)) return false;
  const { install } = readConfigs(folder);
  return install !== undefined && networkFields(install, "machine").length === 0;
}

/** A network's own address is in the subnet and is no node's. Undefined where the installer will reject the config. */
export function hintAddress(setting: true | string, folder: string): string | undefined {
  if (setting !== true) return setting;
  const { install } = readConfigs(folder);
  return install && networksOf(install, "machine")[0]?.network.first.text;
}

export function writeHint(address: string, folder: string): void {
  const source = `data:text/plain;charset=utf-8;base64,${Buffer.from(`NODEIP_HINT=${address}\n`).toString("base64")}`;
  const file = { path: "/etc/default/nodeip-configuration", mode: 0o644, overwrite: true, contents: { source } };
  mkdirSync(join(folder, "openshift"), { recursive: true });
  const { install } = readConfigs(folder);
  // An arbiter's pool takes only the MachineConfigs of its own role.
  const arbiter = install && replicasOf(install).arbiters > 0 ? ["arbiter"] : [];
  for (const role of ["master", ...arbiter, "worker"]) {
    const name = `99-${role}-node-ip-hint`;
    const manifest = {
      apiVersion: "machineconfiguration.openshift.io/v1",
      kind: "MachineConfig",
      metadata: { name, labels: { "machineconfiguration.openshift.io/role": role } },
      spec: { config: { ignition: { version: "3.2.0" }, storage: { files: [file] } } },
    };
    writeFileSync(join(folder, "openshift", `${name}.yaml`), stringify(manifest));
  }
}
