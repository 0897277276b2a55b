import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { renderMetrics } from "../../src/output/metrics.ts";
import { someHosts } from "../locks/support.ts";
import { fault, note, planBox } from "../support/plans.ts";
import { launchBrowser } from "./browser.ts";

const NAME = 'rack "12" <b>\\';
const promtool = async (input) =>
  (await execa("promtool", ["check", "metrics"], { input, all: true, reject: false })).all;

async function labWithHistory() {
  const steps = [note("install", `[ $V = good ] || ${fault("restart")}`, { env: { V: "${V}" } })];
  const box = planBox({ name: NAME, vars: { V: "good" }, hosts: await someHosts(1), retention: { runs: 1 }, steps });
  await box.rerack(["loop", "--yes", "--no-checks", "--count", "4", "--vary", "V=good,good,good,bad"]);
  await box.rerack(["hold", "--for", "1h", "--note", "<i>etcd</i>"]);
  return box;
}

test("metrics pass promtool, and their counters outlast retention, a lost file and a lock store that is down", async () => {
  const box = await labWithHistory();
  expect(box.runDirs()).toHaveLength(1);
  const { stdout } = await box.rerack(["metrics"]);
  expect(await promtool(stdout)).toBe("");
  const plan = 'plan="rack \\"12\\" <b>\\\\"';
  expect(stdout.split("\n")).toEqual(
    expect.arrayContaining([
      `rerack_runs_total{${plan},status="passed"} 3`,
      `rerack_runs_total{${plan},status="failed"} 1`,
      `rerack_failures_total{${plan},category="stale-state",step="install"} 1`,
      `rerack_last_run_passed{${plan}} 0`,
      `rerack_host_state{${plan},host="n1",state="held"} 1`,
      "rerack_lock_store_up 1",
    ]),
  );
  appendFileSync(join(box.state, "results.jsonl"), '\n{"v":1,"at":"torn');
  box.write("out/rerack.prom", "stale");
  const { exitCode } = await box.rerack(["metrics", "--out", "out/rerack.prom"], { env: { RERACK_LOCKS: "/nowhere" } });
  expect([exitCode, readdirSync(box.path("out"))]).toEqual([0, ["rerack.prom"]]);
  expect(box.read("out/rerack.prom")).toMatch(/status="passed"\} 3\n.*^rerack_lock_store_up 0$/ms);

  // As release 0.1.0 left a run: in no line of the results.
  for (const file of [join(box.state, "results.jsonl"), join(box.runDirs()[0], ".summary.json")]) rmSync(file);
  await box.rerack(["free"]);
  await box.rerack(["run", "--yes", "--no-checks", "--set", "V=bad"]);
  expect((await box.rerack(["metrics"])).stdout).toContain(`rerack_runs_total{${plan},status="failed"} 2`);
});

test("any names make metrics that promtool accepts", async () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom('"', "\\", "\n", "}", ",", "\ud800"), fc.string({ unit: "binary", maxLength: 1 })),
  });
  const at = "2026-01-31T20:00:00.000Z";
  const results = fc
    .sample(fc.record({ name: text, failedStep: text }), { seed: 17, numRuns: 200 })
    .map((run, id) => ({ ...run, id: String(id), status: "failed", startedAt: at, finishedAt: at }));
  const metrics = renderMetrics({ results, stored: [], hosts: [] });
  const series = metrics.match(/^rerack_.* /gm);
  expect([await promtool(metrics), new Set(series).size]).toEqual(["", series.length]);
  expect(await promtool(metrics.replaceAll("runs_total", "runs"))).toContain("_total");
});

test("the lab's page shows a rack's state, pass rate and cause, and leads to the failure's report", async () => {
  const box = await labWithHistory();
  const { json } = await box.json(["report", "--all"]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`file://${json.report}`);
  const [rack, state, , rate, , causes] = await page.locator("tbody tr").first().locator("td").allInnerTexts();
  expect([rack, rate, causes]).toEqual([`${NAME}\n1 host`, "75%\n3 of 4", "1 × lab-restart"]);
  expect(state).toMatch(/^held\n.*@.*\nuntil .* UTC\n“<i>etcd<\/i>”$/);
  await page.getByText("lab-restart").first().click();
  expect(await page.locator("main").innerText()).toContain("Mend the lab.");
});
