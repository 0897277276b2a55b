// Holds logs against those of passing runs.
import type { Diagnosis } from "../../model/diagnosis.ts";
import type { LinesDigest } from "../../model/digest.ts";
import type { Secrets } from "../../model/secrets.ts";
import type { Matcher } from "../matching/matcher.ts";
import type { ReadLog } from "../ranking/candidates.ts";
import type { Tally } from "../reading/hits.ts";
import { recordOf } from "../records/record.ts";
import { type Baseline, baselineOf, type Pass } from "./baseline.ts";
import { missingLines } from "./missing.ts";
import { shapeOf } from "./shape.ts";
import { createTap, type Tap } from "./tap.ts";
import { unusualLines } from "./unusual.ts";

export interface BaselineOptions {
  /** Of the same job, newest first. */
  passes: Pass[];
  secrets: Secrets;
  /** The one that the logs are of, where no run's record says it. */
  step?: LinesDigest["step"];
}

export interface Comparison extends Pick<Diagnosis, "unusual" | "missing"> {
  /** Without what the hosts of passing runs log too. */
  withoutNoise(log: ReadLog): ReadLog;
}

interface Comparer extends Pick<Tap, "tap"> {
  /** Gives nothing where the passes have no log of a kind with those that count. */
  finish(counts: (log: { file: string }) => boolean, step: LinesDigest["step"]): Comparison | undefined;
}

export function compareWith(
  { passes, secrets }: BaselineOptions,
  matcher: Matcher,
  warn: (message: string) => void,
): Comparer {
  const noted = createTap(secrets, warn, new Set(passes.flat().map(({ kind }) => kind)));
  return {
    tap: noted.tap,
    finish(counts, step) {
      const logs = noted.logs.filter(counts);
      const baseline = baselineOf(passes, step);
      if (!logs.some(({ kind }) => baseline.usual.has(kind))) return undefined;
      const kinds = new Map(logs.map(({ file, kind }) => [file, kind]));
      return {
        unusual: unusualLines(logs, baseline, matcher),
        missing: missingLines(logs, baseline),
        withoutNoise(log) {
          const kind = kinds.get(log.file) ?? "";
          return { ...log, tallies: log.tallies.filter((tally) => !isNoise(tally, kind, baseline, secrets)) };
        },
      };
    },
  };
}

/** An error that passes have only for a while still counts where it never stops, and so does one that a unit died of. */
function isNoise({ course, hits, count }: Tally, kind: string, baseline: Baseline, secrets: Secrets): boolean {
  const usual = baseline.usual.get(kind);
  if (!course || !usual || course.death) return false;
  const known = count < 3 ? usual.values : usual.lasting;
  return hits.every(({ text }) => known.has(shapeOf(recordOf(secrets.redact(text), 0)).hash));
}
