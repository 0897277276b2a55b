import type { Product } from "../../model/product.ts";
import { onlyPrints, parseArguments } from "./arguments.ts";
import { isPlaybookStep, TOOL, usesAnsible } from "./call.ts";
import { hostChecks } from "./checks/hosts.ts";
import { inventoryCheck } from "./checks/inventory.ts";
import { promptsCheck } from "./checks/prompts.ts";
import { syntaxCheck } from "./checks/syntax.ts";
import { readAnsibleConfigs } from "./config-facts.ts";
import { readConfig } from "./config-file.ts";
import { ansibleEvidence } from "./evidence.ts";
import { reportOf } from "./running.ts";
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
    isStdoutItsOwn({ cwd, env }) {
      const callback = readConfig(cwd, env).get("ANSIBLE_STDOUT_CALLBACK", "defaults.stdout_callback");
      return !/^((ansible\.builtin\.)?default)?$/.test(callback ?? "");
    },
  },
  toolHints: { [TOOL]: "Install ansible-core with apt, dnf or pipx." },
  appliesTo: usesAnsible,
  readConfigs: readAnsibleConfigs,
  checks: [syntaxCheck, inventoryCheck, promptsCheck, ...hostChecks],
  async watch(step, lab) {
    if (!isPlaybookStep(step)) return [];
    const report = await reportOf(step, lab);
    return [{ name: "the playbook's retries", everySeconds: 1, look: async () => report.faults?.() ?? [] }];
  },
  evidence: ansibleEvidence,
};
