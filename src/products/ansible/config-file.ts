// ansible.cfg is read here because asking `ansible-config` would put a second start of Ansible before every playbook.
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { packageFile } from "../../files/package-files.ts";

type Env = Record<string, string>;

export interface AnsibleConfig {
  /** `key` is `section.name`. The environment variable wins over the file. */
  get(variable: string, key: string): string | undefined;
  /** The same for a boolean. */
  flag(variable: string, key: string): boolean | undefined;
  /** The same for a path, or a list of them with `separator`: made absolute. */
  paths(variable: string, key: string, separator?: string): string[];
  /** The user's own path for this type of plugin, followed by rerack's folder. */
  pluginPath(type: "callback" | "cache"): string;
}

export function readConfig(cwd: string, env: Env): AnsibleConfig {
  const { file, text } = findConfigFile(cwd, env);
  const values = parseIni(text);
  const get: AnsibleConfig["get"] = (variable, key) => env[variable] ?? values.get(key);
  const paths: AnsibleConfig["paths"] = (variable, key, separator) => {
    const value = get(variable, key) ?? "";
    const base = variable in env ? cwd : dirname(file);
    const parts = (separator ? value.split(separator) : [value]).map((part) => part.trim()).filter(Boolean);
    return parts.map((part) => expandPath(part.replaceAll("{{CWD}}", cwd), base, env));
  };
  return {
    get,
    flag: (variable, key) => asAnsibleBoolean(get(variable, key)),
    paths,
    pluginPath(type) {
      const variable = `ANSIBLE_${type.toUpperCase()}_PLUGINS`;
      const key = `defaults.${type}_plugins`;
      const [home = expandPath("~/.ansible", cwd, env)] = paths("ANSIBLE_HOME", "defaults.home");
      const defaults = [join(home, "plugins", type), `/usr/share/ansible/plugins/${type}`];
      const own = get(variable, key) === undefined ? defaults : paths(variable, key, delimiter);
      return [...own, packageFile("src/products/ansible/plugins", type)].join(delimiter);
    },
  };
}

export function asAnsibleBoolean(text: string | undefined): boolean | undefined {
  return text === undefined ? undefined : /^(y|yes|on|1|true|t)$/i.test(text.trim());
}

/** Expands `~` and `$NAME`, as Ansible does in every path. */
export function expandPath(path: string, base: string, env: Env): string {
  const filled = path.replace(/\$(\w+)|\$\{(\w+)\}/g, (whole, bare, braced) => env[bare ?? braced] ?? whole);
  const inHome = filled === "~" || filled.startsWith("~/");
  return resolve(base, inHome ? join(env.HOME ?? homedir(), filled.slice(1)) : filled);
}

function findConfigFile(cwd: string, env: Env): { file: string; text: string } {
  const named = env.ANSIBLE_CONFIG === undefined ? [] : [expandPath(env.ANSIBLE_CONFIG, cwd, env)];
  // Ansible distrusts a folder that anyone may write to.
  const isShared = ((statSync(cwd, { throwIfNoEntry: false })?.mode ?? 0) & 0o002) !== 0;
  const candidates = [
    ...named.flatMap((path) => [path, join(path, "ansible.cfg")]),
    ...(isShared ? [] : [join(cwd, "ansible.cfg")]),
    expandPath("~/.ansible.cfg", cwd, env),
    "/etc/ansible/ansible.cfg",
  ];
  for (const file of candidates) {
    try {
      if (statSync(file).isFile()) return { file, text: readFileSync(file, "utf8") };
    } catch {
      // Missing or unreadable: Ansible goes on to the next as well.
    }
  }
  return { file: "", text: "" };
}

/** Python's configparser as Ansible sets it up. Gives the values by `section.name`. */
export function parseIni(text: string): Map<string, string> {
  const values = new Map<string, string>();
  let section = "";
  let last: { key: string; indent: number } | undefined;
  for (const written of text.split(/\r\n|\r|\n/)) {
    const line = (written.split(/\s;/)[0] ?? "").trim();
    if (line === "" || /^[#;]/.test(line)) continue;
    const indent = written.search(/\S/);
    const separator = line.search(/[=:]/);
    if (last && indent > last.indent) values.set(last.key, `${values.get(last.key)}\n${line}`.trim());
    else if (line.startsWith("[") && line.includes("]")) {
      section = line.slice(1, line.lastIndexOf("]"));
      last = undefined;
    } else if (separator > 0) {
      last = { key: `${section}.${line.slice(0, separator).trim().toLowerCase()}`, indent };
      values.set(last.key, line.slice(separator + 1).trim());
    }
  }
  return values;
}
