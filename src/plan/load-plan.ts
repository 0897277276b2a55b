import { dirname } from "node:path";
import type { YamlFile } from "../formats/yaml/file.ts";
import { ATTEMPT_VARIABLES, type Plan, type PlanSource } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import { buildPlan } from "./build-plan.ts";

interface PlanInputs {
  products: Product[];
  set: Record<string, string>;
  env: Record<string, string>;
}

export function loadPlan(yaml: YamlFile, { products, set, env }: PlanInputs): PlanSource {
  const own = { RERACK_PLAN_DIR: dirname(yaml.path) };
  const build = (attempt: Record<string, string>): Plan =>
    buildPlan(yaml, products, { attempt: { ...attempt, ...own }, set, env });
  const first = build(placeholders(ATTEMPT_VARIABLES));
  // KUBECONFIG is the attempt's only where a product makes one. Elsewhere it is an ordinary variable.
  const made = products.flatMap((product) =>
    product.variables && product.appliesTo(first) ? Object.keys(product.variables(first, "/")) : [],
  );
  const pending = placeholders(ATTEMPT_VARIABLES.filter((name) => name.startsWith("RERACK_") || made.includes(name)));
  return {
    plan: yaml.text.includes("${KUBECONFIG}") ? build(pending) : first,
    fill: (variables) => build({ ...pending, ...variables }),
  };
}

function placeholders(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
}
