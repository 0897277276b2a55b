import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fisherExact } from "../../src/output/comparison.ts";
import { believe } from "../../src/workflows/loop/bisect-model.ts";
import { fault, note, planBox, shell } from "../support/plans.ts";

function search(count, causeAt, sought) {
  const trials = [];
  let belief = believe(count, trials, sought);
  while (belief.next !== undefined && trials.length < 60) {
    trials.push({ index: belief.next, cause: causeAt(belief.next) });
    belief = believe(count, trials, sought);
  }
  return belief;
}

test("a fault that always shows is found wherever it starts, with or without its name", () => {
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 40 }), fc.nat(), fc.constantFrom("dns", undefined), (count, seed, sought) => {
      const firstBad = 1 + (seed % (count - 1));
      const { isSure, probabilities } = search(count, (index) => (index >= firstBad ? "dns" : undefined), sought);
      expect([isSure, probabilities[firstBad] >= 0.95]).toEqual([true, true]);
    }),
    { seed: 16, numRuns: 40 },
  );
});

test("a fault that never shows is not found", () => {
  expect([search(8, () => undefined).isSure, search(8, () => undefined, "dns").isSure]).toEqual([false, false]);
});

const withValue = (script) => note("install", script, { env: { V: "${V}" } });

test("a value that never gives an answer stays a suspect, and the bisect is unsure", async () => {
  const box = planBox({ steps: [withValue(`[ $V != 3 ] || ${fault("restart")}; [ $V -lt 3 ] || ${fault("stop")}`)] });
  const { exitCode, json } = await box.json(["bisect", "--no-checks", "--vary", "V=1,2,3,4", "--cause", "config"]);
  expect([exitCode, json.status, json.firstBad]).toEqual([1, "unsure", undefined]);
  expect(json.suspects.slice(0, 2).sort((a, b) => a.value - b.value)).toMatchObject([
    { value: "3", isUntestable: true },
    { value: "4" },
  ]);
});

test("a failure of no known cause is one fault, though its step is named after the value", async () => {
  const box = planBox({ steps: [{ command: ["test", "${V}", "-lt", "2"] }] });
  const { exitCode, json } = await box.json(["bisect", "--no-checks", "--vary", "V=1,2,3"]);
  expect([exitCode, json.firstBad]).toEqual([0, "2"]);
});

test("a bisect that has used up its runs goes on where it was", async () => {
  const box = planBox({ steps: [withValue(`[ $V -lt 3 ] || ${fault("stop")}`)] });
  const first = (await box.json(["bisect", "--no-checks", "--vary", "V=1,2,3,4", "--max-runs", "2"])).json;
  const { exitCode, json } = await box.json(["resume", "--max-runs", "20"]);
  expect([first.status, exitCode, json.firstBad, json.runs.slice(0, 2)]).toEqual(["unsure", 0, "3", first.runs]);
  expect(box.trace()).toHaveLength(json.runs.length);
});

test.for([
  [4, 4, 0, 4, 0.0143],
  [4, 10, 0, 10, 0.0433],
  [5, 10, 1, 10, 0.0704],
])("Fisher's test of %i in %i against %i in %i", ([failed, runs, otherFailed, otherRuns, p]) => {
  expect(
    fisherExact({ failed, passed: runs - failed }, { failed: otherFailed, passed: otherRuns - otherFailed }),
  ).toBeCloseTo(p, 4);
});

test.for([
  ["8", "b is really worse than a"],
  ["2", "b against a: the gap may be chance"],
])("a loop of %s runs says whether a value is worse", async ([count, verdict]) => {
  const { json, stderr } = await planBox({ steps: [withValue("[ $V = a ]")] }).json([
    "loop",
    "--no-checks",
    "--count",
    count,
    "--vary",
    "V=a,b",
  ]);
  expect(stderr).toContain(verdict);
  expect(readFileSync(json.report, "utf8")).toContain(verdict);
});

test("the bug report has topology, steps, cause and evidence, and a log cannot break out of it", async () => {
  const hosts = [{ name: "m0", role: "master", address: "127.0.0.1", ssh: { port: 1 } }];
  const box = planBox({ hosts, steps: [shell("a|`b`", "echo 'lab fault: stop ``` @all' >&2; exit 1")] });
  await box.rerack(["run", "--no-checks"]);
  const { stdout } = await box.rerack(["report", "--markdown"]);
  expect(stdout).toContain("- **Topology:** `1 master (m0)`");
  expect(stdout).toContain("| 1 | `` a\\|`b` `` | failed |");
  expect(stdout).toContain("- **Cause:** `The lab reported a fault of kind stop.");
  expect(stdout).toMatch(/\n(`{4,})text\n.*stderr.log:1: lab fault: stop ``` @all\n\1\n/);
});

test("retention takes old runs' ISOs before it takes a run", async () => {
  const make = 'cd "$RERACK_WORK_DIR"; head -c 2000000 /dev/urandom > agent.iso; echo kept > metadata.json';
  const box = planBox({ retention: { size: "5MB" }, steps: [shell("image", make)] });
  await box.rerack(["loop", "--no-checks", "--count", "4"]);
  const has = (name) => box.runDirs().map((dir) => existsSync(join(dir, "attempt-1/work", name)));
  expect([has("agent.iso"), has("metadata.json")]).toEqual([[false, false, true, true], Array(4).fill(true)]);
});
