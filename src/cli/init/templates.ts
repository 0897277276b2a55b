import { readFileSync } from "node:fs";
import { packageFile } from "../../files/package-files.ts";

export const TEMPLATE_NAMES = [
  "openshift-agent",
  "openshift-sno",
  "openshift-upi",
  "openshift-ipi",
  "openshift-zvm",
  "openshift-add-workers",
  "starlingx",
  "openshift-ansible",
  "ansible",
] as const;
export type TemplateName = (typeof TEMPLATE_NAMES)[number];

/** The files below templates/files/ that go beside each plan. */
export const COMPANIONS: Record<TemplateName, string[]> = {
  "openshift-agent": [],
  "openshift-sno": [],
  "openshift-upi": [],
  "openshift-ipi": [],
  "openshift-zvm": ["openshift-zvm/guest.parm", "openshift-zvm/guests.txt", "openshift-zvm/write-parm-files.sh"],
  "openshift-add-workers": [],
  starlingx: ["starlingx/inventory.yml"],
  "openshift-ansible": ["openshift-ansible/inventory.ini"],
  ansible: ["ansible/inventory.yml", "ansible/site.yml", "ansible/cleanup.yml"],
};

export function readTemplate(name: TemplateName): string {
  return readFileSync(packageFile("templates", `${name}.yaml`), "utf8");
}

/** A template's first line says what it is for. */
export function summaryOf(name: TemplateName): string {
  return /^# (.*)/.exec(readTemplate(name))?.[1] ?? "";
}

export function usesConfigs(name: TemplateName): boolean {
  return /^assets:/m.test(readTemplate(name));
}
