import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { renderChecks } from "../../src/output/checks-text.ts";
import { renderDiagnosis } from "../../src/output/diagnosis-text.ts";
import { loopJson, runJson } from "../../src/output/json.ts";
import { clip, widthOf, wrap } from "../../src/output/layout.ts";
import { notesOf } from "../../src/output/live/notes.ts";
import { passRate } from "../../src/output/loop-statistics.ts";
import { renderLoop, renderLoopRun } from "../../src/output/loop-text.ts";
import { createPlainLines } from "../../src/output/plain-lines.ts";
import { renderRuns } from "../../src/output/runs-table.ts";
import { styleFor } from "../../src/output/style.ts";
import { renderRun, renderSummary } from "../../src/output/summary.ts";
import { DNS_FAILURE, loopOf, loopSaying, PIPE, recordRun, runSaying, TERMINAL } from "./recording.ts";

describe("the summary", () => {
  test("of a failure names the step, the cause, the evidence, the fix and the files", () => {
    const { run } = recordRun(["Boot", "Install"])
      .attempt()
      .start(1)
      .pass()
      .start(2)
      .wait(125)
      .fail(DNS_FAILURE, "stop", { failedHosts: ["master-0"] })
      .finish("failed")
      .emit("artifacts-saved", { bundle: "/state/bundle.tar.gz", report: "/state/report.html" });
    expect(renderSummary(run, PIPE)).toBe(`rack12 failed after 2m05s

  Step      Install (exit code 2)
  Hosts     master-0
  Cause     The nodes cannot resolve api-int
            dns: api-int-unresolved
  Evidence  watched/master-0/journal.log:12
            lookup api-int: no such host
  Fix       Add a record for api-int that points to the API address.
  Stopped   A person must mend this.
  Bundle    /state/bundle.tar.gz
  Report    /state/report.html
  Logs      /state/runs/run-1/steps/2
  Resume    rerack resume run-1 --from steps.2
`);
  });

  test("of a pass says nothing of the attempts that failed but their number", () => {
    const recording = recordRun(["Install"]).attempt().start(1).fail(DNS_FAILURE, "new-attempt");
    const { run } = recording.attempt().start(1).wait(3).pass().finish("passed", { kubeconfig: "/k" });
    expect(renderSummary(run, PIPE)).toBe("rack12 passed in 3s, on attempt 2\n  Kubeconfig  /k\n");
  });

  test("of a refusal gives each failed check's place, fix and flag", () => {
    const results = [
      { id: "network", status: "fail", message: "It is reserved.", fix: "Use another.", file: "/c.yaml", line: 9 },
      { id: "tools", status: "pass", message: "found" },
    ];
    const { run } = recordRun(["Install"]).check(results).finish("refused");
    expect(renderSummary(run, PIPE)).toBe(`rack12 was refused by 1 check. Nothing was changed.

FAIL  network  /c.yaml:9
      It is reserved.
      Fix: Use another.

To go ahead anyway, add: --skip-check network
`);
  });

  test("of a refusal after a step has run does not claim that nothing was changed", () => {
    const results = [{ id: "leftovers", status: "fail", message: "still there" }];
    const { run } = recordRun(["Wipe"]).attempt().start(1).pass().check(results).finish("refused");
    expect(renderSummary(run, PIPE)).not.toContain("Nothing was changed");
  });

  test("of a refusal by no check gives the reason, and no flag", () => {
    const { run } = recordRun(["Install"]).finish("refused", { message: "Run 7 holds master-0." });
    expect(renderSummary(run, PIPE)).toBe(
      "rack12 was refused. Nothing was changed.\n\n  Stopped   Run 7 holds master-0.\n",
    );
  });

  test("of a killed run stops its clock at the last event, and says how to resume", () => {
    const { run } = recordRun(["Install"]).attempt().start(1).wait(90).progress({ stage: "Bootstrap" });
    run.status = "interrupted";
    const text = renderRun(run, PIPE);
    expect(text).toContain("rack12 was interrupted after 1m30s");
    expect(text).toContain("rerack resume run-1\n");
    expect(text).not.toContain("running");
    expect(runJson(run).attempts[0].steps[0]).toMatchObject({ status: "interrupted", exitCode: null, seconds: 90 });
  });
});

describe("checks", () => {
  const onHosts = (status, message) =>
    Array.from({ length: 50 }, (_, n) => ({ id: "clock", status, host: `w${n}`, message: message(n) }));

  test("that pass on 50 hosts take one line, below the failures", () => {
    const results = [...onHosts("pass", (n) => `${n} ms off`), { id: "dns", status: "fail", message: "no record" }];
    expect(renderChecks(results, PIPE)).toBe(`FAIL  dns
      no record

ok    clock  50 hosts, such as w0: 0 ms off

Checks: 1 failed, 1 passed.
To go ahead anyway, add: --skip-check dns
`);
  });

  test("that fail alike on 50 hosts are told once, and a different failure by itself", () => {
    const text = renderChecks(
      onHosts("fail", (n) => (n === 7 ? "chronyd is off" : `w${n} is behind`)),
      PIPE,
    );
    expect(text.match(/^FAIL.*/gm)).toEqual(["FAIL  clock  w0, w1, w2, w3, w4 and 44 more", "FAIL  clock  w7"]);
  });
});

describe("a loop", () => {
  const failed = { status: "failed", category: "dns", diagnosisId: "no-api", summary: "No API record" };
  const runs = [{ vars: { B: "1" } }, { ...failed, failedHosts: ["w1"], vars: { B: "2" } }, { vars: { B: "1" } }];
  const loop = loopOf(runs, { varied: "B", reason: "made 3 runs" });

  test("is summed up by cause, host and value", () => {
    expect(renderLoop(loop, PIPE)).toBe(`Loop of rack12: 2 passed, 1 failed (3 runs in 30m00s)

  Pass rate  67%
  Causes     1 x dns: no-api, first in run run-2
             No API record
  Hosts      w1 (1)
  Values     B=1: 2 passed
             B=2: 0 passed, 1 failed
  Compared   2 against 1: the gap may be chance (Fisher's exact test, p = 0.333)
  Ended      Made 3 runs
`);
    expect(renderLoopRun(loop.runs[0], { ...loop, runs: [] }, PIPE)).toBe(
      "Run 1 passed (run-1, B=1, 10m00s). So far 1 passed.\n",
    );
    expect(loopJson(loop)).toMatchObject({ passed: 2, failed: 1 });
  });

  test("has a pass rate that rounding does not make perfect", () => {
    expect(passRate(loopOf([failed, ...Array(999).fill({})]).runs)).toBe("99%");
    expect(passRate(loopOf([{ status: "refused" }]).runs)).toBeUndefined();
  });

  test("lists its runs within the terminal's width", () => {
    vi.stubEnv("NO_COLOR", "1");
    const long = loopOf([{ ...failed, name: "集群".repeat(40), vars: { BUILD: "4.19.0-nightly".repeat(9) } }]);
    expect(Math.max(...renderRuns(long.runs, TERMINAL).split("\n").map(widthOf))).toBe(80);
  });
});

test.each([
  [{ TERM: "xterm" }, TERMINAL, true],
  [{ TERM: "xterm", NO_COLOR: "1" }, TERMINAL, false],
  [{ TERM: "dumb" }, TERMINAL, false],
  [{ TERM: "xterm" }, PIPE, false],
  [{ FORCE_COLOR: "1" }, PIPE, true],
])("colour with %o on %o: %s", (env, stream, isColoured) => {
  for (const [name, value] of Object.entries({ NO_COLOR: "", FORCE_COLOR: "", ...env })) vi.stubEnv(name, value);
  expect(renderDiagnosis(DNS_FAILURE, stream).includes("\x1b[")).toBe(isColoured);
});

const CONTROLS = ["\x1b]0;title\x07", "\x1b]52;c;YQ==\x1b\\", "\x1b[2J", "\x1bc", "\x1bP", "\x9b6n", "\x1b", "\u202e"];
const logText = fc.string({
  unit: fc.oneof(fc.constantFrom(...CONTROLS, ..."\r\n\b\0\t 集"), fc.string({ unit: "binary", maxLength: 2 })),
});

test("no text from a log can drive the terminal", () => {
  vi.stubEnv("NO_COLOR", "1");
  const holds = (text) => {
    const said = [];
    const plain = createPlainLines({ write: (line) => said.push(line) });
    const onEvent = (event, run) => {
      plain.onEvent(event, run);
      said.push(...notesOf(event, run, styleFor(TERMINAL)));
    };
    const run = runSaying(text, { listener: { onEvent } });
    plain.close(run);
    const loop = loopSaying(text);
    for (const stream of [TERMINAL, PIPE])
      said.push(
        renderRun(run, stream),
        renderChecks(run.checks, stream),
        renderDiagnosis(run.attempts[0].diagnosis, stream),
        renderLoop(loop, stream),
        renderLoopRun(loop.runs[0], loop, stream),
        renderRuns(loop.runs, stream),
      );
    expect(said.join("").replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  };
  fc.assert(fc.property(logText, holds), { seed: 1, examples: [[CONTROLS.join("x")]] });
});

test("clipping keeps to the width, and wrapping loses no word", () => {
  fc.assert(
    fc.property(logText, fc.integer({ min: 0, max: 30 }), (text, width) => widthOf(clip(text, width)) <= width),
    { seed: 1 },
  );
  fc.assert(
    fc.property(fc.lorem({ maxCount: 60 }), (text) => {
      const lines = wrap(text, 40);
      return lines.join(" ") === text && lines.every((line) => line.length <= 40);
    }),
    { seed: 1 },
  );
});
