import type * as z from "zod";
import { didYouMean } from "../formats/suggest.ts";
import { FileError, type Problem, placeIn, type YamlFile, type YamlPath } from "../formats/yaml/file.ts";

const TYPE_WORDS: Record<string, string> = {
  string: "a single value",
  array: "a list",
  object: "a block of keys and values",
  record: "a block of keys and values",
};

/** Gathers all that is wrong with a plan, so that it is told at once. No message quotes a value. */
export class Problems {
  readonly #yaml: YamlFile;
  readonly #found: (Problem & { where: string })[] = [];

  constructor(yaml: YamlFile) {
    this.#yaml = yaml;
  }

  add(path: YamlPath, message: string): void {
    const where = describePath(path);
    // A value that could not be filled in would be blamed a second time by the schema.
    if (where !== "" && this.#found.some((problem) => problem.where === where)) return;
    this.#found.push({ ...placeIn(this.#yaml, path), where, message: where ? `${where}: ${message}` : message });
  }

  /** `otherKeys` are valid beside the schema's own, and are offered for a misspelt one. */
  parse<Value>(schema: z.ZodType<Value>, value: unknown, path: YamlPath, otherKeys: string[] = []): Value | undefined {
    const result = schema.safeParse(value, { error: explain });
    for (const issue of result.error?.issues ?? [])
      this.#addIssue(issue, path, issue.path.length === 0 ? otherKeys : []);
    return result.data;
  }

  throwIfAny(): void {
    if (this.#found.length === 0) return;
    const problems = this.#found.map(({ file, line, message }) => ({ file, line, message }));
    throw new FileError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  }

  #addIssue(issue: z.core.$ZodIssue, base: YamlPath, otherKeys: string[]): void {
    const path = [...base, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      const known = [...issue.message.split(" "), ...otherKeys];
      for (const key of issue.keys) this.add([...path, key], `unknown key.${suggestKey(key, known)}`);
      return;
    }
    // Where the value has the shape of just one alternative, that one's complaints say more.
    const fitting = issue.code === "invalid_union" ? issue.errors.filter(hasRightShape) : [];
    const inner = issue.code === "invalid_key" ? [issue.issues] : fitting;
    if (inner.length === 1) for (const nested of inner[0] ?? []) this.#addIssue(nested, path, []);
    else this.add(path, /[.?]$/.test(issue.message) ? issue.message : `${issue.message}.`);
  }
}

export function suggestKey(key: string, known: string[]): string {
  // Any short key is within two letters of another, so a guess would mislead.
  return (key.length > 2 && didYouMean(key, known)) || ` Expected one of: ${known.join(", ")}.`;
}

function hasRightShape(issues: z.core.$ZodIssue[]): boolean {
  return !issues.some(({ code, path }) => path.length === 0 && (code === "invalid_type" || code === "invalid_union"));
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  const missing = issue.input === undefined ? "missing; " : "";
  switch (issue.code) {
    case "unrecognized_keys":
      // The finished issue no longer knows its schema, so the known keys travel in the message.
      return issue.inst && "shape" in issue.inst ? Object.keys(issue.inst.shape ?? {}).join(" ") : "";
    case "invalid_type":
      return `${missing}expected ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
    case "invalid_value": {
      const hint = typeof issue.input === "string" ? didYouMean(issue.input, issue.values.map(String)) : "";
      return `${missing}expected one of: ${issue.values.join(", ")}.${hint}`;
    }
    default:
      return undefined;
  }
}

/** `hosts[2].bmc.address`, counting from 1 as people do. */
function describePath(path: YamlPath): string {
  const parts = path.map((key) => (typeof key === "number" ? `[${key + 1}]` : `.${String(key)}`));
  return parts.join("").replace(/^\./, "");
}
