import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { packageFile } from "../../files/package-files.ts";
import { FileError } from "../../formats/yaml/file.ts";
import type { Folder } from "./folder.ts";
import { fitToConfigs } from "./from-configs.ts";
import { readHostNames, useHostNames, useOwnFiles } from "./from-inventory.ts";
import { COMPANIONS, readTemplate, type TemplateName, usesInstaller } from "./templates.ts";

/** All that `init` would write. */
export interface Draft {
  plan: string;
  /** Texts by file name. */
  companions: Map<string, string>;
  folders: string[];
  /** What was taken from the folder, and what could not be. */
  notes: string[];
}

export async function draftPlan(template: TemplateName, dir: string, folder: Folder): Promise<Draft> {
  const companions = new Map(
    COMPANIONS[template].map((file) => [basename(file), readFileSync(packageFile("templates/files", file), "utf8")]),
  );
  const draft: Draft = { plan: readTemplate(template), companions, folders: [], notes: [] };
  if (usesInstaller(template)) takeConfigs(draft, template, folder);
  else await takeInventory(draft, template, dir, folder);
  return draft;
}

function takeConfigs(draft: Draft, template: TemplateName, { assets, configs }: Folder): void {
  if (!assets || !configs) {
    draft.folders.push("config");
    draft.notes.push(
      `Put install-config.yaml${template === "openshift-agent" ? " and agent-config.yaml" : ""} in config/.`,
    );
    return;
  }
  if (configs.problems.length > 0) throw new FileError(configs.problems);
  draft.plan = fitToConfigs(template, draft.plan, assets, configs);
  draft.notes.push(
    assets === "."
      ? "The plan uses the configs in this folder, so each attempt copies all of it. Move them to a folder of their own before you add ISOs."
      : `The plan uses the configs in ${assets}/.`,
  );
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
