// sources → records → state and signatures → without what healthy hosts print → causes in order → verdict
import { basename } from "node:path";
import type { Diagnosis } from "../model/diagnosis.ts";
import { UsageError } from "../model/usage-error.ts";
import type { BaselineOptions, Comparison } from "./baseline/compare.ts";
import type { SignatureSet } from "./matching/signature-set.ts";
import type { ReadLog } from "./ranking/candidates.ts";
import { rank } from "./ranking/rank.ts";
import { readLog } from "./reading/log-reader.ts";
import { placeOf } from "./sources/layout.ts";
import { RUN_RECORD, type RunRecord, readRunRecord } from "./sources/run-record.ts";
import { type Limits, readSources, type Source } from "./sources/sources.ts";
import { judgeState, readStateFile, type StateFile } from "./state/state.ts";

const MAX_WARNINGS = 20;

export interface DiagnoseOptions {
  /** The run is known to have failed, so the answer is never `none`. */
  failed?: boolean;
  /** Ends the reading. The answer then rests on what was read so far. */
  signal?: AbortSignal;
  /** Files are named relative to this folder. */
  root?: string;
  limits?: Limits;
  baseline?: BaselineOptions;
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
  const sources = readSources(paths, { ...options, warn });
  const { baseline } = options;
  const comparer = baseline && (await import("./baseline/compare.ts")).compareWith(baseline, signatures.all(), warn);
  const found = await readAll(comparer?.tap(sources) ?? sources, signatures);
  if (found.sources === 0 && !options.failed) {
    const advice = `No log was found in ${paths.join(", ")}. Name a text file, a folder, or a tar or zip archive.`;
    throw new UsageError([...warnings, advice].join("\n"));
  }
  const { failedStep, steps } = failedRunIn(found) ?? {};
  const step = baseline?.step ?? steps?.find(({ dir }) => dir === failedStep);
  const comparison = comparer?.finish((log) => counts(found, log), step);
  if (comparer && !comparison && !options.failed)
    warn("The baseline has no log of the same kind as these, so no lines were compared.");
  const diagnosis = await judge(found, signatures, options.failed ?? false, comparison);
  return warnings.size > 0 ? { ...diagnosis, warnings: [...warnings] } : diagnosis;
}

export interface Found {
  sources: number;
  logs: ReadLog[];
  stateFiles: StateFile[];
  /** By the prefix of each run's files. */
  runs: Map<string, RunRecord>;
}

export async function readAll(sources: AsyncIterable<Source> | Source[], signatures: SignatureSet): Promise<Found> {
  const found: Found = { sources: 0, logs: [], stateFiles: [], runs: new Map() };
  for await (const source of sources) {
    const { file, path, text } = source;
    found.sources++;
    const stateFile = await readStateFile(source);
    if (stateFile) found.stateFiles.push(stateFile);
    else if (basename(file) === RUN_RECORD) {
      const record = await readRunRecord(text);
      if (record) found.runs.set(file.slice(0, -RUN_RECORD.length), record);
    } else {
      const place = placeOf(path);
      const facts = await readLog(text, signatures.all(), place.isService);
      const isTelling = facts.success || facts.tallies.length + facts.superseded.length + facts.lent.length > 0;
      if (isTelling) found.logs.push({ file, ...place, ...facts });
    }
  }
  return found;
}

export async function judge(
  found: Found,
  signatures: SignatureSet,
  failed: boolean,
  comparison?: Comparison,
): Promise<Diagnosis> {
  const { withoutNoise = (log: ReadLog): ReadLog => log, ...lines } = comparison ?? {};
  const failedRun = failedRunIn(found);
  const logs = found.logs.filter((log) => counts(found, log)).map(withoutNoise);
  const state = await judgeState(
    found.stateFiles.filter((file) => counts(found, file)),
    signatures.all(),
  );
  const diagnosis = rank([...logs, ...state.logs], { failed: failed || failedRun !== undefined, state });
  const recorded = failedRun?.knewCause ? failedRun.diagnosis : undefined;
  if (!recorded) return { ...diagnosis, ...lines };
  return { confidence: "high", ...recorded, others: diagnosis.others.filter(({ id }) => id !== recorded.id), ...lines };
}

/** Of a run, only the last step that failed counts. */
function counts({ runs }: Found, { file }: { file: string }): boolean {
  return [...runs].every(([prefix, { failedStep, hasPassed }]) => {
    if (!file.startsWith(prefix)) return true;
    return failedStep ? file.startsWith(`${prefix}${failedStep}/`) : !hasPassed;
  });
}

function failedRunIn({ runs }: Found): RunRecord | undefined {
  return [...runs.values()].findLast(({ failedStep }) => failedStep);
}
