import { closest, distance } from "fastest-levenshtein";

/** ` Did you mean "x"?` for a near miss, else nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const lower = word.toLowerCase();
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  if (lowered.length === 0) return "";
  const nearest = closest(lower, lowered);
  const isNear = distance(lower, nearest) <= Math.max(2, Math.floor(word.length / 3));
  const index = isNear ? lowered.indexOf(nearest) : lowered.findIndex((name) => name.startsWith(lower));
  return index === -1 ? "" : ` Did you mean "${candidates[index]}"?`;
}
