// What `rerack diff` compares of two runs, besides their lines. A section's facts are kept in each run's digest.

import { formatDuration, formatSize, parseDuration } from "../formats/units.ts";
import type { Facts, RunDigest } from "../model/digest.ts";
import type { Hardware, HostInventory } from "../model/inventory.ts";
import type { Lab } from "../model/lab.ts";
import { type RunState, secondsOf } from "../model/run-state.ts";
import { configsOf } from "./run-configs.ts";

export interface Section {
  /** In the digest, and in the JSON of `diff`. */
  key: string;
  title: string;
  /** Redacted. `lab` is absent for a run that was stored without a digest. Undefined where they cannot be known. */
  factsOf(run: RunState, lab?: Lab): Facts | undefined;
  /** A fact that one run lacks could not be read then, and is no difference. */
  isPatchy?: boolean;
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
    key: "hardware",
    title: "Hardware",
    factsOf: ({ inventory }) => inventory && hardwareFacts(inventory),
    isPatchy: true,
  },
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

/** Each source by itself, as they word things differently. Some BMCs list no parts while their host is off. */
function hardwareFacts(hosts: HostInventory[]): Facts {
  const listed = (lines: string[]): string =>
    lines
      .map((line) => `${line}\n`)
      .sort()
      .join("");
  const partsOf = ({ model, firmware, disks, nics }: Hardware): Record<string, string | undefined> => ({
    model,
    BIOS: firmware.bios,
    "BMC firmware": firmware.bmc,
    disks: listed(
      disks.map((disk) =>
        [
          disk.serial ?? disk.path,
          disk.model,
          formatSize(disk.bytes ?? 0),
          disk.firmware && `firmware ${disk.firmware}`,
        ]
          .filter(Boolean)
          .join(", "),
      ),
    ),
    NICs: listed(nics.map(({ mac }) => mac)),
  });
  const facts = hosts.flatMap(({ name, fromBmc, fromHost }) =>
    Object.entries({ "its BMC": fromBmc, SSH: fromHost }).flatMap(([source, hardware]) =>
      Object.entries(hardware ? partsOf(hardware) : {}).map(([part, value]) => [
        `${part} of ${name}, by ${source}`,
        value,
      ]),
    ),
  );
  return Object.fromEntries(facts.filter(([, value]) => value));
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
