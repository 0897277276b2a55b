import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { packageFile } from "../../files/package-files.ts";
import { didYouMean } from "../../formats/suggest.ts";

const PREFIX = "rerack:";
const NAMES = ["bootstrap-vm-cleanup", "starlingx-recover", "openshift-ansible-uninstall"];

/** The file of the built-in playbook that a word names. Without the prefix, a file of the user's comes first. */
export function builtInPlaybook(word: string, cwd: string): string | undefined {
  const name = (word.startsWith(PREFIX) ? word.slice(PREFIX.length) : word).replace(/\.ya?ml$/, "");
  const isMeant = NAMES.includes(name) && (word.startsWith(PREFIX) || !existsSync(resolve(cwd, word)));
  return isMeant ? packageFile("playbooks", `${name}.yml`) : undefined;
}

/** What is wrong with a word that has the prefix but names no built-in playbook. */
export function builtInProblem(word: string): string | undefined {
  if (!word.startsWith(PREFIX) || builtInPlaybook(word, "/")) return undefined;
  const known = NAMES.map((name) => PREFIX + name);
  const guess = didYouMean(word.slice(PREFIX.length), NAMES).replace('"', `"${PREFIX}`);
  return `there is no built-in playbook "${word}".${guess || ` These exist: ${known.join(", ")}.`}`;
}
