import { readSmallFile } from "../../files/small-file.ts";
import { FileError, isMapping, parseYaml, type YamlFile } from "../../formats/yaml/file.ts";
import { splitWords } from "../../plan/words.ts";
import { isSecretName } from "../../redact/secret-names.ts";
import { valuesOf } from "./arguments.ts";
import type { PlaybookCall } from "./call.ts";
import { expandPath } from "./config-file.ts";

/** Variables from one source. */
export interface VariableSet {
  /** Undefined where rerack cannot read them, as in a vault. */
  values?: Record<string, unknown>;
  /** Absent for those written on the command line. */
  yaml?: YamlFile;
}

/** The sets given with -e, of which the last wins. */
export function extraVariables({ args, cwd, env }: PlaybookCall): VariableSet[] {
  return valuesOf(args, "--extra-vars").map((given) => {
    if (given.startsWith("@")) return readVariableFile(expandPath(given.slice(1), cwd, env));
    if (/^[[{]/.test(given)) return { values: parseVariables("-e", given).values };
    // Ansible takes a quote that is left open as text.
    const words = splitWords(given) ?? given.split(/\s+/);
    const pairs = words.map((word) => /^([^=]+)=(.*)$/s.exec(word)?.slice(1)).filter((pair) => pair !== undefined);
    return { values: Object.fromEntries(pairs) };
  });
}

export function readVariableFile(file: string): VariableSet {
  const text = readSmallFile(file);
  return text === undefined ? {} : parseVariables(file, text);
}

function parseVariables(file: string, text: string): VariableSet {
  try {
    const yaml = parseYaml(file, text, { allowDuplicateKeys: true });
    const values = yaml.value ?? {};
    return isMapping(values) ? { values, yaml } : {};
  } catch (error) {
    if (error instanceof FileError) return {};
    throw error;
  }
}

/** The values below secret names, at any depth. */
export function secretsAmong(value: unknown, name = ""): string[] {
  if (typeof value === "string") return isSecretName(name) && !value.includes("{{") ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((inner) => secretsAmong(inner, name));
  if (!isMapping(value)) return [];
  // Each entry of `passwords: {root: x}` is one, though its own name does not say so.
  const inherits = /(passwords|secrets)$/i.test(name);
  return Object.entries(value).flatMap(([key, inner]) => secretsAmong(inner, inherits ? name : key));
}
