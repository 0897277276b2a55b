// The workflows as a library: no command line, and nothing taken from this process.
import { existsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { readYamlFile } from "../../src/formats/yaml/file.ts";
import { storedRuns } from "../../src/store/summaries.ts";
import { checkPlan } from "../../src/workflows/check.ts";
import { collectEvidence } from "../../src/workflows/collect.ts";
import { loopPlan } from "../../src/workflows/loop/loop.ts";
import { openPlan } from "../../src/workflows/plans/open-plan.ts";
import { resume } from "../../src/workflows/resume.ts";
import { cleanHosts, runPlan } from "../../src/workflows/run.ts";
import { sandbox, until } from "../support/sandbox.ts";

function labOf(plan, env = {}) {
  const box = sandbox({ "rerack.yaml": JSON.stringify({ version: 1, ...plan }) });
  const stop = new AbortController();
  const [events, messages] = [[], []];
  const request = {
    home: box.state,
    env: { PATH: process.env.PATH, ...env },
    signal: stop.signal,
    consent: "given",
    listeners: async () => [{ onEvent: (_, run) => events.push(run.id) }],
    onMessage: (message) => messages.push(message),
  };
  return { box, request, stop, events, messages, yaml: readYamlFile(box.path("rerack.yaml")) };
}

function spyOnStreams() {
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write"));
  return () => spies.flatMap((spy) => spy.mock.calls);
}

const sh = (script) => ({ command: ["sh", "-c", script] });

test("two plans run at once in one process, each with its own home, environment, listeners and signal", async () => {
  const written = spyOnStreams();
  const plan = { steps: [sh('echo "$RACK" > started; until [ -e go ]; do sleep 0.05; done')] };
  const [first, second] = [labOf(plan, { RACK: "one" }), labOf(plan, { RACK: "two" })];
  const running = [first, second].map(({ request, yaml }) => runPlan(request, yaml, {}));
  await until(() => [first, second].every(({ box }) => existsSync(box.path("started"))));
  first.stop.abort();
  const interrupted = await running[0];
  second.box.write("go", "");
  const passed = await running[1];

  expect([interrupted.status, passed.status]).toEqual(["interrupted", "passed"]);
  expect([first.box.read("started"), second.box.read("started")]).toEqual(["one\n", "two\n"]);
  for (const [{ box, events }, run] of [
    [first, interrupted],
    [second, passed],
  ]) {
    expect([...storedRuns(box.state)].map(({ id }) => id)).toEqual([run.id]);
    expect([...new Set(events)]).toEqual([run.id]);
  }

  first.box.write("go", "");
  const resumed = await resume({ ...first.request, signal: new AbortController().signal }, undefined, {});
  expect([resumed.run.id, resumed.run.status]).toEqual([interrupted.id, "passed"]);
  expect(written()).toEqual([]);
});

test("loop, clean, check and collect give their results, and print nothing", async () => {
  const written = spyOnStreams();
  const { box, request, yaml, messages } = labOf({
    cleanup: [sh("echo clean >> log")],
    steps: [sh("echo run >> log")],
  });
  const source = openPlan(request, yaml, {});
  const loop = await loopPlan(request, yaml, { count: 2, untilFailure: false, pauseSeconds: 0 }, {});
  expect(loop.runs.map(({ status }) => status)).toEqual(["passed", "passed"]);
  expect((await cleanHosts(request, yaml, { set: { UNUSED: "1" } })).status).toBe("passed");
  expect(box.read("log")).toBe("clean\nrun\nclean\nrun\nclean\n");
  expect((await checkPlan(request, source, {})).ok).toBe(true);
  expect((await collectEvidence(request, source, {})).bundle).toContain(box.state);
  expect(messages).toContain("The plan does not use ${UNUSED}.");
  expect(written()).toEqual([]);
});

test("a refusal of consent ends the request before anything is run or stored", async () => {
  const { box, request, yaml } = labOf({ cleanup: [sh("touch cleaned")], steps: [sh("true")] });
  const consent = (changes) => Promise.reject(new Error(changes));
  await expect(runPlan({ ...request, consent }, yaml, {})).rejects.toThrow("touch cleaned");
  expect([existsSync(box.path("cleaned")), [...storedRuns(box.state)]]).toEqual([false, []]);
});
