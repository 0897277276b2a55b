import { dirname, join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";

/** An attempt's variables can hold secrets, so they are kept in a private file and not in the event log. */
function variablesFile(workDir: string): string {
  return join(dirname(workDir), ".variables.json");
}

export function readVariables(workDir: string): Record<string, string> {
  return readJson<Record<string, string>>(variablesFile(workDir)) ?? {};
}

export function writeVariables(workDir: string, variables: Record<string, string>): void {
  writeJson(variablesFile(workDir), variables);
}
