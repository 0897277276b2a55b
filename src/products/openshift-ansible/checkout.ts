import { dirname, join, resolve } from "node:path";
import { readSmallFile } from "../../files/small-file.ts";
import type { Plan, Step } from "../../model/plan.ts";
import { argumentsOf, isPlaybookStep } from "../ansible/call.ts";

/** The callback that refuses an old Ansible: from 3.9 on, and before. */
const VERSION_GUARDS = [
  "roles/lib_utils/callback_plugins/aa_version_requirement.py",
  "callback_plugins/aa_version_requirement.py",
];
const ENTRY_POINT = /\/playbooks\/(deploy_cluster|byo\/config)\.yml$|\/openshift-ansible\/playbooks\/.+\.yml$/;

export interface Checkout {
  /** The oldest Ansible that it accepts. */
  required?: string;
  /** The Ansible that it was tested with. */
  pinned?: string;
}

/** Undefined for a playbook that is not openshift-ansible's. */
export function checkoutOf(playbook: string): Checkout | undefined {
  const root = /^(.*)\/playbooks\//.exec(`${dirname(playbook)}/`)?.[1];
  if (root === undefined) return undefined;
  const guard = VERSION_GUARDS.map((file) => readSmallFile(join(root, file))).find(Boolean);
  if (!guard && !ENTRY_POINT.test(playbook)) return undefined;
  return {
    required: /^REQUIRED_VERSION = ['"]([\d.]+)/m.exec(guard ?? "")?.[1],
    pinned: /^ansible==([\d.]+)/m.exec(readSmallFile(join(root, "requirements.txt")) ?? "")?.[1],
  };
}

export function runsOpenshiftAnsible(step: Step, plan: Plan): boolean {
  return isPlaybookStep(step) && argumentsOf(step).playbooks.some((file) => checkoutOf(resolve(plan.dir, file)));
}
