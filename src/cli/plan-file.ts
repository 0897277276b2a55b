import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { didYouMean } from "../formats/suggest.ts";
import { FAILURE_CATEGORIES } from "../model/diagnosis.ts";
import type { Plan, PlanSource } from "../model/plan.ts";
import { UsageError } from "../model/usage-error.ts";
import { loadPlan } from "../plan/load-plan.ts";
import { readYamlFile, type YamlFile } from "../plan/yaml-file.ts";
import { environment } from "./home.ts";
import type { RunOptions } from "./options.ts";
import { PRODUCTS } from "./products.ts";
import { tell } from "./streams.ts";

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
  return readYamlFile(findPlanFile(path));
}

/** Changes with what a plan says, but not with its comments or layout. */
export function fingerprintOf(yaml: YamlFile): string {
  return createHash("sha256").update(JSON.stringify(yaml.value)).digest("hex");
}

/** The plan, as the command line overrules it. */
export function openPlan(yaml: YamlFile, { set = {}, attempts, repeats, earlyStop }: RunOptions): PlanSource {
  return adjust(loadPlan(yaml, { products: PRODUCTS, set, env: environment() }), (plan) => ({
    ...plan,
    retry: { ...plan.retry, attempts: attempts ?? plan.retry.attempts, repeats: repeats ?? plan.retry.repeats },
    watch: { ...plan.watch, earlyStop: plan.watch.earlyStop && earlyStop !== false },
  }));
}

export function adjust(source: PlanSource, change: (plan: Plan) => Plan): PlanSource {
  return { plan: change(source.plan), fill: (variables) => change(source.fill(variables)) };
}

export function fixedPlan(plan: Plan): PlanSource {
  return { plan, fill: () => plan };
}

/** Tells of what is valid, but can hardly be meant. */
export function warnOfSlips(plan: Plan, set: Record<string, string> = {}): void {
  warnOfUnusedVariables(plan, set);
  warnOfMisspeltRules(plan);
}

/** A misspelt `--set` would otherwise install the default without a word. */
function warnOfUnusedVariables(plan: Plan, set: Record<string, string>): void {
  for (const name of Object.keys(set).filter((given) => !Object.hasOwn(plan.vars, given))) {
    tell(`The plan does not use \${${name}}.${didYouMean(name, Object.keys(plan.vars))}`);
  }
}

/** A misspelt rule would never apply. Ids, which have dashes, cannot all be known, so only categories are. */
function warnOfMisspeltRules({ retry }: Plan): void {
  for (const key of Object.keys(retry.rules).filter(
    (given) => !given.includes("-") && !FAILURE_CATEGORIES.includes(given),
  )) {
    const hint = didYouMean(key, FAILURE_CATEGORIES);
    if (hint) tell(`retry.rules: no category is called "${key}".${hint}`);
  }
}
