import { isMapping, VaultValue, type YamlPath } from "../formats/yaml/file.ts";
import { HOST_VARIABLES } from "../model/plan.ts";
import type { Problems } from "./problems.ts";
import { VariableError, type Variables } from "./variables.ts";
import { splitWords } from "./words.ts";

interface Expansion {
  variables: Variables;
  problems: Problems;
  /** The step kinds whose value is an argument list. */
  argumentKinds: string[];
}

const STEP_KEY = /^(?:prepare|cleanup|steps|tests|finally)\.\d+(?:\.recover\.\d+)?\.([^.]+)$/;
const OTHER_ARGUMENTS = /^(checks\.\d+\.command|collect\.commands\.\d+|notify\.command)$/;

/** Splits argument strings into words, and only then fills in variables, so that a value stays one word. */
export function expand(value: unknown, path: YamlPath, expansion: Expansion): unknown {
  if (value instanceof VaultValue) {
    expansion.problems.add(path, "only Ansible can read a !vault value. Use { env: NAME } or { file: PATH }.");
    return "";
  }
  if (Array.isArray(value)) return value.map((item, index) => expand(item, [...path, index], expansion));
  if (isMapping(value)) {
    const isPerHost = "forEach" in value && STEP_KEY.test([...path, "forEach"].join("."));
    const within = isPerHost ? { ...expansion, variables: expansion.variables.leaving(HOST_VARIABLES) } : expansion;
    const entries = Object.entries(value).filter(([key, item]) => !isLeftOut([...path, key], item));
    return Object.fromEntries(entries.map(([key, item]) => [key, expandEntry(item, [...path, key], within)]));
  }
  if (typeof value !== "string") return value;
  if (!holdsArguments(path, expansion)) return fill(value, path, expansion);
  const words = splitWords(value);
  if (!words) expansion.problems.add(path, "a quote is not closed. Close it, or write the arguments as a list.");
  return words?.map((word) => fill(word, path, expansion));
}

/** An empty key is as good as none, and top-level `x-` keys only hold anchors. */
function isLeftOut(path: YamlPath, value: unknown): boolean {
  if (path.length === 1 && String(path[0]).startsWith("x-")) return true;
  return value === null && !STEP_KEY.test(path.join(".")) && !holdsVariables(path);
}

function expandEntry(value: unknown, path: YamlPath, expansion: Expansion): unknown {
  if (value === null && holdsVariables(path)) return "";
  // A default that is overruled or never used need not be complete.
  return path.length === 2 && path[0] === "vars" ? value : expand(value, path, expansion);
}

function holdsVariables(path: YamlPath): boolean {
  return (path.length === 2 && path[0] === "vars") || (path.length > 2 && path.at(-2) === "env");
}

function holdsArguments(path: YamlPath, { argumentKinds }: Expansion): boolean {
  const dotted = path.join(".");
  return OTHER_ARGUMENTS.test(dotted) || argumentKinds.includes(STEP_KEY.exec(dotted)?.[1] ?? "");
}

function fill(text: string, path: YamlPath, { variables, problems }: Expansion): string {
  try {
    if (text.includes("\0")) throw new VariableError("a NUL character cannot be passed on. Remove it.");
    return variables.fill(text);
  } catch (error) {
    if (!(error instanceof VariableError)) throw error;
    problems.add(path, error.message);
    return text;
  }
}
