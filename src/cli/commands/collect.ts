import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { capture } from "../../engine/capturing.ts";
import { Interrupts } from "../../engine/interrupts.ts";
import { redactTexts } from "../../engine/redaction.ts";
import { scopeOf } from "../../engine/session.ts";
import { writeBundle } from "../../evidence/bundle.ts";
import { printable } from "../../formats/text.ts";
import type { PlanSource } from "../../model/plan.ts";
import { withSpinner } from "../../output/spinner.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { BUNDLE_FILE, createFolder, newId } from "../../store/folders.ts";
import { planKey, storedRuns } from "../../store/summaries.ts";
import { withBench } from "../bench.ts";
import { withCaptureFlags } from "../capture-flags.ts";
import { rerackHome } from "../home.ts";
import { keyOf } from "../housekeeping.ts";
import type { CaptureOptions, RunOptions } from "../options.ts";
import { copyArtifacts, prepareOutFolder } from "../out-folder.ts";
import { adjust, fixedPlan, openPlan, planIn, readPlanFile } from "../plan-file.ts";
import { print, printJson, tell } from "../streams.ts";

export function collectCommand(path: string | undefined, options: RunOptions & CaptureOptions): Promise<number> {
  const needsNoPlan = path === undefined && options.host !== undefined && !planIn(".");
  const written = needsNoPlan ? fixedPlan(basePlan("collect", process.cwd())) : openPlan(readPlanFile(path), options);
  const source = adjust(written, (plan) => withCaptureFlags(plan, options));
  prepareOutFolder(options.out);
  return withBench(source, options, async (bench) => {
    const interrupts = new Interrupts();
    const root = createFolder(rerackHome(), "collections", newId());
    const [dir, file] = [join(root, "evidence"), join(root, BUNDLE_FILE)];
    const workDir = lastWorkDir(source);
    const { hosts, problem } = await withSpinner("Capturing evidence", async () => {
      const captured = await capture(bench, {
        dir,
        scope: workDir ? scopeOf({ workDir }) : undefined,
        failedStep: {},
        signal: interrupts.signal,
      });
      const { maxFileBytes } = bench.plan.collect;
      const packing = {
        file,
        root,
        skip: [BUNDLE_FILE],
        secrets: bench.secrets,
        maxFileBytes,
        signal: new AbortController().signal,
      };
      return { hosts: redactTexts(captured, bench.secrets), ...(await writeBundle(packing)) };
    });
    if (problem) tell(`${problem} What was captured, not redacted, is in ${dir}`);
    else rmSync(dir, { recursive: true, force: true });

    const bundle = existsSync(file) ? file : undefined;
    copyArtifacts({ bundle }, options.out);
    const lines = hosts.map(({ name, status, reason }) =>
      printable(`${name}: ${status}${reason ? ` (${reason})` : ""}`),
    );
    if (options.json) printJson({ bundle, hosts });
    else print([...lines, ...(bundle ? [`Bundle: ${bundle}`] : [])].join("\n"));
    return interrupts.signal.aborted ? interrupts.exitCode : Number(!bundle);
  });
}

/** The plan's latest install has the kubeconfig and the installer's state. It may still be running. */
function lastWorkDir({ plan }: PlanSource): string | undefined {
  for (const run of storedRuns(rerackHome())) if (planKey(run) === keyOf(plan) && run.installDir) return run.installDir;
  return undefined;
}
