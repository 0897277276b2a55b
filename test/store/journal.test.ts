import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Journal, readJournal, stamp } from "../../src/store/journal.ts";
import { planBox, shell } from "../support/plans.ts";
import { needsRoot, RERACK, sandbox } from "../support/sandbox.ts";

test("a log cut at any byte loses only its torn line, and takes further entries", () => {
  const path = sandbox().path("events.jsonl");
  const texts = fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(texts, fc.nat(), (messages, position) => {
      const entries = messages.map((message) => stamp({ type: "warning", message }));
      const whole = Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
      const cut = position % whole.length;
      writeFileSync(path, whole.subarray(0, cut));
      const complete = whole.subarray(0, cut + 1).filter((byte) => byte === 10).length;
      const [journal, last] = [new Journal(path), stamp({ type: "activity" })];
      journal.append(last, false);
      journal.close();
      expect(readJournal(path)).toEqual([...entries.slice(0, complete), last]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a log of a newer format is refused, not misread", () => {
  const path = sandbox().write("events.jsonl", '{"v":2,"at":"","type":"run-started"}\n');
  expect(() => readJournal(path)).toThrow("Upgrade rerack");
});

test("a run that fills the disk is still recorded to its end, with the reason", (context) => {
  needsRoot(context, "mounts a small filesystem");
  const box = planBox({ steps: [shell("fill", "cat /dev/zero > $RERACK_WORK_DIR/big; exit 7")] });
  mkdirSync(box.state);
  const rerack = `${process.execPath} ${RERACK}`;
  const script = `mount -t tmpfs -o size=4m none ${box.state}; ${rerack} run > out 2>&1; echo $? > code; ${rerack} show --json`;
  const run = JSON.parse(
    execFileSync("unshare", ["-m", "sh", "-c", script], { cwd: box.dir, env: box.env, encoding: "utf8" }),
  );
  expect([box.read("code"), run.status, run.attempts[0].steps[0].exitCode]).toEqual(["1\n", "failed", 7]);
  expect(readFileSync(join(box.dir, "out"), "utf8")).toMatch(/disk.* is full/s);
});

test("a step's start is on the disk before its tool starts, and its end before the next step", async () => {
  const box = planBox({ steps: [shell("first", "true"), shell("second", "true")] });
  const calls = ["-e", "trace=write,fsync,fdatasync,execve", "-e", "signal=none"];
  const prefix = ["strace", "--follow-forks", "--decode-fds", "--string-limit=120", "--output=calls", ...calls];
  expect((await box.rerack(["run", "--no-checks"], { prefix })).exitCode).toBe(0);
  const story = box
    .read("calls")
    .split("\n")
    .flatMap((call) => {
      if (/execve\(.*"rerack-tool"/.test(call)) return ["tool"];
      if (!call.includes("events.jsonl>")) return [];
      return /sync\(/.test(call) ? ["sync"] : (/type\W+(step-(?:started|finished))/.exec(call)?.[1] ?? "other");
    });
  expect(story.join(" ")).toMatch(/(step-started sync tool (other )*step-finished sync ){2}/);
});
