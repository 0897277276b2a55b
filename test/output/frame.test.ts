import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import { widthOf } from "../../src/output/layout.ts";
import { frameOf } from "../../src/output/live/frame.ts";
import { createTaskList } from "../../src/output/live/task-list.ts";
import { styleFor } from "../../src/output/style.ts";
import { DNS_FAILURE, recordRun, START } from "./recording.ts";

beforeEach(() => vi.stubEnv("NO_COLOR", "1"));

async function screen({ run, clock }, columns = 80, height = 10) {
  const style = styleFor({ isTTY: true, columns });
  const { header, rows } = frameOf(run, clock.now, style, height);
  return [header, ...(await createTaskList(style)).lines(rows)];
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `Step ${index + 1}`);

test("a running step shows its times, stage, percentage, deadline and what it awaits", async () => {
  const deadline = new Date(START + 40 * 60_000).toISOString();
  const recording = recordRun(["Boot", { name: "Install", usualSeconds: 2280 }, "Day 2"], { maxAttempts: 3 })
    .attempt()
    .start(1)
    .wait(60)
    .pass()
    .start(2)
    .wait(600)
    .progress({ stage: "Operators", detail: "540 of 850 done", percent: 63, deadline, awaiting: ["console", "dns"] })
    .wait(8);
  expect(await screen(recording)).toEqual([
    "rack12 · attempt 1 of 3 · 11m08s · run run-1",
    "✔ Boot · 1m00s",
    "⠋ Install · 10m08s · progress 8s ago · usually 38m00s",
    "  › Operators · ━━━━━━━───── 63% · gives up in 28m52s",
    "  › 540 of 850 done",
    "  › waiting for console, dns",
    "◼ Day 2",
  ]);
});

test("news that is no progress does not hide a hang", async () => {
  const recording = recordRun(["Install"]).attempt().start(1).wait(200).progress({ detail: "retry 40" }, false);
  expect((await screen(recording))[1]).toBe("⠋ Install · 3m20s · no progress for 3m20s");
});

test("a long plan is folded round the running step", async () => {
  const recording = recordRun(numbered(100)).attempt();
  for (let step = 1; step < 50; step++) recording.start(step).pass();
  recording.start(50).progress({ hosts: { total: 200, ok: 180, failed: 2 } });
  expect((await screen(recording)).slice(1)).toEqual([
    "✔ 46 earlier steps",
    "✔ Step 47 · 0s",
    "✔ Step 48 · 0s",
    "✔ Step 49 · 0s",
    "⠋ Step 50 · 0s",
    "  › 200 hosts: 2 failed, 180 ok",
    "◼ Step 51",
    "◼ Step 52",
    "◼ 48 more steps",
  ]);
});

test("a repeated step keeps one row, and the work after a failure has its own", async () => {
  const recording = recordRun(["Pull"]).attempt().start(1).fail(DNS_FAILURE, "repeat").start(1).fail();
  recording.emit("activity", { text: "Writing the bundle" });
  expect((await screen(recording)).slice(1)).toEqual(["✖ Pull · 0s · try 2 · exit code 2", "⠋ Writing the bundle"]);
});

test("after resume --from, the steps that will run again are waiting", async () => {
  const recording = recordRun(numbered(3)).attempt().start(1).pass().start(2).pass().start(3).fail().finish("failed");
  recording.emit("run-resumed", { from: "steps.2", outline: recording.run.outline }).start(2);
  expect((await screen(recording)).slice(1)).toEqual(["✔ Step 1 · 0s", "⠋ Step 2 · 0s", "◼ Step 3"]);
});

test("an interrupted step says so, and the steps that will not run are left out", async () => {
  const recording = recordRun(["Pull", "Verify"]).attempt().start(1).wait(7);
  recording.emit("step-finished", { outcome: { passed: false }, ending: "interrupt" }).finish("interrupted");
  expect((await screen(recording)).slice(1)).toEqual(["◼ Pull · 7s · interrupted"]);
});

test("one list draws frame after frame, as its rows change their state", async () => {
  const style = styleFor({ isTTY: true, columns: 80 });
  const list = await createTaskList(style);
  const recording = recordRun(["Pull"]);
  for (const stage of ["first", "second", "third"]) {
    recording.attempt().start(1).progress({ stage });
    expect(list.lines(frameOf(recording.run, START, style).rows)).toEqual(["⠋ Pull · 0s", `  › ${stage}`]);
    recording.fail();
    expect(list.lines(frameOf(recording.run, START, style).rows)).toEqual(["✖ Pull · 0s · exit code 2"]);
  }
});

test("any plan and any text fit any terminal, with the running step in view", async () => {
  const between = (min, max) => fc.integer({ min, max });
  const text = fc.string({ unit: fc.constantFrom(..."ab 集\n\r\t\x1b\x9b[;m"), maxLength: 200, size: "max" });
  const fits = async (done, left, columns, height, words) => {
    const recording = recordRun([...numbered(done), `>${words}`, ...numbered(left)], { name: words });
    recording.check([{ id: "a", status: "pass", message: "" }]).attempt();
    for (let step = 1; step <= done; step++) recording.start(step).pass();
    recording
      .start(done + 1)
      .progress({ stage: words, detail: words, percent: 5, awaiting: [words], hosts: { ok: 1 } });
    const lines = await screen(recording.wait(999), columns, height);
    expect(lines.length).toBeLessThanOrEqual(height);
    expect(Math.max(...lines.map(widthOf))).toBeLessThan(columns);
    expect(lines.filter((line) => line.startsWith("⠋ >"))).toHaveLength(1);
    expect(lines.join("")).not.toMatch(/\p{Cc}/u);
  };
  const property = fc.asyncProperty(between(0, 15), between(0, 15), between(10, 200), between(2, 10), text, fits);
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
