import type { Bisection } from "../model/loop.ts";
import type { Change } from "../model/release.ts";

/** Rounded down, so that it never reads as certain. */
export function percent(probability: number): string {
  return `${Math.min(99, Math.floor(probability * 100))}%`;
}

export function bisectVerdict({ firstBad, probability, suspects }: Bisection): string {
  if (firstBad !== undefined) return `${firstBad} is the first bad one, with a probability of ${percent(probability)}`;
  return `not sure yet; the likeliest is ${suspects[0]?.value}, at ${percent(probability)}`;
}

export function suspectLines({ suspects }: Bisection): string[] {
  return suspects.map(
    ({ value, probability, isUntestable }) =>
      `${value}: ${percent(probability)}${isUntestable ? ", could not be tested" : ""}`,
  );
}

export function changeText({ component, subject, url }: Change): string {
  return `${component}: ${subject}${url ? ` ${url}` : ""}`;
}
