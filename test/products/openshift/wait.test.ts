import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { agentConfig, installConfig, PULL_SECRET_AUTH } from "../../stand-ins/openshift-install.ts";
import { isRunning, until } from "../../support/sandbox.ts";
import { eventsOf, installBox, runBare, runPlan, unpack, wrap } from "./support.ts";

const INSTALL = "wait-for install-complete";
const BOOTSTRAP = "wait-for bootstrap-complete";
const BARE_METAL = { "ocp/install-config.yaml": installConfig({ platform: { baremetal: {} } }) };
const stepsOf = (...calls) => calls.map((call) => ({ "openshift-install": call }));
const names = (installer) =>
  installer
    .calls()
    .map(({ name }) => name)
    .filter((name) => name !== "version");
const working = (percent, rest = "") =>
  `debug: Still waiting for the cluster to initialize: Working towards 4.15.0: 1 of 9 done (${percent}% complete)${rest}`;

test("a wait shows its stage, deadline, percentage and operators while it runs, and never the password", async () => {
  const { box, installer } = installBox();
  runBare(box, "create ignition-configs --dir ocp");
  installer.steer({
    [INSTALL]: { say: [working(84, ", waiting on console, ingress")], until: ["test", "-e", box.path("go")] },
  });
  const args = ["--log-level=info", "wait-for", "--dir", "ocp", "install-complete"];
  const running = box.rerack(["--json", "--no-checks", "openshift-install", ...args]);
  const runs = join(box.state, "runs");
  const logs = () =>
    (existsSync(runs) ? readdirSync(runs) : []).map((id) => join(runs, id, "events.jsonl")).filter(existsSync);
  await until(() => logs().some((log) => readFileSync(log, "utf8").includes('"percent":84')), "the percentage");
  box.write("go", "");
  const { exitCode, stdout, stderr } = await running;
  const run = JSON.parse(stdout);
  expect(exitCode).toBe(0);
  expect(installer.calls().map((call) => call.args)).toContainEqual(args);
  const { progress, at } = eventsOf(run, "step-progress").find(({ progress }) => progress.percent === 84);
  expect(progress).toMatchObject({ stage: "Initializing the cluster", awaiting: ["console", "ingress"] });
  expect((Date.parse(progress.deadline) - Date.parse(at)) / 60_000).toBeCloseTo(40, -1);
  expect(eventsOf(run, "step-finished")[0].outcome.clusterComplete).toBe(true);
  expect(stderr).toContain("Login to the console");
  expect(stderr + readFileSync(join(run.dir, "events.jsonl"), "utf8")).not.toContain(
    box.read("ocp/auth/kubeadmin-password"),
  );
});

test("a wrapped wait that expires is called once, and its bundle has the consumed config", async () => {
  const { box, installer } = installBox({ [INSTALL]: { timeout: true } });
  runBare(box, "create ignition-configs --dir ocp");
  const { exitCode, json } = await wrap(box, `${INSTALL} --dir ocp`);
  expect(exitCode).toBe(6);
  expect(names(installer).slice(1)).toEqual([INSTALL]);
  const bundle = unpack(box, json.bundle);
  expect(bundle.read("configs/install-config.yaml")).toContain("machineNetwork");
  expect(bundle.all).not.toContain(PULL_SECRET_AUTH);
});

test("a wait is run again while the install advances, and not once it stands still", async () => {
  const scripts = [50, 60, 60, 70].map((percent) => ({ say: [working(11), working(percent)], timeout: true }));
  const { box } = installBox({ [INSTALL]: scripts });
  const { exitCode, json } = await runPlan(box, { steps: stepsOf("create ignition-configs", INSTALL) });
  expect(exitCode).toBe(1);
  expect(eventsOf(json, "decided").map(({ next }) => next)).toEqual(["extend", "extend", "stop"]);
});

test("a wait that never saw the API is not run again", async () => {
  const { box } = installBox({ [BOOTSTRAP]: { timeout: true } });
  const { json } = await runPlan(box, { steps: stepsOf("create ignition-configs", BOOTSTRAP) });
  expect(json.attempts[0].steps.map(({ exitCode }) => exitCode)).toEqual([0, 5]);
});

test("an agent wait that passes its old stages again is not taken to advance", async () => {
  const scenario = { [`agent ${INSTALL}`]: { at: "bootstrap", timeout: true } };
  const { box } = installBox(scenario, { "ocp/agent-config.yaml": agentConfig() });
  const { json } = await runPlan(box, { steps: stepsOf("agent create image", `agent ${INSTALL}`) }, ["--offline"]);
  expect(eventsOf(json, "decided").map(({ next }) => next)).toEqual(["extend", "stop"]);
});

test.each([
  ["bootstrap", {}, [BOOTSTRAP, "destroy bootstrap", INSTALL]],
  ["bootstrap", { OPENSHIFT_INSTALL_PRESERVE_BOOTSTRAP: "1" }, [BOOTSTRAP, INSTALL]],
  ["initialize", {}, [INSTALL]],
])("create cluster that expires at %s with %j goes on as what is left of it", async (at, env, rest) => {
  const { box, installer } = installBox({ "create cluster": { at, timeout: true } }, BARE_METAL);
  const { exitCode, json } = await runPlan(box, { steps: [{ "openshift-install": "create cluster", env }] });
  expect(exitCode).toBe(0);
  expect(names(installer)).toEqual(["create cluster", ...rest]);
  expect(installer.calls().at(-1).dir).toBe(json.attempts[0].workDir);
});

test("create cluster is not repeated where its infrastructure failed", async () => {
  const { box, installer } = installBox({ "create cluster": { at: "start", exit: 4 } }, BARE_METAL);
  await runPlan(box, { steps: [{ "openshift-install": "create cluster", onFailure: "repeat" }] });
  expect(names(installer)).toEqual(["create cluster"]);
});

test("the password that create cluster makes is masked wherever it appears", async () => {
  const { box } = installBox({}, BARE_METAL);
  const leak = ["sh", "-c", 'cat "$RERACK_WORK_DIR/auth/kubeadmin-password" >&2; exit 1'];
  const { json, stderr } = await runPlan(box, { steps: [...stepsOf("create cluster"), { command: leak }] }, [
    "--verbose",
  ]);
  const password = readFileSync(join(json.attempts[0].workDir, "auth/kubeadmin-password"), "utf8");
  expect(stderr + unpack(box, json.bundle).all).not.toContain(password);
  expect(eventsOf(json, "decided")[0].reason).toMatch(/cluster is installed/);
});

test("a timeout ends a wait that hangs", async () => {
  const { box, installer } = installBox({ [BOOTSTRAP]: { hang: true } });
  runBare(box, "create ignition-configs --dir ocp");
  const { exitCode } = await wrap(box, `${BOOTSTRAP} --dir ocp`, ["--timeout", "1s"]);
  expect(exitCode).toBe(124);
  expect(installer.calls().filter(({ pid }) => isRunning(pid))).toEqual([]);
});

test("an agent install that the service has given up ends the wait, although the log names no cause", async () => {
  const say = ["Cluster has hosts in error", "cluster has stopped installing... working to recover installation"];
  const scenario = { [`agent ${INSTALL}`]: { at: "bootstrap", say, hang: true } };
  const { box } = installBox(scenario, { "ocp/agent-config.yaml": agentConfig() });
  const [create, wait] = stepsOf("agent create image", `agent ${INSTALL}`);
  const { json } = await runPlan(box, { steps: [create, { ...wait, timeout: "40s" }] }, ["--offline"]);
  expect(json.attempts[0].diagnosis).toMatchObject({ id: "agent-host-in-error", action: "unclear" });
  expect(eventsOf(json, "step-finished")[1].ending).toBe("early-stop");
});

test("where the API cannot be asked, success at once after regenerating in a used folder is not believed", async () => {
  const { box, installer } = installBox();
  runBare(box, "create ignition-configs --dir ocp");
  runBare(box, `${INSTALL} --dir ocp`);
  installer.steer({ [INSTALL]: { instant: true } });
  expect((await wrap(box, `${INSTALL} --dir ocp`)).exitCode).toBe(0);
  runBare(box, "create ignition-configs --dir ocp");
  const { exitCode, json } = await wrap(box, `${INSTALL} --dir ocp`);
  expect(exitCode).toBe(1);
  expect(json.attempts[0].diagnosis).toMatchObject({ id: "earlier-cluster-answered", category: "stale-state" });
});

async function interruptAt(box, installer, name, plan) {
  box.write("rerack.yaml", { version: 1, assets: "ocp", ...plan });
  const running = box.rerack(["run", "--no-checks"]);
  const call = await until(() => installer.calls().find((call) => call.name === name), name);
  const log = join(call.dir, ".openshift_install.log");
  await until(() => existsSync(log) && readFileSync(log, "utf8").includes("Still waiting for the Kubernetes API"));
  running.kill("SIGTERM");
  expect((await running).exitCode).toBe(143);
  return log;
}

test("an interrupted create cluster is resumed as its waits", async () => {
  const { box, installer } = installBox({ "create cluster": { hang: true } }, BARE_METAL);
  await interruptAt(box, installer, "create cluster", { steps: stepsOf("create cluster") });
  expect((await box.rerack(["resume"])).exitCode).toBe(0);
  expect(names(installer)).toEqual(["create cluster", BOOTSTRAP, "destroy bootstrap", INSTALL]);
});

test.each([
  ["is not resumed before", "", 0],
  ["is resumed after", 'time="2025-03-01T10:00:00Z" level=debug msg="Bootstrap status: complete"\n', 1],
])("an attempt with expired certificates %s its bootstrap is complete", async (_, line, waits) => {
  const scenario = { "create ignition-configs": [{ issuedHoursAgo: 25 }, {}], [BOOTSTRAP]: [{ hang: true }, {}] };
  const { box, installer } = installBox(scenario);
  const log = await interruptAt(box, installer, BOOTSTRAP, { steps: stepsOf("create ignition-configs", BOOTSTRAP) });
  writeFileSync(log, line, { flag: "a" });
  const { stderr } = await box.rerack(["resume"]);
  const inSameFolder = installer.calls().filter(({ name, dir }) => name === BOOTSTRAP && log.startsWith(dir));
  expect(inSameFolder).toHaveLength(1 + waits);
  expect(/certificate .* expired/.test(stderr)).toBe(waits === 0);
});
