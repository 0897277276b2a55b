// How Ansible would log in to a host, in rerack's terms.

import { readSmallFile } from "../../files/small-file.ts";
import { definedOnly } from "../../model/defined-only.ts";
import type { Host } from "../../model/plan.ts";
import { splitWords } from "../../plan/words.ts";
import { type OptionName, valuesOf } from "./arguments.ts";
import type { PlaybookCall } from "./call.ts";
import { expandPath } from "./config-file.ts";
import type { InspectedHost, Loaded } from "./inspection.ts";

export const PASSWORD_FILES = {
  connection: ["--connection-password-file", "ANSIBLE_CONNECTION_PASSWORD_FILE", "defaults.connection_password_file"],
  become: ["--become-password-file", "ANSIBLE_BECOME_PASSWORD_FILE", "defaults.become_password_file"],
  vault: ["--vault-password-file", "ANSIBLE_VAULT_PASSWORD_FILE", "defaults.vault_password_file"],
} as const;

type PathSetting = readonly [option: OptionName, variable: string, key: string];

export function targetsOf({ plays, hosts, involved = [] }: Loaded): InspectedHost[] {
  const targeted = new Set([...plays.flatMap((play) => play.hosts), ...involved]);
  return hosts.filter((host) => targeted.has(host.name));
}

/** Undefined for a host that is not reached by SSH, or whose address only the run can work out. */
export function loginOf(inspected: InspectedHost, call: PlaybookCall): Host | undefined {
  const { name, variables, keywords, unresolved } = inspected;
  const { args, config, cwd, env } = call;
  const variable = (...names: string[]): string | undefined =>
    names.map((suffix) => variables[`ansible_${suffix}`]).find(Boolean);
  const connection = (variable("connection") ?? keywords.connection ?? "ssh").split(".").at(-1) ?? "";
  const becomePassword =
    variable("become_pass", "become_password", "sudo_pass") ??
    passwordsIn(call, PASSWORD_FILES.become).at(-1) ??
    env.ANSIBLE_BECOME_PASS;
  if (connection === "local") return { name, local: true, ssh: definedOnly({ becomePassword }), disks: [] };
  const isPlaceUnknown = unresolved.some((name) => /_(host|port|connection|args)$/.test(name));
  if (isPlaceUnknown || !/^(ssh|smart|paramiko(_ssh)?)$/.test(connection)) return undefined;

  const extra = (kind: "common" | "extra"): string | undefined =>
    variable(`ssh_${kind}_args`) ??
    valuesOf(args, `--ssh-${kind}-args`).at(-1) ??
    config.get(`ANSIBLE_SSH_${kind.toUpperCase()}_ARGS`, `ssh_connection.ssh_${kind}_args`);
  const always = variable("ssh_args") ?? config.get("ANSIBLE_SSH_ARGS", "ssh_connection.ssh_args");
  const options = [always, extra("common"), extra("extra")]
    .flatMap((text) => splitWords(text ?? "") ?? [])
    .map((word, index, words) => (words[index - 1] === "-F" && word !== "none" ? expandPath(word, cwd, env) : word));
  const ownKey = variable("ssh_private_key_file", "private_key_file");
  const port =
    variable("ssh_port", "port") ?? keywords.port ?? config.get("ANSIBLE_REMOTE_PORT", "defaults.remote_port");
  const ssh = definedOnly({
    user:
      variable("ssh_user", "user") ?? keywords.remote_user ?? config.get("ANSIBLE_REMOTE_USER", "defaults.remote_user"),
    port: Number(port) || undefined,
    key: ownKey
      ? expandPath(ownKey, cwd, env)
      : pathsOf(call, ["--private-key", "ANSIBLE_PRIVATE_KEY_FILE", "defaults.private_key_file"]).at(-1),
    password: variable("ssh_password", "ssh_pass", "password") ?? passwordsIn(call, PASSWORD_FILES.connection).at(-1),
    becomePassword,
    options: options.length > 0 ? options : undefined,
  });
  return { name, address: variable("ssh_host", "host"), ssh, disks: [] };
}

/** ansible.cfg's first, so that the last is the one that counts. */
function pathsOf({ args, config, cwd, env }: PlaybookCall, [option, variable, key]: PathSetting): string[] {
  return [...config.paths(variable, key), ...valuesOf(args, option).map((path) => expandPath(path, cwd, env))];
}

export function passwordsIn(call: PlaybookCall, setting: PathSetting): string[] {
  return pathsOf(call, setting).flatMap((path) => readPassword(path) ?? []);
}

/** A script that prints the password is not run. */
export function readPassword(path: string): string | undefined {
  const text = readSmallFile(path)?.trim();
  return !text || text.startsWith("#!") ? undefined : text;
}
