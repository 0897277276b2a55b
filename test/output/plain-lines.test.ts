import { afterEach, beforeEach, expect, test, vi } from "vitest";
import * as clock from "../../src/model/clock.ts";
import { createPlainLines } from "../../src/output/plain-lines.ts";
import { DNS_FAILURE, recordRun, START } from "./recording.ts";

beforeEach(() => {
  vi.useFakeTimers({ now: START });
  vi.spyOn(clock, "now").mockImplementation(() => Date.now());
});
afterEach(() => vi.useRealTimers());

function follow(steps, start = {}) {
  const lines = [];
  const listener = createPlainLines({ write: (line) => lines.push(line) });
  const recording = recordRun(steps, { listener, ...start });
  const wait = (seconds) => {
    recording.wait(seconds);
    vi.advanceTimersByTime(seconds * 1000);
  };
  const said = () => lines.map((line) => /^\[rerack \d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] (.*)\n$/.exec(line)[1]);
  return { recording, listener, wait, said };
}

test("each line is marked and timestamped, and a failure has its cause and decision", () => {
  const { recording, said } = follow(["Boot", { name: "Install", usualSeconds: 2400 }], { maxAttempts: 2 });
  recording.attempt().start(2).progress({ stage: "Bootstrap" }).wait(5).fail(DNS_FAILURE, "repeat");
  expect(said()).toEqual([
    "Run run-1 of rack12 started",
    "Attempt 1 of 2",
    "Install: started (step 2 of 2, usually 40m00s)",
    "Install: Bootstrap",
    "Install: failed after 5s (exit code 2)",
    "Cause (dns: api-int-unresolved): The nodes cannot resolve api-int",
    "The fault may pass.",
  ]);
});

test("checks after the first are told only when they find something", () => {
  const { recording, said } = follow(["Install"]);
  const result = (status) => [{ id: "clock", status, message: "40s behind" }];
  recording.check(result("pass")).attempt().check(result("pass")).check(result("warn"));
  expect(said().slice(1)).toEqual(["Checks: 1 passed", "Checks: 1 warning", "Warning from check clock: 40s behind"]);
});

test("a heartbeat each minute tells a slow step from a hung one, until the end", async () => {
  const { recording, listener, wait, said } = follow(["Install"]);
  recording.attempt().start(1);
  wait(50);
  recording.progress({ percent: 63.5, awaiting: ["console", "ingress"] });
  wait(70);
  await listener.close(recording.run);
  wait(600);
  expect(said().slice(2)).toEqual([
    "Install: still running after 1m00s, last progress 10s ago; 63%; waiting for console, ingress",
    "Install: still running after 2m00s, last progress 1m10s ago; 63%; waiting for console, ingress",
  ]);
});

test("a stage that changes four times a second makes no flood", () => {
  const { recording, wait, said } = follow(["Install"]);
  recording.attempt().start(1);
  for (let play = 0; play < 400; play++) {
    recording.progress({ stage: `Play ${play}` });
    wait(0.25);
  }
  expect(said().length).toBeLessThan(45);
  expect(said().at(-1)).toMatch(/^Install: Play 3[89]\d$/);
});

test("no heartbeat breaks into a prompt", async () => {
  const { recording, listener, wait, said } = follow(["Install"]);
  recording.attempt().start(1);
  const giveBack = await listener.lendTerminal();
  wait(300);
  expect(said()).toHaveLength(2);
  giveBack();
  wait(60);
  expect(said()).toHaveLength(3);
});
