import {
  accessSync,
  constants,
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join, normalize, relative } from "node:path";
import { pipeline } from "node:stream/promises";
import { entriesOf } from "../formats/archive-entries.ts";
import { decompress } from "../formats/packing.ts";
import { codeOf, messageOf } from "../model/errors.ts";
import type { Artifacts } from "../model/event.ts";
import { type RunState, testExecutions } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { BUNDLE_FILE, JUNIT_FILE, REPORT_FILE } from "../store/folders.ts";

/** Before the run, so that a wrong `--out` does not show only an hour later. */
export function prepareOutFolder(out: string | undefined): void {
  if (out === undefined) return;
  try {
    mkdirSync(out, { recursive: true });
    accessSync(out, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write to ${out} (${codeOf(error)}). Give --out a folder that you can write to.`);
  }
}

/** For a run's own `--out`, where an earlier run's bundle would pass for this one's. */
export function replaceArtifacts(run: Artifacts, out: string | undefined, warn: (message: string) => void): void {
  try {
    if (out !== undefined && !run.bundle) rmSync(join(out, BUNDLE_FILE), { force: true });
  } catch (error) {
    warn(`Could not remove the earlier bundle in ${out}: ${messageOf(error)}`);
  }
  copyArtifacts(run, out, warn);
}

/** The tests' artifacts, as the bundle has them: redacted. Each step's go to `artifacts/STEP/`. */
export async function exportTestArtifacts(
  run: RunState,
  out: string | undefined,
  warn: (message: string) => void,
): Promise<void> {
  const steps = testExecutions(run.attempts.at(-1)).filter(({ tests }) => tests?.artifacts.length);
  if (out === undefined || !run.bundle || steps.length === 0) return;
  try {
    for (const { dir } of steps) rmSync(join(out, "artifacts", basename(dir)), { recursive: true, force: true });
    for await (const { name, bytes } of entriesOf(decompress(createReadStream(run.bundle), "gzip"), "tar")) {
      const inRun = name.slice(name.indexOf("/") + 1);
      const step = steps.find(({ dir }) => normalize(inRun).startsWith(`${dir}/artifacts/`));
      if (!step) continue;
      const file = join(out, "artifacts", basename(step.dir), relative(join(step.dir, "artifacts"), inRun));
      mkdirSync(dirname(file), { recursive: true });
      await pipeline(bytes, createWriteStream(file));
    }
  } catch (error) {
    warn(`Could not copy the tests' artifacts to ${out}: ${messageOf(error)}`);
  }
}

/** A failure here never changes a run's result. */
export function copyArtifacts(
  { bundle, report, junit }: Artifacts,
  out: string | undefined,
  warn: (message: string) => void,
): void {
  if (out === undefined) return;
  try {
    mkdirSync(out, { recursive: true });
    for (const [name, source] of [
      [BUNDLE_FILE, bundle],
      [REPORT_FILE, report],
      [JUNIT_FILE, junit],
    ] as const) {
      if (source && existsSync(source) && source !== join(out, name)) copyFileSync(source, join(out, name));
    }
  } catch (error) {
    warn(`Could not copy the results to ${out}: ${messageOf(error)}`);
  }
}
