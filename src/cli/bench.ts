import { Workbench } from "../engine/workbench.ts";
import { didYouMean } from "../formats/suggest.ts";
import type { PlanSource } from "../model/plan.ts";
import { environment, rerackHome } from "./home.ts";
import type { CheckOptions } from "./options.ts";
import { PRODUCTS } from "./products.ts";
import { tell } from "./streams.ts";

/** Runs `work` with a workbench for the plan, and closes its connections afterwards. */
export async function withBench<Result>(
  source: PlanSource,
  { offline = false, isAttended = () => false }: { offline?: boolean; isAttended?: () => boolean },
  work: (bench: Workbench) => Promise<Result>,
): Promise<Result> {
  const bench = new Workbench({
    source,
    products: PRODUCTS,
    home: rerackHome(),
    env: environment(),
    offline,
    isAttended,
  });
  try {
    return await work(bench);
  } finally {
    await bench.close();
  }
}

export function warnOfUnknownChecks(bench: Workbench, { skipCheck = [] }: CheckOptions): void {
  const known = [...bench.checks(), ...PRODUCTS.flatMap(({ checks }) => checks ?? [])].map(({ id }) => id);
  for (const id of skipCheck.filter((given) => !known.includes(given))) {
    tell(`No check is called "${id}".${didYouMean(id, known) || " See: rerack check --list"}`);
  }
}
