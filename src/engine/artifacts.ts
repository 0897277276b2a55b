import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { writeBundle } from "../evidence/bundle.ts";
import { writeWhole } from "../files/json-file.ts";
import { messageOf } from "../model/errors.ts";
import type { Artifacts } from "../model/event.ts";
import type { RunState } from "../model/run-state.ts";
import { BUNDLE_FILE, JUNIT_FILE, REPORT_FILE } from "../store/folders.ts";
import type { Renderers, Session } from "./session.ts";

const CHECKS_FILE = "checks.json";

/** Writes the reports, and the bundle of a run in which anything failed. Never changes the run's result. */
export async function saveArtifacts(session: Session, renderers: Renderers): Promise<void> {
  const { recorder } = session;
  const { run } = recorder;
  const bundle = needsBundle(run) ? join(run.dir, BUNDLE_FILE) : undefined;
  const artifacts: Artifacts = {
    report: saveText(join(run.dir, REPORT_FILE), () => renderers.report({ ...run, bundle })),
    junit: saveText(join(run.dir, JUNIT_FILE), () => renderers.junit({ ...run, bundle })),
  };
  if (bundle) {
    recorder.record({ type: "activity", text: "Writing the bundle" });
    saveText(join(run.dir, CHECKS_FILE), () => `${JSON.stringify(run.checks, null, 2)}\n`);
    artifacts.bundleProblem = await pack(session, bundle);
    if (existsSync(bundle)) artifacts.bundle = bundle;
  }
  recorder.record({ type: "artifacts-saved", ...artifacts });
}

function needsBundle({ status, attempts }: RunState): boolean {
  const hasEvidence = attempts.some((attempt) => attempt.steps.some((step) => step.captured));
  return hasEvidence || status === "failed" || (status === "interrupted" && attempts.length > 0);
}

function saveText(path: string, render: () => string): string | undefined {
  try {
    writeWhole(path, render());
    return path;
  } catch {
    return undefined;
  }
}

async function pack({ bench, recorder: { run } }: Session, file: string): Promise<string | undefined> {
  try {
    const { problem } = await writeBundle({
      file,
      root: run.dir,
      skip: [
        BUNDLE_FILE,
        ...run.attempts.map(({ workDir }) => relative(run.dir, workDir)),
        `attempt-${run.attempts.length + 1}`,
      ],
      secrets: bench.secrets,
      maxFileBytes: bench.plan.collect.maxFileBytes,
      signal: new AbortController().signal,
    });
    return problem;
  } catch (error) {
    return `The bundle could not be written: ${messageOf(error)}`;
  }
}
