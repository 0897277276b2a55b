import { accessSync, constants, copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../model/errors.ts";
import type { Artifacts } from "../model/event.ts";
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
