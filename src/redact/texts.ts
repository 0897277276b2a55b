import type { Secrets } from "../model/secrets.ts";
import { isSecretName } from "./secret-names.ts";

// The fields that can hold what a user or a tool wrote. Ids, statuses and paths must stay as they are.
const TEXT_FIELDS = new Set([
  "name",
  "message",
  "fix",
  "summary",
  "text",
  "stage",
  "detail",
  "reason",
  "warnings",
  "vars",
]);
const MAX_TEXT_LENGTH = 4000;

/** Redacts the texts in a JSON value. Long ones are cut only afterwards, so that no half of a secret is left. */
export function redactTexts<Value>(value: Value, secrets: Secrets, isText = false): Value {
  if (typeof value === "string") return (isText ? secrets.redact(value).slice(0, MAX_TEXT_LENGTH) : value) as Value;
  if (Array.isArray(value)) return value.map((item) => redactTexts(item, secrets, isText)) as Value;
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    redactTexts(item, secrets, isText || TEXT_FIELDS.has(key)),
  ]);
  return Object.fromEntries(entries);
}

export function secretsInEnvironment(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, value]) => (isSecretName(name) && value.length >= 6 ? value : []));
}
