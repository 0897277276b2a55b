import { chmodSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { writeBundle } from "../../evidence/bundle.ts";
import { writeReadable } from "../../files/json-file.ts";
import { readableMode } from "../../files/sharing.ts";
import { messageOf } from "../../model/errors.ts";
import type { Artifacts } from "../../model/event.ts";
import type { RunState } from "../../model/run-state.ts";
import { BUNDLE_FILE, JUNIT_FILE, REPORT_FILE } from "../../store/folders.ts";
import type { Run } from "./run.ts";

const CHECKS_FILE = "checks.json";

/** Writes the reports, and the bundle of a run in which anything failed or a test left artifacts. Never changes the run's result. */
export async function saveArtifacts(run: Run): Promise<void> {
  const { renderers } = run.settings;
  const { state } = run;
  const bundle = needsBundle(state) ? join(state.dir, BUNDLE_FILE) : undefined;
  const artifacts: Artifacts = {
    report: saveText(join(state.dir, REPORT_FILE), () => renderers.report({ ...state, bundle })),
    junit: saveText(join(state.dir, JUNIT_FILE), () => renderers.junit({ ...state, bundle })),
  };
  if (bundle) {
    run.record({ type: "activity", text: "Writing the bundle" });
    saveText(join(state.dir, CHECKS_FILE), () => `${JSON.stringify(state.checks, null, 2)}\n`);
    artifacts.bundleProblem = await pack(run, bundle);
    if (existsSync(bundle)) artifacts.bundle = bundle;
  }
  run.record({ type: "artifacts-saved", ...artifacts });
}

function needsBundle({ status, attempts }: RunState): boolean {
  const hasEvidence = attempts.some((attempt) =>
    attempt.steps.some((step) => step.captured || step.tests?.artifacts.length),
  );
  return hasEvidence || status === "failed" || (status === "interrupted" && attempts.length > 0);
}

function saveText(path: string, render: () => string): string | undefined {
  try {
    writeReadable(path, render());
    return path;
  } catch {
    return undefined;
  }
}

async function pack({ lab, state }: Run, file: string): Promise<string | undefined> {
  try {
    const { problem } = await writeBundle({
      file,
      root: state.dir,
      skip: [
        BUNDLE_FILE,
        ...state.attempts.map(({ workDir }) => relative(state.dir, workDir)),
        `attempt-${state.attempts.length + 1}`,
      ],
      secrets: lab.secrets,
      maxFileBytes: lab.plan.collect.maxFileBytes,
      signal: new AbortController().signal,
    });
    if (existsSync(file)) chmodSync(file, readableMode(state.dir));
    return problem;
  } catch (error) {
    return `The bundle could not be written: ${messageOf(error)}`;
  }
}
