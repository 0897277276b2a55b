import { chmodSync, cpSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf } from "../../model/errors.ts";
import type { StepStatus } from "../../model/event.ts";
import { hasBegunInstall } from "../../model/run-state.ts";
import { outputFile, writeVariables } from "../../store/variables.ts";
import type { Run } from "./run.ts";

/** The run cannot go on, for a reason that no step or check records. */
export class RunStopped extends Error {}

export function startAttempt(run: Run): void {
  const { state } = run;
  const number = state.attempts.length + 1;
  const installed = run.lab.plan.only?.workDir;
  const workDir = installed ?? join(state.dir, `attempt-${number}`, "work");
  if (!installed) prepareWorkDir(run, workDir, number);
  run.boots.expectNone(run.lab.plan.hosts);
  run.record({ type: "attempt-started", number, workDir });
}

function prepareWorkDir(run: Run, workDir: string, number: number): void {
  const { state } = run;
  // A crash may have left half a copy.
  rmSync(dirname(workDir), { recursive: true, force: true });
  mkdirSync(workDir, { recursive: true, mode: 0o700 });
  const variables: Record<string, string> = Object.assign(
    {
      RERACK_ATTEMPT: String(number),
      RERACK_PLAN_DIR: run.lab.plan.dir,
      RERACK_WORK_DIR: workDir,
      RERACK_OUTPUT: outputFile(workDir),
      RERACK_PREVIOUS_WORK_DIR: state.attempts.findLast(hasBegunInstall)?.workDir ?? run.history.installDir ?? "",
    },
    ...run.lab.products.map((product) => product.variables?.(run.lab.plan, workDir)),
  );
  writeVariables(workDir, variables);
  const { assets } = run.lab.at(workDir).plan;
  if (assets) copyAssets(assets, workDir, run.lab.home);
}

/** Links are followed, as the installer rewrites and deletes its inputs. */
function copyAssets(assets: string, workDir: string, home: string): void {
  try {
    const ownFiles = realpathSync(home);
    for (const name of readdirSync(assets).filter((entry) => entry !== ".git")) {
      const source = join(assets, name);
      if (`${ownFiles}/`.startsWith(`${realpathSync(source)}/`)) continue;
      cpSync(source, join(workDir, name), { recursive: true, dereference: true, filter: () => true });
    }
    for (const name of readdirSync(workDir, { recursive: true, encoding: "utf8" })) {
      const copy = join(workDir, name);
      chmodSync(copy, statSync(copy).mode | 0o200);
    }
  } catch (error) {
    if (codeOf(error) === "ENOSPC") throw error;
    throw new RunStopped(`Cannot copy the assets in ${assets}: ${messageOf(error)}. Check \`assets\` in the plan.`);
  }
}

/** Before each step, as the one before it may have written the configs. */
export async function leaveOutHosts(run: Run): Promise<void> {
  if (!run.lab.plan.leftOut) return;
  for (const product of run.lab.products) {
    const refusal = await product.leaveOut?.(run.labNow());
    if (refusal) throw new RunStopped(refusal);
  }
}

export async function endAttempt(run: Run, status: StepStatus): Promise<void> {
  await run.releases.endAttempt();
  run.record({ type: "attempt-finished", status });
}
