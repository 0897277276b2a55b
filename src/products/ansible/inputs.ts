// The files that a call names.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { readSmallFile } from "../../files/small-file.ts";
import { valuesOf } from "./arguments.ts";
import type { PlaybookCall } from "./call.ts";
import { expandPath } from "./config-file.ts";
import { isPromptIdentity } from "./password-prompts.ts";

/** The inventory's files and folders. A list of hosts, such as `a,b`, is none. */
export function inventoryPaths({ args, config, cwd, env }: PlaybookCall): string[] {
  const given = valuesOf(args, "--inventory");
  if (given.length === 0) return config.paths("ANSIBLE_INVENTORY", "defaults.inventory", ",");
  return given.flatMap((source) => {
    const path = expandPath(source, cwd, env);
    return source.includes(",") && !existsSync(path) ? [] : [path];
  });
}

export function inputPaths(call: PlaybookCall): string[] {
  const { args, cwd, env } = call;
  const afterAt = (values: string[]): string[] => values.flatMap((value) => /^@(.+)/.exec(value)?.[1] ?? []);
  const vaultIds = valuesOf(args, "--vault-id").filter((id) => !isPromptIdentity(id));
  const named = [
    // A collection's playbook, `namespace.collection.name`, is no path.
    ...args.playbooks.filter((playbook) => !/^\w+(\.\w+){2,}$/.test(playbook) || /\.ya?ml$/.test(playbook)),
    ...afterAt([...valuesOf(args, "--extra-vars"), ...valuesOf(args, "--limit")]),
    ...valuesOf(args, "--vault-password-file"),
    ...vaultIds.map((id) => id.slice(id.indexOf("@") + 1)),
  ];
  return [...named.map((path) => expandPath(path, cwd, env)), ...inventoryPaths(call)];
}

export function isEmptyFolder(path: string): boolean {
  try {
    return readdirSync(path).every((name) => name.startsWith(".") || isEmptyFolder(join(path, name)));
  } catch {
    return false;
  }
}

/** What a check read from a pipe would be lost to the playbook. */
export function isPipe(path: string): boolean {
  if (/^\/(dev\/(stdin|fd\/)|proc\/self\/fd\/)/.test(path)) return true;
  return existsSync(path) && statSync(path).isFIFO();
}

/** Whether an inventory is, or holds, a script or a plugin's config. Reading those may use the network. */
export function isDynamic(path: string): boolean {
  try {
    const stat = statSync(path);
    if (!stat.isDirectory()) {
      const text = readSmallFile(path);
      return /^["']?plugin["']? *:/m.test(text ?? "") || ((stat.mode & 0o111) !== 0 && (text ?? "#!").startsWith("#!"));
    }
    return readdirSync(path).some((name) => !/^\.|^(group|host)_vars$/.test(name) && isDynamic(join(path, name)));
  } catch {
    return false;
  }
}
