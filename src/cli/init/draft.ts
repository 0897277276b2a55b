import { lstatSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { stringify } from "yaml";
import { packageFile } from "../../files/package-files.ts";
import { FileError } from "../../formats/yaml/file.ts";
import { UsageError } from "../../model/usage-error.ts";
import { mirrorRules } from "../../products/openshift/config/cluster.ts";
import {
  AGENT_CONFIG,
  type Configs,
  INSTALL_CONFIG,
  NODES_CONFIG,
  readConfig,
} from "../../products/openshift/config/files.ts";
import type { Folder } from "./folder.ts";
import { fitGuests, fitToConfigs, fitToNewNodes, OWN_LIVE_ISO, withoutDownloads } from "./from-configs.ts";
import { readHostNames, useHostNames, useOwnFiles } from "./from-inventory.ts";
import { COMPANIONS, readTemplate, type TemplateName, usesConfigs } from "./templates.ts";

const GUESTS = "guests.txt";

/** All that `init` would write. */
export interface Draft {
  plan: string;
  /** Texts by file name. */
  companions: Map<string, string>;
  /** Configs out of a state file, which hold secrets. */
  recovered: Map<string, string>;
  folders: string[];
  /** What was taken from the folder, and what could not be. */
  notes: string[];
}

export async function draftPlan(template: TemplateName, dir: string, folder: Folder): Promise<Draft> {
  const companions = new Map(
    COMPANIONS[template].map((file) => [basename(file), readFileSync(packageFile("templates/files", file), "utf8")]),
  );
  const draft: Draft = { plan: readTemplate(template), companions, recovered: new Map(), folders: [], notes: [] };
  if (template === "openshift-add-workers") takeNewNodes(draft, dir, folder);
  else if (usesConfigs(template)) takeConfigs(draft, template, dir, folder);
  else await takeInventory(draft, template, dir, folder);
  return draft;
}

function takeConfigs(draft: Draft, template: TemplateName, dir: string, { assets: found, configs }: Folder): void {
  if (!found || !configs) {
    draft.folders.push("config");
    draft.notes.push(
      `Put install-config.yaml${template === "openshift-agent" ? " and agent-config.yaml" : ""} in config/.`,
    );
    return;
  }
  if (configs.problems.length > 0) throw new FileError(configs.problems);
  const assets = configs.state && !configs.installFile ? recoverConfigs(draft, dir, found, configs) : found;
  draft.plan = fitToConfigs(template, draft.plan, assets, configs);
  if (template === "openshift-zvm") {
    draft.companions.set(GUESTS, fitGuests(draft.companions.get(GUESTS) ?? "", configs));
    draft.notes.push(
      "This plan is for z/VM. For guests under KVM, name the template openshift-upi or openshift-agent.",
    );
  }
  if (configs.install && mirrorRules(configs.install).length > 0) {
    draft.plan = withoutDownloads(draft.plan);
    draft.notes.push("install-config has mirrors, so the plan downloads nothing. It needs your installer on PATH.");
    if (draft.plan.includes(OWN_LIVE_ISO)) draft.notes.push(`Put the RHCOS live ISO beside it as ${OWN_LIVE_ISO}.`);
  }
  draft.notes.push(
    assets === "."
      ? "The plan uses the configs in this folder, so each attempt copies all of it. Move them to a folder of their own before you add ISOs."
      : `The plan uses the configs in ${assets}/.`,
  );
}

/** A used folder must not be the plan's assets: each attempt would get the old install's keys. Gives a new folder. */
function recoverConfigs(draft: Draft, dir: string, used: string, { install, agent, state }: Configs): string {
  if (!install)
    throw new UsageError(
      `${state?.file} is damaged, or holds no install-config. Put your ${INSTALL_CONFIG} in config/.`,
    );
  let assets = "config";
  for (let count = 2; lstatSync(join(dir, assets), { throwIfNoEntry: false }); count++) assets = `config-${count}`;
  draft.folders.push(assets);
  for (const [name, config] of [
    [INSTALL_CONFIG, install],
    [AGENT_CONFIG, agent],
  ] as const)
    if (config) draft.recovered.set(join(assets, name), asConfigFile(config.value));
  draft.notes.push(
    `The installer has consumed the configs in ${used}/, so they were taken from its state file. Manifests of your own were not.`,
  );
  return assets;
}

/** The installer reads YAML 1.1, where a bare `on` is no text. It takes its own `networkConfig: null` for a network. */
function asConfigFile(config: unknown): string {
  return stringify(config, (_, value) => value ?? undefined, { version: "1.1", lineWidth: 0 });
}

function takeNewNodes(draft: Draft, dir: string, { newNodes }: Folder): void {
  if (newNodes) draft.plan = fitToNewNodes(draft.plan, newNodes, readConfig(join(dir, newNodes, NODES_CONFIG)));
  else {
    draft.folders.push("config");
    draft.notes.push(`Put ${NODES_CONFIG} in config/.`);
  }
  draft.notes.push("Put the cluster's kubeconfig and pull-secret.json beside the plan.");
}

async function takeInventory(draft: Draft, template: TemplateName, dir: string, folder: Folder): Promise<void> {
  const { inventory } = folder;
  const playbook = template === "ansible" ? folder.playbook : undefined;
  draft.plan = useOwnFiles(draft.plan, { inventory, playbook });
  if (playbook) {
    draft.companions.delete("site.yml");
    draft.notes.push(`The plan deploys with ${playbook}.`);
  }
  if (!inventory) return;
  for (const starter of ["inventory.yml", "inventory.ini"]) draft.companions.delete(starter);
  const names = await readHostNames(dir, inventory);
  if (names.length > 0) draft.plan = useHostNames(template, draft.plan, names);
  draft.notes.push(
    names.length > 0
      ? `The plan has the hosts of ${inventory}.`
      : `ansible-inventory found no fixed hosts in ${inventory}. Name them under \`hosts\` in the plan.`,
  );
}
