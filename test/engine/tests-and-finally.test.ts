import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { readJunit } from "../../src/formats/junit.ts";
import { openBundle } from "../evidence/helpers.ts";
import { fault, held, note, outline, planBox, shell } from "../support/plans.ts";
import { until } from "../support/sandbox.ts";

const suite = (...cases) =>
  `<?xml version="1.0"?><testsuites><testsuite name="e2e">${cases.join("")}</testsuite></testsuites>`;
const PASS = '<testcase classname="dns" name="resolves"><system-out>lookup x: no such host</system-out></testcase>';
const FAIL =
  '<testcase name="mounts &lt;pvc&gt;"><failure message="timed out">token is tok-made-up-1234</failure></testcase>';
const SKIP = '<testcase name="ipv6"><skipped/></testcase>';
const writes = (name, exit = 0, more = {}) =>
  note(name, `mkdir -p results; cp ${name}.xml results/; echo "lab fault: restart"; exit ${exit}`, {
    junit: "results/*.xml",
    ...more,
  });

test("a failed test fails the run as a test, the others still run, and the results reach every report", async () => {
  const log = "mkdir -p logs/deep; echo $API_TOKEN > logs/deep/pod.log";
  const tests = [writes("first", 1), note("plain", log, { artifacts: ["logs/"] }), writes("second")];
  const plan = { retry: { attempts: 3 }, steps: [note("install")], tests };
  const box = planBox(
    plan,
    { "first.xml": suite(PASS, FAIL, SKIP), "second.xml": suite(PASS) },
    { API_TOKEN: "tok-made-up-1234" },
  );
  const { exitCode, json, stderr } = await box.json(["run", "--out", "out"]);
  expect([exitCode, json.tests, json.attempts[0].diagnosis]).toEqual([
    1,
    { passed: 3, failed: 1, skipped: 1 },
    undefined,
  ]);
  expect(outline(json)).toEqual(["install:passed first:failed plain:passed second:passed"]);
  expect(stderr).toMatch(/1 test failed: mounts <pvc>.*1 failed, 3 passed, 1 skipped.*--only tests/s);
  const merged = await readJunit(box.path("out/junit.xml"));
  expect(merged.filter(({ status }) => status === "failed")).toMatchObject([
    { suite: "e2e", name: "mounts <pvc>", message: "timed out" },
  ]);
  expect(box.read("out/report.html")).toContain("mounts &lt;pvc&gt;");
  const shared = [
    box.read("out/artifacts/03-plain/logs/deep/pod.log"),
    openBundle(box, json.bundle).text("logs/deep/pod.log"),
  ];
  expect(shared[0]).toBe(shared[1]);
  expect(shared.join() + box.read("out/report.html") + box.read("out/junit.xml")).not.toContain("tok-made-up-1234");
});

test.for([
  ["failures behind an exit code of 0", suite(PASS, FAIL), 0, { passed: 1, failed: 1 }],
  ["a crash after passing cases", suite(PASS), 2, { passed: 1, failed: 1 }],
  ["a file that is cut short", suite(PASS).slice(0, -20), 0, { passed: 0, failed: 1 }],
  ["a suite without a test", suite(), 0, { passed: 0, failed: 1 }],
  [
    "a test that passed on its second try",
    suite(FAIL, '<testcase name="mounts &lt;pvc&gt;"/>'),
    0,
    { passed: 1, failed: 0 },
  ],
  [
    "colour codes in a message",
    `\ufeff${suite('<testcase name="a"><error>\u001b[31mred&#27;</error></testcase>', PASS)}`,
    0,
    { passed: 1, failed: 1 },
  ],
])("%s", async ([, xml, exit, counts]) => {
  const { json } = await planBox(
    { steps: [note("install")], tests: [writes("suite", exit)] },
    { "suite.xml": xml },
  ).json(["run"]);
  expect(json).toMatchObject({ status: counts.failed ? "failed" : "passed", tests: counts });
});

test("an earlier run's JUnit file does not pass for this one's, and a failed install runs no test", async () => {
  const tests = [note("suite", ":", { junit: "old.xml" })];
  const box = planBox(
    { steps: [note("install", `[ -e mended ] || ${fault("stop")}`)], tests },
    { "old.xml": suite(PASS) },
  );
  expect([(await box.json(["run"])).json.tests, box.trace()]).toEqual([undefined, ["install"]]);
  expect((await box.json(["run", "--only", "tests"])).json.error).toContain("did not finish");
  box.write("mended", "");
  expect((await box.json(["run"])).json.attempts[0].steps[1].message).toBe("It reported no test in old.xml.");
});

test("--only and env work on the last install, with its variables, until the hosts are cleaned", async () => {
  const install =
    'echo ${BUILD} > "$RERACK_WORK_DIR/it is"; echo "KUBECONFIG=$RERACK_WORK_DIR/it is" >> "$RERACK_OUTPUT"';
  const steps = [{ name: "install", command: ["sh", "-c", install] }];
  const box = planBox({
    retention: { runs: 1 },
    cleanup: [note("clean")],
    steps,
    tests: [shell("suite", 'cat "$KUBECONFIG" >> trace')],
  });
  expect((await box.json(["run", "--only", "tests", "--set", "BUILD=x"])).json.error).toContain(
    "has installed this plan yet",
  );
  await box.rerack(["run", "--yes", "--set", "BUILD=4.20"]);
  for (const part of ["tests", "suite"])
    expect(outline((await box.json(["run", "--only", part])).json)).toEqual(["suite:passed"]);
  expect(box.trace()).toEqual(["clean", "4.20", "4.20", "4.20"]);
  const { stdout } = await box.rerack(["env"]);
  expect(execFileSync("sh", ["-c", `${stdout}cat "$KUBECONFIG"`], { encoding: "utf8" })).toBe("4.20\n");
  await box.rerack(["clean", "--yes", "--set", "BUILD=x"]);
  expect((await box.json(["run", "--only", "tests"])).json.error).toContain("has cleaned the plan's hosts");
});

const FINALLY = [shell("tell", "echo $RERACK_STATUS >> trace; exit 1"), note("last")];

test.for([
  [":", 0, ["install", "passed", "last"]],
  [fault("restart"), 1, ["install", "install", "failed", "last"]],
])("finally runs once, after the last attempt, and changes no verdict: %s", async ([script, code, trace]) => {
  const box = planBox({ retry: { attempts: 2 }, steps: [note("install", script)], finally: FINALLY });
  const { exitCode, json, stderr } = await box.json(["run"]);
  expect([exitCode, box.trace()]).toEqual([code, trace]);
  expect(stderr).toContain('The finally step "tell" failed');
  const failures = (await readJunit(json.junit)).filter(({ status }) => status === "failed");
  expect(failures.map(({ name }) => name)).toEqual(code ? ["install"] : []);
  expect((await box.json(["runs"])).json[0].category).toBe(code ? "stale-state" : undefined);
});

test("finally runs after Ctrl-C, and again when the resumed run ends", async () => {
  const box = planBox({ steps: [held("install")], finally: FINALLY });
  const running = box.rerack(["run"]);
  await box.pid("install.pid");
  running.kill("SIGINT");
  expect((await running).exitCode).toBe(130);
  box.write("go", "0");
  expect((await box.rerack(["resume"])).exitCode).toBe(0);
  expect(box.trace()).toEqual(["install", "interrupted", "last", "install", "passed", "last"]);
});

test("a finally step in which rerack is killed is picked up", async () => {
  const box = planBox({ steps: [note("install")], finally: [held("tell"), note("last")] });
  const running = box.rerack(["run"]);
  await until(() => existsSync(box.path("tell.pid")));
  running.kill("SIGKILL");
  await running;
  box.write("go", "0");
  expect([(await box.rerack(["resume"])).exitCode, box.trace()]).toEqual([0, ["install", "tell", "last"]]);
});
