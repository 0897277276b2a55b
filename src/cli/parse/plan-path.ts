import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { YamlFile } from "../../formats/yaml/file.ts";
import { UsageError } from "../../model/usage-error.ts";
import { readPlan } from "../../plan/read-plan.ts";

const DEFAULT_NAMES = ["rerack.yaml", "rerack.yml"];

export function planIn(dir: string): string | undefined {
  return DEFAULT_NAMES.map((name) => join(dir, name)).find((file) => existsSync(file));
}

/** `path` is a plan, or a folder that has one. */
export function findPlanFile(path = "."): string {
  if (!existsSync(path) || !statSync(path).isDirectory()) return path;
  const file = planIn(path);
  if (file) return file;
  throw new UsageError(
    `There is no rerack.yaml in ${path === "." ? "this folder" : path}. Name a plan, or write one with: rerack init`,
  );
}

export function readPlanFile(path?: string): YamlFile {
  return readPlan(findPlanFile(path));
}
