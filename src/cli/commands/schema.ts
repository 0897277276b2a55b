import { planJsonSchema } from "../../plan/json-schema.ts";
import { PRODUCTS } from "../../workflows/products.ts";
import { printJson } from "../terminal/streams.ts";

export async function schemaCommand(): Promise<number> {
  printJson(planJsonSchema(PRODUCTS));
  return 0;
}
