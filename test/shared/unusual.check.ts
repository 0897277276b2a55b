import { expect, test } from "vitest";
import { baselineOf } from "../../src/diagnose/baseline/baseline.ts";
import { digestOf } from "../../src/diagnose/baseline/digest.ts";
import { collectLines } from "../../src/diagnose/baseline/printed.ts";
import { unusualLines } from "../../src/diagnose/baseline/unusual.ts";
import { isSymptom, isVague } from "../../src/diagnose/matching/signature.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { signatures } from "../diagnose/support.ts";
import { FAULTS, healthyPairs, plant } from "./planted-faults.ts";

function printed(lines) {
  const collector = collectLines({ file: "a.log", path: "a.log" }, createSecrets());
  collector.push(Buffer.from(`${lines.join("\n")}\n`));
  return collector.end();
}

test("no signature knows the planted faults", () => {
  const namesCause = ({ signature, role }) => role === "match" && !isVague(signature) && !isSymptom(signature);
  expect(FAULTS.filter((fault) => signatures.all().match(fault).some(namesCause))).toEqual([]);
});

test("a planted fault is among the first 5 unusual lines", { timeout: 600_000 }, () => {
  const [peers, installs, strangers] = Object.entries(healthyPairs()).map(([name, pairs]) => {
    const baselineFor = (passes) =>
      baselineOf(
        passes.map((pass) => digestOf([printed(pass)])),
        undefined,
      );
    const baselines = new Map(pairs.map(({ passes }) => [passes, baselineFor(passes)]));
    const ranks = plant(pairs).map(({ lines, line, passes }) => {
      const unusual = unusualLines([printed(lines)], baselines.get(passes), signatures.all());
      return unusual.findIndex((one) => one.line === line) + 1;
    });
    console.log(`${name}: first in ${within(1, ranks)}, among the first 5 in ${within(5, ranks)}, of ${ranks.length}`);
    return ranks;
  });
  expect(within(5, [...peers, ...installs]) / (peers.length + installs.length)).toBeGreaterThanOrEqual(0.9);
  expect(within(5, strangers) / strangers.length).toBeGreaterThanOrEqual(0.75);
});

function within(count, ranks) {
  return ranks.filter((rank) => rank > 0 && rank <= count).length;
}
