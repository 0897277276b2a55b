import { quoteCommand } from "../formats/text.ts";
import type { LoopState } from "../model/loop.ts";
import { failuresByHost } from "./loop-statistics.ts";

const FEWEST_FAILURES = 3;

export interface BadHost {
  name: string;
  /** The runs in which it alone failed, while the others passed. */
  failures: number;
}

/** A bad build fails on every host, or on any. So a host is blamed only if it has over two thirds of such failures. */
export function badHosts({ runs }: LoopState): BadHost[] {
  const telling = runs.filter(({ status, othersPassed }) => status === "failed" && othersPassed);
  return failuresByHost(telling.filter(({ failedHosts }) => failedHosts?.length === 1))
    .map(({ name, runs: own }) => ({ name, failures: own.length }))
    .filter(({ failures }) => failures >= FEWEST_FAILURES && failures > (2 * telling.length) / 3);
}

export function badHostText({ name, failures }: BadHost): string {
  return `${name} alone failed in ${failures} runs, on builds that the other hosts passed. Mend it, or leave it out with ${quoteCommand(["--without", name])}`;
}
