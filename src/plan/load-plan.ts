import { dirname } from "node:path";
import type { YamlFile } from "../formats/yaml/file.ts";
import { ATTEMPT_VARIABLES, type Plan, type PlanSource } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import { buildPlan } from "./build-plan.ts";
import { placeholders, type VariableSources } from "./variables.ts";

interface PlanInputs {
  products: Product[];
  set: Record<string, string>;
  env: Record<string, string>;
  /** Told where each password is kept, in place of reading it. */
  onSecret?: VariableSources["onSecret"];
}

export function loadPlan(yaml: YamlFile, { products, set, env, onSecret }: PlanInputs): PlanSource {
  const own = { RERACK_PLAN_DIR: dirname(yaml.path) };
  // What a step in the plan itself is seen to set needs no entry in `vars`.
  const later = [
    ...yaml.text
      .split("\n")
      .filter((line) => line.includes("RERACK_OUTPUT"))
      .join("\n")
      .matchAll(/\b(\w+)=/g),
  ].flatMap(([, name]) => name ?? []);
  const build = (attempt: Record<string, string>): Plan =>
    buildPlan(yaml, products, { attempt: { ...attempt, ...own }, set, env, later, onSecret });
  const first = build(placeholders(ATTEMPT_VARIABLES));
  // KUBECONFIG is the attempt's only where a product makes one. Elsewhere it is an ordinary variable.
  const made = products.flatMap((product) =>
    product.variables && product.appliesTo(first) ? Object.keys(product.variables(first, "/")) : [],
  );
  const pending = placeholders(ATTEMPT_VARIABLES.filter((name) => name.startsWith("RERACK_") || made.includes(name)));
  let filled: { key: string; plan: Plan } | undefined;
  return {
    plan: yaml.text.includes("${KUBECONFIG}") ? build(pending) : first,
    // It is asked for several times in each step, and the variables seldom change.
    fill(variables) {
      const key = JSON.stringify(variables);
      if (filled?.key !== key) filled = { key, plan: build({ ...pending, ...variables }) };
      return filled.plan;
    },
  };
}
