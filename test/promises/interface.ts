import { buildProgram } from "../../src/cli/parse/program.ts";
import { listChecks } from "../../src/engine/lab/open-lab.ts";
import { planJsonSchema } from "../../src/plan/json-schema.ts";
import { PRODUCTS } from "../../src/workflows/products.ts";

function keysIn(schema, prefix) {
  const own = Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => [
    prefix + key,
    ...keysIn(inner, `${prefix}${key}.`),
  ]);
  const alternatives = [...(schema.anyOf ?? []), ...(schema.items ? [schema.items] : [])];
  return [...own, ...alternatives.flatMap((inner) => keysIn(inner, prefix))];
}

/** One line for each command with its flags, for each plan key and for each check id. */
export function currentInterface() {
  const flags = buildProgram().commands.flatMap((command) =>
    command.options.map(({ long, required }) => `flag ${command.name()} ${long}${required ? " VALUE" : ""}`),
  );
  const schema = planJsonSchema(PRODUCTS);
  const keys = [...keysIn(schema, "key "), ...keysIn(schema.$defs.step, "key STEP.")];
  return [...new Set([...flags, ...keys, ...listChecks(PRODUCTS).map(({ id }) => `check ${id}`)])].sort();
}
