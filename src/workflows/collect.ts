import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { capture } from "../engine/failure/capture.ts";
import { writeBundle } from "../evidence/bundle.ts";
import { isOwn } from "../files/sharing.ts";
import type { HostCapture } from "../model/evidence.ts";
import type { Lab } from "../model/lab.ts";
import type { PlanSource } from "../model/plan.ts";
import { redactTexts } from "../redact/texts.ts";
import { BUNDLE_FILE, createFolder, newId } from "../store/folders.ts";
import { planKey, storedRuns } from "../store/summaries.ts";
import type { CaptureOptions, RunOptions } from "./options.ts";
import { copyArtifacts, prepareOutFolder } from "./out-folder.ts";
import { withCaptureFlags } from "./plans/capture-flags.ts";
import { adjust } from "./plans/open-plan.ts";
import { keyOf } from "./prune.ts";
import { type Request, withLab } from "./request.ts";

/** Captures a redacted bundle from the plan's hosts as they are now. */
export function collectEvidence(
  request: Request,
  written: PlanSource,
  options: RunOptions & CaptureOptions,
): Promise<{ bundle?: string; hosts: HostCapture[] }> {
  const source = adjust(written, (plan) => withCaptureFlags(plan, options));
  prepareOutFolder(options.out);
  request.onStart?.();
  return withLab({ ...request, isAttended: undefined }, source, options, async (lab) => {
    const root = createFolder(lab.home, "collections", newId());
    const [dir, file] = [join(root, "evidence"), join(root, BUNDLE_FILE)];
    const hosts = await capture(lab.at(lastWorkDir(lab)), { dir, failedStep: {}, signal: request.signal });
    const { problem } = await writeBundle({
      file,
      root,
      skip: [BUNDLE_FILE],
      secrets: lab.secrets,
      maxFileBytes: lab.plan.collect.maxFileBytes,
      signal: new AbortController().signal,
    });
    if (problem) request.onMessage(`${problem} What was captured, not redacted, is in ${dir}`);
    else rmSync(dir, { recursive: true, force: true });
    const bundle = existsSync(file) ? file : undefined;
    copyArtifacts({ bundle }, options.out, request.onMessage);
    return { bundle, hosts: redactTexts(hosts, lab.secrets) };
  });
}

/** The plan's latest install has the kubeconfig and the installer's state. It may still be running. */
function lastWorkDir({ home, plan }: Lab): string | undefined {
  for (const run of storedRuns(home))
    if (planKey(run) === keyOf(plan) && run.installDir) return isOwn(run.dir) ? run.installDir : undefined;
  return undefined;
}
