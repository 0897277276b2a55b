import type { Product } from "../../model/product.ts";
import { onlyPrints, parseArguments } from "./arguments.ts";
import { TOOL, usesAnsible } from "./call.ts";
import { hostChecks } from "./checks/hosts.ts";
import { inventoryCheck } from "./checks/inventory.ts";
import { promptsCheck } from "./checks/prompts.ts";
import { syntaxCheck } from "./checks/syntax.ts";
import { readAnsibleConfigs } from "./config-facts.ts";
import { ansibleEvidence } from "./evidence.ts";
import { playbookStep } from "./step.ts";

export const ansibleProduct: Product = {
  name: "ansible",
  stepKinds: [playbookStep],
  wrapper: {
    tool: TOOL,
    runsStraightThrough(words) {
      const args = parseArguments(words);
      return onlyPrints(args) || args.playbooks.length === 0;
    },
  },
  toolHints: { [TOOL]: "Install ansible-core with apt, dnf or pipx." },
  appliesTo: usesAnsible,
  readConfigs: readAnsibleConfigs,
  checks: [syntaxCheck, inventoryCheck, promptsCheck, ...hostChecks],
  evidence: ansibleEvidence,
};
