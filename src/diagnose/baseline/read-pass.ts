// Reads the logs of a job that passed: a file, a folder, a bundle or a run's folder.
import { basename, relative } from "node:path";
import type { Secrets } from "../../model/secrets.ts";
import { UsageError } from "../../model/usage-error.ts";
import { RUN_RECORD, type RunRecord, readRunRecord } from "../sources/run-record.ts";
import { readSources, type SourceOptions } from "../sources/sources.ts";
import type { Pass } from "./baseline.ts";
import { digestOf } from "./digest.ts";
import type { PrintedLog } from "./printed.ts";
import { createTap } from "./tap.ts";

export interface Printed {
  logs: PrintedLog[];
  /** Where they are a run's. `prefix` is what the names of its files start with. */
  run?: RunRecord & { prefix: string };
}

export async function readPrinted(path: string, secrets: Secrets, options: SourceOptions): Promise<Printed> {
  const { logs, tap } = createTap(secrets, options.warn);
  let run: Printed["run"];
  for await (const { file, text } of tap(readSources([path], options))) {
    const record = basename(file) === RUN_RECORD ? await readRunRecord(text) : undefined;
    if (record) run = { ...record, prefix: file.slice(0, -RUN_RECORD.length) };
    else for await (const _ of text);
  }
  return { logs, run };
}

/** Of a run, only the steps that passed count. */
export async function readPass(path: string, secrets: Secrets, options: SourceOptions): Promise<Pass> {
  const { logs, run } = await readPrinted(path, secrets, options);
  const pass = run
    ? run.steps.flatMap(({ dir, hasPassed, ...step }) =>
        hasPassed ? digestOf(below(logs, run.prefix + dir), step) : [],
      )
    : digestOf(logs);
  if (pass.length > 0) return pass;
  const problem = run ? `No step of the run in ${path} passed.` : `No log was found in ${path}.`;
  throw new UsageError(`${problem} A baseline is a log, folder, bundle or run of the same job that passed.`);
}

/** The logs in a folder, named from there. */
export function below(logs: PrintedLog[], dir: string): PrintedLog[] {
  return logs
    .filter(({ file }) => file.startsWith(`${dir}/`))
    .map((log) => ({ ...log, file: relative(dir, log.file) }));
}
