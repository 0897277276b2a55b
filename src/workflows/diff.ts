// How one run differs from another, or from the last pass of its plan.
import { existsSync } from "node:fs";
import { baselineOf, type Pass } from "../diagnose/baseline/baseline.ts";
import { digestOf } from "../diagnose/baseline/digest.ts";
import type { PrintedLog } from "../diagnose/baseline/printed.ts";
import { below, readPrinted } from "../diagnose/baseline/read-pass.ts";
import { unusualLines } from "../diagnose/baseline/unusual.ts";
import type { Change, Facts, LinesDigest, RunDiff, RunDigest, StepLine } from "../model/digest.ts";
import type { RunState } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { createSecrets } from "../redact/secrets.ts";
import { digestInFolder, findPass, passesOf } from "../store/digests.ts";
import { AmbiguousId, findRecord } from "../store/find.ts";
import { describeRun, SECTIONS, type Section } from "../store/run-facts.ts";
import { readRun } from "../store/runs.ts";
import { planKey, storedRuns } from "../store/summaries.ts";

const MOST_LINES = 20;

interface Found {
  digest: RunDigest;
  /** Absent once retention has removed it. */
  run?: RunState;
}

/** With two ids, from the first to the second. Else from the last pass before that run, or before the latest. */
export async function diffRuns(home: string, ids: string[]): Promise<RunDiff> {
  const after = findRun(home, ids.at(-1));
  const before = ids.length > 1 ? findRun(home, ids[0]) : lastPassBefore(home, after);
  const sections = SECTIONS.flatMap((section) => {
    const [one, other] = [before.digest.facts[section.key], after.digest.facts[section.key]];
    return one && other ? { key: section.key, title: section.title, changes: changesIn(section, one, other) } : [];
  });
  const [was, is] = [await linesOf(before), await linesOf(after)];
  const sideOf = ({ digest: { id, name, status, startedAt } }: Found): RunDiff["before"] => ({
    id,
    name,
    status,
    startedAt,
  });
  return { before: sideOf(before), after: sideOf(after), sections, added: onlyIn(is, was), gone: onlyIn(was, is) };
}

/** A run by its id or folder, or what is left of a pass that has been removed. */
export function findRun(home: string, id: string | undefined): Found {
  try {
    const found = findRecord(home, id);
    if ("run" in found) return withDigest(found.run);
    throw new UsageError(`${found.loop.id} is a loop. Name one of its runs: rerack runs --loop ${found.loop.id}`);
  } catch (error) {
    const digest = error instanceof UsageError && !(error instanceof AmbiguousId) && findPass(home, id ?? "");
    if (digest) return { digest };
    throw error;
  }
}

function withDigest(run: RunState): Found {
  const stored = digestInFolder(run.dir);
  // A run that was resumed has the digest of its earlier end until it ends again.
  return { run, digest: stored && run.isSaved ? stored : describeRun(run) };
}

function lastPassBefore(home: string, { run, digest }: Found): Found {
  if (!run) throw new UsageError(`Only the digest of ${digest.id} is left. Name the run to compare it with too.`);
  const fits = ({ id, name, isPartial }: { id: string; name: string; isPartial?: boolean }): boolean =>
    id < run.id && name === run.name && (run.isPartial === true || !isPartial);
  for (const pass of passesOf(home, run)) if (fits(pass)) return { digest: pass };
  for (const stored of storedRuns(home)) {
    const old = stored.status === "passed" && planKey(stored) === planKey(run) && fits(stored) && readRun(stored.dir);
    if (old) return withDigest(old);
  }
  throw new UsageError(`${run.name} did not pass before run ${run.id}. Name two runs to compare: rerack diff RUN RUN`);
}

function changesIn({ differs, isPatchy }: Section, before: Facts, after: Facts): Change[] {
  const [was, is] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((name): Change[] => {
    const [one, other] = [was.get(name), is.get(name)];
    if (one === undefined || other === undefined) return isPatchy ? [] : [{ name, before: one, after: other }];
    if (one === other || (differs && !differs(one, other))) return [];
    if (!`${one}${other}`.includes("\n")) return [{ name, before: one, after: other }];
    const [gone, added] = differingLines(one.trimEnd().split(/\r?\n/), other.trimEnd().split(/\r?\n/));
    return gone.length + added.length > 0 ? [{ name, before: gone.join("\n"), after: added.join("\n") }] : [];
  });
}

/** Where lines have only moved, the whole stretch in which they did. */
function differingLines(before: string[], after: string[]): [string[], string[]] {
  let [start, end] = [0, 0];
  const shortest = Math.min(before.length, after.length);
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [one, other] = [before.slice(start, before.length - end), after.slice(start, after.length - end)];
  const [gone, added] = [without(one, other), without(other, one)];
  return gone.length + added.length > 0 ? [gone, added] : [one, other];
}

function without(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = counts.get(line) ?? 0;
    counts.set(line, count - 1);
    return count <= 0;
  });
}

interface RunLines {
  digest: Pass;
  /** Those of a step that failed, which can be ranked. */
  failed?: { step: NonNullable<LinesDigest["step"]>; logs: PrintedLog[] };
}

async function linesOf({ run, digest }: Found): Promise<RunLines> {
  if (digest.lines || !run) return { digest: digest.lines ?? [] };
  // The bundle was redacted with the secrets that only the run knew.
  const path = run.bundle && run.isSaved && existsSync(run.bundle) ? run.bundle : run.dir;
  const { logs, run: record } = await readPrinted(path, createSecrets(), { warn() {} });
  const steps = (run.attempts.at(-1)?.steps ?? []).map(({ stepId, name, dir, status }) => {
    return { step: { id: stepId, name }, logs: below(logs, `${record?.prefix}${dir}`), status };
  });
  return {
    digest: steps.flatMap(({ step, logs }) => digestOf(logs, step)),
    failed: steps.findLast(({ status }) => status !== "passed"),
  };
}

/** Of the steps and the kinds of log that both runs have. A failed step's most telling lines come first. */
function onlyIn({ digest, failed }: RunLines, other: RunLines): StepLine[] {
  const ranked = failed ? unusualLines(failed.logs, baselineOf([other.digest], failed.step)) : [];
  const lines: StepLine[] = ranked.map((line) => ({ step: failed?.step.name ?? "", ...line }));
  // Where the other run failed, it differs most.
  const isFailedThere = ({ step }: LinesDigest): number => Number(step?.name === other.failed?.step.name);
  for (const { step, kind, samples } of digest.toSorted((a, b) => isFailedThere(b) - isFailedThere(a))) {
    if (lines.length >= MOST_LINES) break;
    const known = step !== failed?.step && baselineOf([other.digest], step).usual.get(kind)?.values;
    for (const { file, lines: texts } of known ? samples : [])
      for (const [shape, text] of texts)
        if (known && !known.has(shape)) lines.push({ step: step?.name ?? "", file, text });
  }
  return lines.slice(0, MOST_LINES);
}
