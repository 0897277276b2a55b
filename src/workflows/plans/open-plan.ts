import { createHash } from "node:crypto";
import { didYouMean } from "../../formats/suggest.ts";
import type { YamlFile } from "../../formats/yaml/file.ts";
import { FAILURE_CATEGORIES } from "../../model/diagnosis.ts";
import type { Plan, PlanSource } from "../../model/plan.ts";
import { loadPlan } from "../../plan/load-plan.ts";
import type { SecretSource } from "../../plan/variables.ts";
import type { RunOptions } from "../options.ts";
import { PRODUCTS } from "../products.ts";
import type { Request } from "../request.ts";
import { withoutHosts } from "./without.ts";

/** Changes with what a plan says, but not with its comments or layout. */
export function fingerprintOf(yaml: YamlFile): string {
  return createHash("sha256").update(JSON.stringify(yaml.value)).digest("hex");
}

/** The plan, as the command line overrules it. */
export function openPlan(
  { env }: Pick<Request, "env">,
  yaml: YamlFile,
  { set = {}, attempts, repeats, earlyStop, release, without }: RunOptions,
): PlanSource {
  return adjust(loadPlan(yaml, { products: PRODUCTS, set, env }), (plan) => ({
    ...withoutHosts(plan, without),
    release,
    retry: { ...plan.retry, attempts: attempts ?? plan.retry.attempts, repeats: repeats ?? plan.retry.repeats },
    watch: { ...plan.watch, earlyStop: plan.watch.earlyStop && earlyStop !== false },
  }));
}

/** For commands that log in nowhere, and so serve a colleague who lacks the passwords. `secrets` says where those are. */
export function openPlanWithoutSecrets(
  { env }: Pick<Request, "env">,
  yaml: YamlFile,
  { set = {} }: RunOptions,
): { source: PlanSource; secrets: SecretSource[] } {
  const secrets: SecretSource[] = [];
  const onSecret = (source: SecretSource): void => void secrets.push(source);
  return { source: loadPlan(yaml, { products: PRODUCTS, set, env, onSecret }), secrets };
}

export function adjust(source: PlanSource, change: (plan: Plan) => Plan): PlanSource {
  return { plan: change(source.plan), fill: (variables) => change(source.fill(variables)) };
}

export function fixedPlan(plan: Plan): PlanSource {
  return { plan, fill: () => plan };
}

/** Warns of what is valid, but can hardly be meant. */
export function warnOfSlips({ onMessage }: Request, plan: Plan, set: Record<string, string> = {}): void {
  for (const slip of [...unusedVariables(plan, set), ...misspeltRules(plan)]) onMessage(slip);
}

/** A misspelt `--set` would otherwise install the default without a word. */
function unusedVariables({ vars }: Plan, set: Record<string, string>): string[] {
  return Object.keys(set)
    .filter((name) => !Object.hasOwn(vars, name))
    .map((name) => `The plan does not use \${${name}}.${didYouMean(name, Object.keys(vars))}`);
}

/** A misspelt rule would never apply. Ids, which have dashes, cannot all be known, so only categories are. */
function misspeltRules({ retry }: Plan): string[] {
  return Object.keys(retry.rules)
    .filter((key) => !key.includes("-") && !FAILURE_CATEGORIES.includes(key))
    .flatMap((key) => {
      const hint = didYouMean(key, FAILURE_CATEGORIES);
      return hint ? [`retry.rules: no category is called "${key}".${hint}`] : [];
    });
}
