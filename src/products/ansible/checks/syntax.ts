import { fail, pass, warn } from "../../../checks/verdicts.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { labelOf, type PlaybookCall } from "../call.ts";
import type { Inspection } from "../inspection.ts";
import type { LoadError } from "../load-error.ts";
import {
  callsToCheck,
  EMPTY_LIMIT,
  inspectionProbe,
  MISSING_FILE,
  MISSING_MODULE,
  MISSING_ROLE,
  notChecked,
  wholeMessage,
} from "./probe.ts";

/** The syntax check templates a play's keywords without what earlier plays and prompts would have set. */
const UNSET_VARIABLE =
  /undefined|has no attribute|(field|keyword) '\w+' (is required|has an invalid value)|Error processing keyword/i;

export const syntaxCheck: Check = {
  id: "ansible-syntax",
  summary: "Ansible can load the playbook, with its roles, collections and variable files",
  stage: "input",
  probes: (lab, trigger) =>
    callsToCheck(lab, trigger).map((call) =>
      inspectionProbe(call, lab, trigger, (inspection) => judgeSyntax(call, inspection, lab)),
    ),
};

export function isInventoryError({ message }: LoadError): boolean {
  return EMPTY_LIMIT.test(message) || /No inventory was parsed|failed to parse inventory source/i.test(message);
}

function judgeSyntax(call: PlaybookCall, inspection: Inspection, lab: Lab): Verdict | Verdict[] {
  const { error, loaded } = inspection;
  const label = labelOf(call.args);
  const missing = (loaded?.plays ?? []).flatMap(({ missingFiles, file, line }) =>
    missingFiles.map((name) =>
      warn(
        `vars_files names ${name}, which is not there.`,
        "Correct the path, unless an earlier play writes the file.",
        file ? { file, line } : undefined,
      ),
    ),
  );
  if (missing.length > 0 && (!error || MISSING_FILE.test(error.message))) return missing;
  if (!error) return pass(`Ansible can load ${label}.`);
  if (isInventoryError(error)) return notChecked(call, "the inventory is at fault");
  // `rerack check FILE` is given no vault password.
  if (!call.step && /vault|decrypt/i.test(error.message)) return notChecked(call, "it needs a vault password");
  const place = error.file ? { file: error.file, line: error.line } : call.step?.place;
  const message = `Ansible cannot load ${label}: ${error.message}`;
  if (UNSET_VARIABLE.test(error.message)) {
    return warn(
      message,
      "Nothing is wrong if an earlier play or a prompt sets the variable. Else give it with -e.",
      place,
    );
  }
  // Ansible loads each playbook only when the one before it has run, which may install what it needs.
  const isInstallable = [MISSING_ROLE, MISSING_MODULE].some((pattern) => pattern.test(error.message));
  // Scripts tell a wrong vault password by Ansible's own exit code.
  const isLeftToAnsible = lab.plan.wrapped !== undefined && /vault|decrypt/i.test(error.message);
  if (isLeftToAnsible || (isInstallable && call.args.playbooks.length > 1)) return warn(message, fixFor(error), place);
  return { ...fail(message, fixFor(error), place), output: wholeMessage(inspection, lab) };
}

function fixFor({ message, file }: LoadError): string {
  const role = MISSING_ROLE.exec(message)?.[1];
  const module = MISSING_MODULE.exec(message)?.[1];
  const collection = /^(?!ansible\.(?:builtin|legacy)\.)(\w+\.\w+)\.\w/.exec(role ?? module ?? "")?.[1];
  if (collection) return `Check the spelling, or run: ansible-galaxy collection install ${collection}`;
  if (role) return `Check the spelling and roles_path, or run: ansible-galaxy role install ${role}`;
  if (module) return "Check the spelling, or install the module's collection with ansible-galaxy.";
  if (/vault|decrypt/i.test(message)) return "Give the right vault password with --vault-password-file.";
  if (MISSING_FILE.test(message)) return "Check the path. A relative one starts in the folder that the step runs in.";
  if (/locale/i.test(message)) return "Use a UTF-8 locale that is installed, such as LC_ALL=C.UTF-8.";
  if (file) return "Correct that line. `ansible-playbook --syntax-check` shows Ansible's whole message.";
  return "Correct the call. `ansible-playbook --syntax-check` with the same arguments shows Ansible's whole message.";
}
