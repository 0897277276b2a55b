// A run notes how its hosts' clocks stood, so that their lines can be held against the start of the attempt.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** In a step's folder. */
export const CLOCKS = "clocks.json";

export interface Clocks {
  attemptStartedAt: string;
  /** By the name of the host's folder: the seconds that its clock is ahead of this machine's. */
  offsets: Record<string, number>;
}

/** To be called right after the capture: each clock.txt starts with the host's time, and was written at ours. */
export function noteClocks(stepDir: string, attemptStartedAt: string): void {
  const hosts = join(stepDir, "evidence/hosts");
  const clocks: Clocks = { attemptStartedAt, offsets: {} };
  try {
    for (const host of readdirSync(hosts)) {
      const file = join(hosts, host, "clock.txt");
      const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
      const theirs = written ? Date.parse(readFileSync(file, "utf8").split("\n")[0] ?? "") : Number.NaN;
      if (written && theirs) clocks.offsets[host] = Math.round((theirs - written) / 1000);
    }
    writeFileSync(join(stepDir, CLOCKS), `${JSON.stringify(clocks)}\n`);
  } catch {
    // No host was captured, or the disk is full. All lines then count.
  }
}

/** A clock is read to the second, and a moment before it is written down. */
const MARGIN_SECONDS = 2;

/** In seconds on that host's clock. */
export function attemptStartOn(clocks: Partial<Clocks> | undefined, host = ""): number | undefined {
  if (!clocks?.attemptStartedAt) return undefined;
  return Date.parse(clocks.attemptStartedAt) / 1000 + (Number(clocks.offsets?.[host]) || 0) - MARGIN_SECONDS;
}

export function clocksIn(text: string): Clocks | undefined {
  try {
    const { attemptStartedAt, offsets } = JSON.parse(text);
    return Date.parse(attemptStartedAt) ? { attemptStartedAt, offsets: { ...offsets } } : undefined;
  } catch {
    return undefined;
  }
}
