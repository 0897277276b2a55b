import { dirname, join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";

/** An attempt's variables can hold secrets, so they are kept in a private file and not in the event log. */
function variablesFile(workDir: string): string {
  return join(dirname(workDir), ".variables.json");
}

/** `$RERACK_OUTPUT`, to which steps append variables. */
export function outputFile(workDir: string): string {
  return join(dirname(workDir), ".output");
}

export function addVariables(workDir: string, added: Record<string, string>): void {
  writeVariables(workDir, { ...readVariables(workDir), ...added });
}

export function readVariables(workDir: string): Record<string, string> {
  return readJson<Record<string, string>>(variablesFile(workDir)) ?? {};
}

export function writeVariables(workDir: string, variables: Record<string, string>): void {
  writeJson(variablesFile(workDir), variables);
}
