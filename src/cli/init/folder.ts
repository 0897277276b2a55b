// What a folder already holds that a new plan should use.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { readSmallFile } from "../../files/small-file.ts";
import type { Plan } from "../../model/plan.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { usesAnsible } from "../../products/ansible/call.ts";
import { readConfig } from "../../products/ansible/config-file.ts";
import { STATE_FILE } from "../../products/openshift/call.ts";
import { machineNetworkText, platformOf, replicasOf } from "../../products/openshift/config/cluster.ts";
import {
  AGENT_CONFIG,
  type Configs,
  INSTALL_CONFIG,
  NODES_CONFIG,
  readConfigs,
} from "../../products/openshift/config/files.ts";
import { nodeEntries } from "../../products/openshift/config/nodes.ts";
import { usesStarlingx } from "../../products/starlingx/bootstrap.ts";
import type { TemplateName } from "./templates.ts";

const INVENTORY_NAMES = ["inventory", "hosts"].flatMap((name) =>
  ["", ".yml", ".yaml", ".ini"].map((end) => name + end),
);
const PLAYBOOK_NAMES = /^(site|main|playbook|deploy)\.ya?ml$/;
const UNDOING_NAMES = /clean|reset|uninstall|destroy|remove|teardown/;

/** Paths are relative to the folder. */
export interface Folder {
  assets?: string;
  configs?: Configs;
  /** The folder of a nodes-config.yaml, for adding workers. */
  newNodes?: string;
  inventory?: string;
  playbook?: string;
  isOpenshiftAnsible: boolean;
  isStarlingx: boolean;
}

export function readFolder(dir: string): Folder {
  const names = existsSync(dir) ? readdirSync(dir).sort() : [];
  const assets = findFolder(dir, names, [INSTALL_CONFIG, AGENT_CONFIG]) ?? findFolder(dir, names, [STATE_FILE]);
  const inventory = findInventory(dir, names);
  const yamlNames = names.filter((name) => /\.ya?ml$/.test(name));
  return {
    assets,
    configs: assets ? readConfigs(join(dir, assets)) : undefined,
    newNodes: findFolder(dir, names, [NODES_CONFIG]),
    inventory,
    playbook: findPlaybook(dir, yamlNames),
    isOpenshiftAnsible: inventory !== undefined && /\bOSEv3\b/.test(readSmallFile(join(dir, inventory)) ?? ""),
    isStarlingx: yamlNames.some((name) => usesStarlingx(inspecting(dir, name))),
  };
}

export function fittingTemplate({ configs, ...folder }: Folder): TemplateName | undefined {
  const install = configs?.install;
  if (folder.newNodes && !configs?.installFile) return "openshift-add-workers";
  if (configs && isUnderZvm(configs)) return "openshift-zvm";
  if (configs?.agent || configs?.agentFile) return "openshift-agent";
  if (install) {
    if (platformOf(install) === "baremetal") return "openshift-ipi";
    if (platformOf(install) !== "none") return undefined;
    const { masters, workers } = replicasOf(install);
    return install.get("bootstrapInPlace").isSet || masters + workers === 1 ? "openshift-sno" : "openshift-upi";
  }
  if (folder.isOpenshiftAnsible) return "openshift-ansible";
  if (folder.isStarlingx) return "starlingx";
  return folder.playbook || folder.inventory ? "ansible" : undefined;
}

/** An s390x config does not name its hypervisor, but its disks often do. KVM guests boot an ISO like any server. */
function isUnderZvm(configs: Configs): boolean {
  const { install, agent } = configs;
  if (install?.get("controlPlane", "architecture").text !== "s390x") return false;
  const hints = nodeEntries(configs).map(({ field }) => field.get("rootDeviceHints", "deviceName"));
  const disks = [...hints, install.get("bootstrapInPlace", "installationDisk")].map(({ text }) => text).join(" ");
  const hasLibvirtsNetwork = machineNetworkText(install).includes("192.168.122.");
  return /dasd/.test(disks) || !(agent || hasLibvirtsNetwork || /\/dev\/vd|virtio/.test(disks));
}

// Of several folders with such files, none is guessed at: they are different clusters.
function findFolder(dir: string, names: string[], files: string[]): string | undefined {
  const hasOne = (name: string): boolean => files.some((file) => existsSync(join(dir, name, file)));
  return ["config", "."].find(hasOne) ?? theOnly(names.filter(hasOne));
}

function findInventory(dir: string, names: string[]): string | undefined {
  if (names.includes("ansible.cfg")) {
    const config = readConfig(dir, { ANSIBLE_CONFIG: join(dir, "ansible.cfg") });
    const named = theOnly(config.paths("ANSIBLE_INVENTORY", "defaults.inventory", ","));
    if (named && existsSync(named)) return relative(dir, named);
  }
  return INVENTORY_NAMES.find((name) => statSync(join(dir, name), { throwIfNoEntry: false }));
}

function findPlaybook(dir: string, yamlNames: string[]): string | undefined {
  const playbooks = yamlNames.filter((name) => usesAnsible(inspecting(dir, name)));
  const usual = playbooks.filter((name) => PLAYBOOK_NAMES.test(name));
  return usual.at(-1) ?? theOnly(playbooks.filter((name) => !UNDOING_NAMES.test(name)));
}

/** The plan of `rerack check FILE`, by which a product knows its own files. */
function inspecting(dir: string, name: string): Plan {
  return { ...basePlan(name, dir), inspected: join(dir, name) };
}

function theOnly(candidates: string[]): string | undefined {
  return candidates.length === 1 ? candidates[0] : undefined;
}
