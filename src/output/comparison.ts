import type { LoopState } from "../model/loop.ts";
import { runsByValue, tally } from "./loop-statistics.ts";

const SIGNIFICANT = 0.05;

export interface Comparison {
  value: string;
  /** The value with the best pass rate. */
  against: string;
  /** How often chance alone would give a gap as wide. */
  p: number;
  isWorse: boolean;
}

interface Counts {
  passed: number;
  failed: number;
}

/** Each value that passed less often than the best one. The level is shared among all that could have been compared. */
export function comparisons(loop: LoopState): Comparison[] | undefined {
  const groups = runsByValue(loop)
    .map(({ name, runs }) => ({ name, ...tally(runs) }))
    .filter(({ passed, failed }) => passed + failed > 0);
  const rate = ({ passed, failed }: Counts): number => passed / (passed + failed);
  const [best] = groups.toSorted((one, other) => rate(other) - rate(one) || other.passed - one.passed);
  if (!best || groups.length < 2 || loop.bisect) return undefined;
  return groups
    .filter((group) => rate(group) < rate(best))
    .map((group) => {
      const p = fisherExact(group, best);
      return { value: group.name, against: best.name, p, isWorse: p < SIGNIFICANT / (groups.length - 1) };
    });
}

export function comparisonText({ value, against, p, isWorse }: Comparison): string {
  const figure = `Fisher's exact test, p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`}`;
  return isWorse
    ? `${value} is really worse than ${against} (${figure})`
    : `${value} against ${against}: the gap may be chance (${figure})`;
}

/** One-sided: the chance of at least this many of the failures falling to `suspect`. */
export function fisherExact(suspect: Counts, other: Counts): number {
  const [own, failures] = [suspect.passed + suspect.failed, suspect.failed + other.failed];
  const all = own + other.passed + other.failed;
  const logFactorials = [0];
  for (let n = 1; n <= all; n++) logFactorials.push((logFactorials[n - 1] ?? 0) + Math.log(n));
  const logChoose = (n: number, k: number): number =>
    (logFactorials[n] ?? 0) - (logFactorials[k] ?? 0) - (logFactorials[n - k] ?? 0);
  let p = 0;
  for (let k = suspect.failed; k <= Math.min(own, failures); k++)
    p += Math.exp(logChoose(failures, k) + logChoose(all - failures, own - k) - logChoose(all, own));
  return Math.min(1, p);
}
