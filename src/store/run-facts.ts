// What `rerack diff` compares of two runs, besides their lines. A section's facts are kept in each run's digest.
import { formatDuration, parseDuration } from "../formats/units.ts";
import type { Facts, RunDigest } from "../model/digest.ts";
import type { Lab } from "../model/lab.ts";
import { type RunState, secondsOf } from "../model/run-state.ts";
import { configsOf } from "./run-configs.ts";

export interface Section {
  /** In the digest, and in the JSON of `diff`. */
  key: string;
  title: string;
  /** Redacted. `lab` is absent for a run that was stored without a digest. Undefined where they cannot be known. */
  factsOf(run: RunState, lab?: Lab): Facts | undefined;
  /** By default any difference counts. */
  differs?(before: string, after: string): boolean;
}

export const SECTIONS: Section[] = [
  {
    key: "build",
    title: "Build",
    factsOf: ({ release, rerackVersion }) => ({
      ...(release && { version: release.version, image: release.image }),
      rerack: rerackVersion,
    }),
  },
  { key: "values", title: "Values", factsOf: ({ vars }) => vars },
  { key: "configs", title: "Configs", factsOf: (run, lab) => lab && configsOf(run, lab) },
  {
    key: "checks",
    title: "Checks",
    factsOf: ({ checks }) =>
      numbered(
        checks.map(({ id, host, status, message }) => [
          host ? `${id} on ${host}` : id,
          status === "pass" ? status : `${status}: ${message}`,
        ]),
      ),
    // A message may hold a time or a size.
    differs: (before, after) => before.split(":")[0] !== after.split(":")[0],
  },
  {
    key: "steps",
    title: "Steps",
    factsOf: ({ attempts, lastEventAt }) =>
      numbered(
        (attempts.at(-1)?.steps ?? []).map((step) => [
          step.name,
          `${step.status}, ${formatDuration(secondsOf(step, Date.parse(lastEventAt)))}`,
        ]),
      ),
    differs(before, after) {
      const [[was, took = ""], [is, takes = ""]] = [before.split(", "), after.split(", ")];
      const [one, other] = [parseDuration(took) ?? 0, parseDuration(takes) ?? 0];
      return was !== is || Math.abs(one - other) >= Math.max(2, Math.min(one, other) / 4);
    },
  },
];

/** The digest of a run, without its lines. */
export function describeRun(run: RunState, lab?: Lab): RunDigest {
  const { id, name, status, startedAt, isPartial } = run;
  const facts = SECTIONS.flatMap(({ key, factsOf }) => {
    const found = factsOf(run, lab);
    return found ? [[key, found]] : [];
  });
  return { id, name, status, startedAt, isPartial, facts: Object.fromEntries(facts) };
}

/** A name that comes again gets a number. */
function numbered(pairs: [name: string, value: string][]): Facts {
  const counts = new Map<string, number>();
  return Object.fromEntries(
    pairs.map(([name, value]) => {
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return [count > 1 ? `${name} (${count})` : name, value];
    }),
  );
}
