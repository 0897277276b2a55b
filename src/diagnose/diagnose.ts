import { basename } from "node:path";
import type { Diagnosis } from "../model/diagnosis.ts";
import { UsageError } from "../model/usage-error.ts";
import { placeOf } from "./layout.ts";
import { rank, type ScannedLog } from "./rank.ts";
import { RUN_RECORD, type RunRecord, readRunRecord } from "./run-record.ts";
import { scanLog } from "./scan.ts";
import type { SignatureSet } from "./signatures.ts";
import { type Limits, readSources } from "./sources.ts";

const MAX_WARNINGS = 20;

export interface DiagnoseOptions {
  /** The run is known to have failed, so the answer is never `none`. */
  failed?: boolean;
  /** Ends the reading. The answer then rests on what was read so far. */
  signal?: AbortSignal;
  /** Files are named relative to this folder. */
  root?: string;
  limits?: Limits;
}

/** The best-supported cause in logs, folders and archives. Only what looks like a secret is masked in its evidence. */
export async function diagnose(
  paths: string[],
  signatures: SignatureSet,
  options: DiagnoseOptions = {},
): Promise<Diagnosis> {
  const warnings = new Set<string>();
  const warn = (message: string): void => {
    if (warnings.size < MAX_WARNINGS) warnings.add(message);
  };
  const logs: ScannedLog[] = [];
  const runs = new Map<string, RunRecord>();
  let hasRead = false;
  for await (const { file, path, text } of readSources(paths, { ...options, warn })) {
    hasRead = true;
    if (basename(file) === RUN_RECORD) {
      const record = await readRunRecord(text);
      if (record) runs.set(file.slice(0, -RUN_RECORD.length), record);
    } else {
      const facts = await scanLog(text, signatures.all());
      if (facts.success || facts.tallies.size > 0) logs.push({ file, ...placeOf(path), ...facts });
    }
  }
  if (!hasRead && !options.failed) {
    const advice = `No log was found in ${paths.join(", ")}. Name a text file, a folder, or a tar or zip archive.`;
    throw new UsageError([...warnings, advice].join("\n"));
  }
  const diagnosis = rankWithRuns(logs, runs, options.failed ?? false);
  return warnings.size > 0 ? { ...diagnosis, warnings: [...warnings] } : diagnosis;
}

/** Of a run, only the last step that failed counts. `runs` is keyed by the prefix of each run's files. */
function rankWithRuns(logs: ScannedLog[], runs: Map<string, RunRecord>, failed: boolean): Diagnosis {
  const counts = ({ file }: ScannedLog): boolean =>
    [...runs].every(([prefix, { failedStep, hasPassed }]) => {
      if (!file.startsWith(prefix)) return true;
      return failedStep ? file.startsWith(`${prefix}${failedStep}/`) : !hasPassed;
    });
  const failedRun = [...runs.values()].findLast(({ failedStep }) => failedStep);
  const diagnosis = rank(logs.filter(counts), failed || failedRun !== undefined);
  const recorded = failedRun?.knewCause ? failedRun.diagnosis : undefined;
  return recorded ? { ...recorded, others: diagnosis.others.filter(({ id }) => id !== recorded.id) } : diagnosis;
}
