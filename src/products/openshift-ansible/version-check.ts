import { resolve } from "node:path";
import { fail, pass, skip, warn } from "../../checks/verdicts.ts";
import type { Check, Verdict } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import { runProgram } from "../../process/run-program.ts";
import { type PlaybookCall, TOOL } from "../ansible/call.ts";
import { callsToCheck, inspectionProbe } from "../ansible/checks/probe.ts";
import { type Checkout, checkoutOf } from "./checkout.ts";

/** No 3.x release was made for the Ansible that has its modules in collections. */
const FIRST_UNTESTED = "2.10";

export const versionCheck: Check = {
  id: "openshift-ansible-version",
  summary: "openshift-ansible accepts the installed Ansible",
  stage: "input",
  probes(lab, trigger) {
    const findCheckout = ({ args, cwd }: PlaybookCall): Checkout | undefined =>
      args.playbooks.map((playbook) => checkoutOf(resolve(cwd, playbook))).find(Boolean);
    const call = callsToCheck(lab, trigger).find(findCheckout);
    if (!call) return [];
    return [
      inspectionProbe(call, lab, trigger, async ({ loaded }, signal) => {
        const version = loaded?.version ?? (await askVersion(call, lab, signal));
        return version ? judgeVersion(version, findCheckout(call) ?? {}) : skip("Ansible did not tell its version.");
      }),
    ];
  },
};

// For an Ansible too old to be inspected.
async function askVersion({ cwd, env }: PlaybookCall, lab: Lab, signal: AbortSignal): Promise<string | undefined> {
  const { stdout } = await runProgram([lab.findTool(TOOL) ?? TOOL, "--version"], { cwd, env, signal });
  return /^\S+ (?:\[core )?(\d+(?:\.\d+)+)/.exec(stdout)?.[1];
}

export function judgeVersion(version: string, { required, pinned }: Checkout): Verdict {
  const fix = `Install Ansible ${pinned ?? "2.9"} in a virtual environment, and name it under the plan's \`tools\` or put it first on PATH.`;
  if (required && isOlder(version, required)) {
    return fail(`This openshift-ansible refuses Ansible ${version}: it needs ${required} or later.`, fix);
  }
  if (!isOlder(version, FIRST_UNTESTED)) {
    return warn(`openshift-ansible 3.x was not made for Ansible ${version}, and may fail late in the install.`, fix);
  }
  if (!required) return skip("This openshift-ansible does not say which Ansible it needs.");
  return pass(`openshift-ansible accepts Ansible ${version}.`);
}

function isOlder(version: string, than: string): boolean {
  const own = version.split(".").map((part) => Number.parseInt(part, 10));
  const differences = than.split(".").map((part, index) => (own[index] ?? 0) - Number(part));
  return (differences.find(Boolean) ?? 0) < 0;
}
