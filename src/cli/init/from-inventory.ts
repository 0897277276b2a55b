import { isMapping } from "../../formats/yaml/file.ts";
import { runProgram } from "../../process/run-program.ts";
import { replaceHosts, scalar } from "./plan-text.ts";
import type { TemplateName } from "./templates.ts";

const INVENTORY_SECONDS = 60;

/** Points an Ansible template at the folder's own inventory and playbook. */
export function useOwnFiles(plan: string, own: { inventory?: string; playbook?: string }): string {
  const { inventory, playbook } = own;
  const withInventory = inventory ? plan.replace(/(?<=\[-i, )inventory\.\w+/g, () => scalar(inventory)) : plan;
  return playbook ? withInventory.replace(/site\.yml(?=\])/, () => scalar(playbook)) : withInventory;
}

export function useHostNames(template: TemplateName, plan: string, names: string[]): string {
  const hosts = names.map((name) => ({ name }));
  return replaceHosts(plan, hosts, template === "starlingx" ? ["bmc", "disks"] : []);
}

/** Empty where Ansible cannot tell. A dynamic inventory is not run: it may use the network. */
export async function readHostNames(dir: string, inventory: string): Promise<string[]> {
  const { stdout } = await runProgram(["ansible-inventory", `--inventory=${inventory}`, "--list", "--export"], {
    cwd: dir,
    env: { ...process.env, ANSIBLE_INVENTORY_ENABLED: "yaml,ini", ANSIBLE_LOG_PATH: "/dev/null" },
    timeoutSeconds: INVENTORY_SECONDS,
  });
  try {
    const groups: unknown[] = Object.values(JSON.parse(stdout));
    const names = groups.flatMap((group) => (isMapping(group) && Array.isArray(group.hosts) ? group.hosts : []));
    return [...new Set(names.map(String))];
  } catch {
    return [];
  }
}
