import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { quoteCommand } from "../../formats/text.ts";
import type { RunState } from "../../model/run-state.ts";
import { UsageError } from "../../model/usage-error.ts";
import { findRecord } from "../../store/find.ts";
import { requireOwn } from "../../store/folders.ts";
import { storedRuns } from "../../store/summaries.ts";
import { readVariables } from "../../store/variables.ts";
import { rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { planIn } from "../parse/plan-path.ts";
import { print, printJson } from "../terminal/streams.ts";

export async function envCommand(id: string | undefined, { json }: CommonOptions): Promise<number> {
  const found = findRecord(rerackHome(), id ?? latestInstall());
  if (!("run" in found))
    throw new UsageError(`${found.loop.id} is a loop. Name one of its runs: rerack runs --loop ${found.loop.id}`);
  requireOwn(found.run, "read its kubeconfig");
  const kubeconfig = kubeconfigOf(found.run);
  if (!kubeconfig)
    throw new UsageError(`Run ${found.run.id} has no kubeconfig. See how far it got: rerack show ${found.run.id}`);
  if (json) printJson({ id: found.run.id, kubeconfig });
  else print(`export KUBECONFIG=${quoteCommand([kubeconfig])}`);
  return 0;
}

/** Of the plan in this folder, if there is one: the latest run of all may be another rack's. */
function latestInstall(): string {
  const plan = planIn(".");
  for (const run of storedRuns(rerackHome()))
    if (run.installDir && (!plan || run.planFile === resolve(plan))) return run.dir;
  throw new UsageError(`No run${plan ? ` of ${plan}` : ""} has installed a cluster yet. Start one with: rerack run`);
}

/** A run that is still going has none on record yet. */
function kubeconfigOf({ kubeconfig, attempts }: RunState): string | undefined {
  const workDir = attempts.at(-1)?.workDir;
  return [kubeconfig, workDir && readVariables(workDir).KUBECONFIG].find((file) => file && existsSync(file));
}
