import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { diagnose } from "../../src/diagnose/diagnose.ts";
import { diagnoseText, signatures } from "../diagnose/support.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

const FAILURES = join(ROOT, "../shared/failures");
const REAL_LOGS = join(ROOT, "../shared/real-logs");

async function score(...args) {
  const { stdout } = await execa(process.execPath, ["scripts/score.js", "--json", ...args], { cwd: ROOT });
  const { cases, right, results, healthyBlamed } = JSON.parse(stdout);
  const misses = results.filter(({ verdict }) => verdict !== "right");
  expect(right / cases, JSON.stringify(misses)).toBeGreaterThanOrEqual(0.95);
  expect(healthyBlamed, JSON.stringify(misses)).toBe(0);
  return results;
}

/** The journals of healthy nodes, under names that do not say what they are. */
function healthyJournals() {
  const box = sandbox();
  mkdirSync(box.path("logs"));
  for (const name of readdirSync(REAL_LOGS).filter((name) => name.startsWith("ok-must-gather"))) {
    const archive = join(REAL_LOGS, name, "input/must-gather.tar.xz");
    const flat = `--transform=s|.*/|${name.slice("ok-must-gather-".length)}-|`;
    execFileSync("tar", ["-xf", archive, "-C", box.path("logs"), flat, "--wildcards", "*/host_service_logs/*.log"]);
  }
  const files = readdirSync(box.path("logs")).map((name) => box.path(`logs/${name}`));
  expect(files).toHaveLength(18);
  return { dir: box.path("logs"), files };
}

test("the known failures are diagnosed", async () => {
  const seeds = (await score(FAILURES)).filter(({ name }) => name.startsWith("seed-"));
  const verdict = ({ category, action }) => ({ category, action });
  expect(seeds).toHaveLength(5);
  expect(seeds.map(({ got }) => verdict(got))).toEqual(seeds.map(({ expected }) => verdict(expected)));
});

test("a CI server's time in front of each line changes no answer", async () => {
  for (const name of readdirSync(FAILURES).filter((name) => !name.endsWith(".md"))) {
    const log = readFileSync(join(FAILURES, name, "input.log"), "utf8");
    const stamped = log.replace(/^(?=.*\n)/gm, "[2026-03-01T10:00:00.123Z] ");
    expect((await diagnoseText(stamped)).id, name).toBe((await diagnoseText(log)).id);
  }
});

test("real logs are diagnosed, and no healthy one is blamed", () => score(REAL_LOGS));

test("also with the journals of healthy nodes beside each failed log", () =>
  score(REAL_LOGS, "--beside", healthyJournals().dir));

test("no journal of a healthy node is blamed by itself, or for a wait that ran out", async () => {
  const timeout = join(REAL_LOGS, "okd417-bootstrap-timeout/input.log");
  for (const file of healthyJournals().files) {
    expect((await diagnose([file], signatures)).id, file).toBe("no-failure");
    expect((await diagnose([timeout, file], signatures)).id, file).toBe("bootstrap-never-completed");
  }
});
