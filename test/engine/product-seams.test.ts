// The engine in this process, with a product of the test's own, so that an interruption comes at an exact moment.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { checkStep } from "../../src/checks/check-step.ts";
import { capture } from "../../src/engine/failure/capture.ts";
import { openLab } from "../../src/engine/lab/open-lab.ts";
import { continueRun, startRun } from "../../src/engine/run/carry-out.ts";
import { findObstacle } from "../../src/engine/run/restore.ts";
import { RunLock } from "../../src/engine/run/run-lock.ts";
import { commandStep } from "../../src/hosts/command/step.ts";
import { basePlan } from "../../src/plan/base-plan.ts";
import { createFolder, newId } from "../../src/store/folders.ts";
import { Locks } from "../../src/store/locks/locks.ts";
import { chooseRemovals } from "../../src/store/retention.ts";
import { foldRun } from "../../src/store/runs.ts";
import { storedRuns } from "../../src/store/summaries.ts";
import { eventsOf } from "../support/plans.ts";
import { isRunning, sandbox, until } from "../support/sandbox.ts";

const callStep = {
  key: "call",
  schema: z.object({}),
  run: async ({ config }, context) => ({ passed: (await config.run?.(context)) !== false }),
  restore: async ({ config }) => config.restore?.(),
};

function step(id, config = {}, kind = "call") {
  return { id, name: id, kind, config, hosts: [], traits: {}, env: {}, recover: [], reinstalls: [] };
}

function checkOf(stage, run) {
  return { id: `own-${stage}`, stage, probes: (_, trigger) => [{ run: async () => run(trigger) }] };
}

function setUp(planned, product = {}, box = sandbox()) {
  const plan = { ...basePlan("lab", box.dir), ...planned };
  const products = [{ name: "own", stepKinds: [callStep, checkStep, commandStep], appliesTo: () => true, ...product }];
  const source = { plan, fill: () => plan };
  const opened = openLab(source, { allProducts: products, home: box.state, env: box.env });
  const controller = new AbortController();
  const settings = {
    checks: true,
    skipChecks: [],
    listeners: [],
    renderers: { report: () => "", junit: () => "" },
    signatureDirs: [],
    lock: new RunLock(new Locks(box.state, box.env), { id: "run", dir: "", signal: controller.signal }),
  };
  const start = (id = newId()) =>
    startRun(opened, settings, { id, dir: createFolder(box.state, "runs", id), vars: {} });
  const resume = (run, from) => continueRun(opened, settings, run, { from });
  return { box, opened, settings, start, resume, interrupt: () => controller.abort() };
}

function dropEventsFrom(dir, isFirstLost) {
  const events = eventsOf(dir);
  const kept = events.slice(0, events.findIndex(isFirstLost));
  writeFileSync(join(dir, "events.jsonl"), kept.map((event) => `${JSON.stringify(event)}\n`).join(""));
}

test("a check step that is interrupted has not passed", async () => {
  const checks = [
    checkOf("host", ({ type }) => {
      if (type === "check-step") lab.interrupt();
      return { status: type === "check-step" ? "fail" : "pass", message: "Judged." };
    }),
  ];
  const lab = setUp({ steps: [step("steps.1", { check: { hosts: ["all"] } }, "check")] }, { checks });
  const run = await lab.start();
  expect([run.status, run.attempts[0].steps[0].status]).toEqual(["interrupted", "interrupted"]);
});

test("a clean whose search for leftovers is interrupted has not passed", async () => {
  const checks = [
    checkOf("leftover", () => {
      lab.interrupt();
      return { status: "fail", message: "Still dirty." };
    }),
  ];
  const lab = setUp({ cleanup: [step("cleanup.1")] }, { checks });
  expect(await lab.start()).toMatchObject({ status: "interrupted", exitCode: 130 });
});

test.for([
  ["steps.1", "passed"],
  ["cleanup.1", "failed"],
])("what the attempt has installed is a leftover only after a cleanup: from %s", async ([from, status]) => {
  let installs = 0;
  const checks = [checkOf("leftover", () => ({ status: installs > 0 ? "fail" : "pass", message: "The disks." }))];
  const lab = setUp(
    { cleanup: [step("cleanup.1")], steps: [step("steps.1", { run: () => ++installs > 1 })] },
    { checks },
  );
  expect((await lab.resume(await lab.start(), from)).status).toBe(status);
});

test("a failed attempt's expired certificates stand in the way of --from, but not of a new attempt", async () => {
  const lab = setUp({ steps: [step("steps.1", { run: () => false })] }, { resumeObstacle: async () => "Expired." });
  const run = await lab.start();
  expect([
    await findObstacle(lab.opened, run, lab.settings.lock),
    await findObstacle(lab.opened, run, lab.settings.lock, "steps.1"),
  ]).toEqual([undefined, "Expired."]);
});

test("a running tool is picked up even where an earlier step cannot be restored", async () => {
  const restore = () => {
    throw new Error("the port is taken");
  };
  const command = ["sh", "-c", "echo $$ > pid; until [ -e go ]; do sleep 0.05; done"];
  const lab = setUp({ steps: [step("steps.1", { restore }), step("steps.2", { command }, "command")] });
  const id = newId();
  const first = lab.start(id);
  await until(() => existsSync(lab.box.path("pid")));
  const resumed = lab.resume(foldRun(join(lab.box.state, "runs", id)));
  const go = () => lab.box.write("go", "");
  lab.settings.listeners.push({ onEvent: ({ type }) => (type === "warning" || type === "step-finished") && go() });
  const [run] = await Promise.all([resumed, first]);
  expect(isRunning(Number(lab.box.read("pid")))).toBe(false);
  expect([run.status, run.attempts[0].steps[1].warnings]).toEqual([
    "passed",
    [expect.stringContaining("port is taken")],
  ]);
});

test("an interruption in mid-capture leaves the capture 45 seconds", async () => {
  let collecting;
  const collect = ({ signal }) => {
    collecting = signal;
    return new Promise(() => {});
  };
  const lab = setUp({}, { evidence: () => ({ collectors: [{ name: "silent", collect }] }) });
  const hurry = new AbortController();
  const done = capture(lab.opened, { dir: lab.box.path("evidence"), failedStep: {}, hurry: hurry.signal });
  await until(() => collecting);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  hurry.abort();
  vi.advanceTimersByTime(44_000);
  expect(collecting.aborted).toBe(false);
  vi.advanceTimersByTime(1000);
  vi.useRealTimers();
  expect(collecting.aborted).toBe(true);
  await done;
});

test("retention keeps a killed install's credentials, past later runs that only made new ones", async () => {
  const box = sandbox();
  const variables = (_, workDir) => ({ KUBECONFIG: join(workDir, "auth", "kubeconfig") });
  const install = (server, isImageMade) => {
    const run = ({ workDir }) => {
      mkdirSync(join(workDir, "auth"));
      writeFileSync(join(workDir, "auth", "kubeconfig"), `server: ${server}\n`);
      return isImageMade;
    };
    return setUp({ prepare: [step("prepare.1", { run })], steps: [step("steps.1")] }, { variables }, box).start();
  };
  const killed = await install("https://a.invalid:6443", true);
  dropEventsFrom(killed.dir, (_, index, all) => all[index - 1]?.stepId === "steps.1");
  await install("https://a.invalid:6443", false);
  const needless = await install("https://a.invalid:6443", false);
  await install("https://b.invalid:6443", true);
  // This process is the killed run's owner, and lives.
  const runs = [...storedRuns(box.state)].map((run) => ({ ...run, isBusy: false }));
  const removals = chooseRemovals(runs, { runs: 1, ageSeconds: 1e9, bytes: 1e9 }, Date.now());
  expect(removals.map(({ run }) => run.id)).toEqual([needless.id]);
});

const failsOnce = {
  run: ({ stepDir }) => !/attempt-1\/steps\/0[1-5]/.test(stepDir),
};
const failsLater = {
  id: "own-later",
  stage: "input",
  probes: ({ workDir }) => [
    { guards: "steps.1", run: async () => ({ status: workDir ? "fail" : "skip", later: true, message: "Not made." }) },
  ],
};

test.for([
  [
    "passed",
    { cleanup: [step("cleanup.1")], steps: [{ ...step("steps.1", failsOnce), recover: [step("steps.1.recover.1")] }] },
    [],
  ],
  ["refused", { prepare: [step("prepare.1")], steps: [step("steps.1")] }, [failsLater]],
  ["failed", { cleanup: [step("cleanup.1")], steps: [step("steps.1")] }, [failsLater]],
])("a run that dies after any one of its events ends as it would have: %s", async ([status, steps, checks]) => {
  const retry = { attempts: 2, repeats: 1, delaySeconds: 0, rules: {} };
  const lab = setUp({ ...steps, retry }, { checks });
  const course = (run) => [
    run.status,
    run.exitCode,
    run.attempts.map((attempt) => attempt.steps.map((one) => `${one.stepId} ${one.status} ${one.decision?.next}`)),
  ];
  const whole = await lab.start();
  expect(whole.status).toBe(status);
  const lines = eventsOf(whole.dir).map((event) => `${JSON.stringify(event)}\n`);
  for (let kept = 1; kept < lines.length; kept++) {
    if (lines[kept - 1].includes('"type":"activity"')) continue;
    writeFileSync(join(whole.dir, "events.jsonl"), lines.slice(0, kept).join(""));
    const resumed = await lab.resume(foldRun(whole.dir));
    expect.soft(course(resumed), `after ${lines[kept - 1]}`).toEqual(course(whole));
  }
});
