import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { fault, note, outline, planBox, shell } from "../support/plans.ts";

// Sets the system's clock back by a day, for one rerack, once the file `back` exists.
const CLOCK = `const { existsSync } = require("node:fs"), Real = Date;
const now = () => Real.now() - (existsSync("back") ? 864e5 : 0);
globalThis.Date = class extends Real { constructor(...args) { super(...(args.length ? args : [now()])); } static now = now; };`;

test("with the clock set back, a step keeps its length, and the newest run is shown and kept", async () => {
  const box = planBox(
    { retention: { runs: 2 }, steps: [shell("install", "[ $N != 2 ] || touch back", { env: { N: "${N}" } })] },
    { "clock.cjs": CLOCK },
  );
  const env = { NODE_OPTIONS: `--require=${box.path("clock.cjs")}` };
  const runs = [];
  for (const number of [1, 2, 3]) runs.push((await box.json(["run", "--set", `N=${number}`], { env })).json);
  expect(runs[2].startedAt < runs[0].startedAt).toBe(true);
  expect(runs[1].attempts[0].steps[0].seconds).toBeGreaterThanOrEqual(0);
  expect((await box.json(["show"], { env })).json.vars.N).toBe("3");
  expect((await box.json(["runs"], { env })).json.map(({ vars }) => vars.N)).toEqual(["3", "2"]);
});

const TELL = { command: ["sh", "-c", "cat >> told"] };
const toldIn = (box) => (existsSync(box.path("told")) ? box.read("told").split("\n").slice(0, -1).map(JSON.parse) : []);

test("a step that falls silent is told once, and goes on", async () => {
  const steps = [shell("install", "until [ -s told ]; do sleep 0.1; done; sleep 2")];
  const box = planBox({ notify: TELL, watch: { stalledAfter: "1s" }, steps });
  expect((await box.json(["run"])).json.status).toBe("passed");
  expect(toldIn(box)).toMatchObject([
    { event: "stalled", text: expect.stringMatching(/install: The step has been silent/) },
  ]);
});

test("a loop that the lab keeps refusing is told once, with the reason", async () => {
  const checks = [{ name: "mirror", command: ["test", "-s", "told"] }];
  const box = planBox({ notify: TELL, watch: { stalledAfter: "1s" }, checks, steps: [note("install")] });
  expect((await box.json(["loop", "--count", "1"])).json.passed).toBe(1);
  expect(toldIn(box)).toMatchObject([
    { event: "stalled", text: expect.stringContaining("refused every run") },
    { event: "loop" },
  ]);
});

test("notify.on chooses what is told, and baseUrl turns paths into links", async () => {
  const notify = { ...TELL, on: "passed", baseUrl: "https://lab.invalid/rerack/" };
  const box = planBox({ notify, steps: [shell("install", "[ -e mended ]")] });
  await box.rerack(["run"]);
  box.write("mended", "");
  const { id } = (await box.json(["run"])).json;
  expect(toldIn(box)).toMatchObject([
    { text: expect.stringContaining(`Report: https://lab.invalid/rerack/runs/${id}/report.html`) },
  ]);
});

test.for([
  [["run"], ["resume"]],
  [["run"], ["run"]],
  [["loop", "--count", "1"], ["resume"]],
])("a failure of %j that is killed before it is told is told by %j", async ([command, next]) => {
  const notify = { command: ["sh", "-c", "if [ -e killed ]; then cat >> told; else touch killed; kill -9 $$PPID; fi"] };
  const box = planBox({ notify, steps: [shell("install", `[ -e killed ] || ${fault("stop")}`)] });
  expect((await box.rerack(command)).signal).toBe("SIGKILL");
  const { id } = (await box.json(["show"])).json;
  await box.rerack(next);
  await box.rerack(["run"]);
  expect(toldIn(box).filter(({ event }) => event === "run")).toMatchObject([{ run: { id, status: "failed" } }]);
});

test("--out holds no earlier run's bundle beside a pass", async () => {
  const box = planBox({ steps: [shell("install", "[ -e mended ]")] });
  await box.rerack(["run", "--out", "out"]);
  const before = existsSync(box.path("out/bundle.tar.gz"));
  box.write("mended", "");
  await box.rerack(["run", "--out", "out"]);
  expect([before, existsSync(box.path("out/bundle.tar.gz"))]).toEqual([true, false]);
});

test("a run and a loop whose first events are damaged are still listed, shown and resumed", async () => {
  const box = planBox({ steps: [note("install"), note("day2", `[ -e mended ] || ${fault("stop")}`)] });
  const loop = (await box.json(["loop", "--count", "1"])).json;
  const [{ id }] = loop.runs;
  for (const log of [join(box.state, "runs", id, "events.jsonl"), join(box.state, "loops", loop.id, "events.jsonl")])
    writeFileSync(log, `\0\0${readFileSync(log, "utf8").slice(40)}`);
  expect((await box.json(["runs"])).json).toMatchObject([{ id, status: "failed", category: "config" }]);
  expect((await box.json(["show", loop.id])).json).toMatchObject({ id: loop.id, failed: 1 });
  box.write("mended", "");
  expect(outline((await box.json(["resume", id, "--from", "day2"])).json)).toEqual([
    "install:passed day2:failed day2:passed",
  ]);
});

test("resume masks a secret that only the first shell had, and keeps it in no readable form", async () => {
  const steps = [shell("install", 'echo "saw $SITE_PASSWORD there"; exit 1')];
  const box = planBox({ steps });
  const { json: first } = await box.json(["run"], { env: { SITE_PASSWORD: "Xk29fLq0zz", OTHER_TOKEN: "Zq81-unsaid" } });
  const { json } = await box.json(["resume", first.id, "--from", "install"]);
  const { stdout } = await execa("tar", ["-xzOf", json.bundle]);
  expect(stdout).toContain("saw  there");
  expect(stdout).toContain("saw [REDACTED] there");
  expect(stdout).not.toContain("Xk29fLq0zz");
  expect((await execa("grep", ["-rl", "Zq81-unsaid", box.state], { reject: false })).exitCode).toBe(1);
});
