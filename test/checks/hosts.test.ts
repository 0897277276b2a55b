import { expect, test } from "vitest";
import { generateKey, startSshd } from "../lab/sshd.ts";
import { needsRoot, sandbox } from "../support/sandbox.ts";
import { checksOf, kept, resultsOf } from "./support.ts";

const NOTHING = { command: ["true"] };
const statusesOf = (results) => Object.fromEntries(results.map(({ id, host, status }) => [`${host} ${id}`, status]));
const clockOff = (seconds) => ({ date: `#!/bin/sh\necho $(($(/bin/date +%s) + ${seconds}))\n` });

function planFor(hosts, steps = [NOTHING], more = {}) {
  return sandbox({ "rerack.yaml": { version: 1, checkTimeout: "2m", hosts, steps, ...more } });
}

test("the three checks of a host share one connection", async (context) => {
  needsRoot(context, "adds a user in a mount namespace");
  const sshd = await kept(startSshd({ user: { name: "core" } }));
  const { exitCode, json } = await planFor([sshd.host("a")]).json(["check"]);
  expect(exitCode).toBe(0);
  expect(statusesOf(json.checks)).toMatchObject({
    "a host-login": "pass",
    "a host-sudo": "pass",
    "a host-clock": "pass",
  });
  expect(sshd.log().match(/Accepted publickey/g)).toHaveLength(1);
});

test("a refused login fails, unless the plan gives the host a new OS", async () => {
  const sshd = await kept(startSshd());
  const hosts = [sshd.host("a", { ssh: { ...sshd.ssh, key: generateKey(`${sshd.dir}/other_key`) } })];
  const live = ["host-login", "host-clock"];
  expect(statusesOf(await checksOf(planFor(hosts), "rerack.yaml", { live }))).toEqual({
    "a host-login": "fail",
    "a host-clock": "skip",
  });
  const reinstalling = planFor(hosts, [{ ...NOTHING, reinstalls: ["a"] }]);
  expect(statusesOf(await checksOf(reinstalling, "rerack.yaml", { live }))).toMatchObject({ "a host-login": "warn" });
  const trigger = (lab) => ({ type: "check-step", hosts: lab.plan.hosts });
  expect(statusesOf(await checksOf(reinstalling, "rerack.yaml", { live, trigger }))).toMatchObject({
    "a host-login": "fail",
  });
});

test("a refused login only warns on a host that the plan powers on, or whose install it awaits", async () => {
  const sshd = await kept(startSshd());
  const ssh = { ...sshd.ssh, key: generateKey(`${sshd.dir}/other_key`) };
  const bmc = { address: "redfish://127.0.0.1:1", username: "root", password: "never-sent" };
  const hosts = [sshd.host("node", { ssh, bmc, role: "master" }), sshd.host("bastion", { ssh })];
  for (const step of [
    { power: { hosts: "master", state: "on" } },
    { "openshift-install": "wait-for install-complete" },
  ]) {
    const results = await checksOf(planFor(hosts, [step]), "rerack.yaml", { live: ["host-login"] });
    expect(statusesOf(results)).toEqual({ "node host-login": "warn", "bastion host-login": "fail" });
  }
});

test("a silent host is skipped at the start, and fails a check step", async () => {
  const sshd = await kept(startSshd());
  sshd.freeze();
  const box = planFor([sshd.host("a")], [NOTHING], { checkTimeout: "500ms" });
  const live = ["host-login"];
  expect(resultsOf(await checksOf(box, "rerack.yaml", { live }), "host-login")).toEqual([
    expect.stringMatching(/^skip .*No OS answers yet/),
  ]);
  const trigger = (lab) => ({ type: "check-step", hosts: lab.plan.hosts });
  expect(statusesOf(await checksOf(box, "rerack.yaml", { live, trigger }))).toEqual({ "a host-login": "fail" });
});

test("a missing sudo right fails only a plan that needs root there", async (context) => {
  needsRoot(context, "adds a user in a mount namespace");
  const hosts = [(await kept(startSshd({ user: { name: "core", sudo: "none" } }))).host("a")];
  const statusWith = async (step) =>
    statusesOf(await checksOf(planFor(hosts, [step]), "rerack.yaml", { live: ["host-sudo"] }));
  expect(await statusWith({ ...NOTHING, hosts: ["a"] })).toEqual({ "a host-sudo": "warn" });
  expect(await statusWith({ ...NOTHING, hosts: ["a"], become: true })).toEqual({ "a host-sudo": "fail" });
});

test("a clock is judged by how far it is off, and in which direction", async () => {
  const offsets = { near: 20, ahead: 1800, behind: -1800, "far-ahead": 7200 };
  const hosts = await Promise.all(
    Object.entries(offsets).map(async ([name, seconds]) =>
      (await kept(startSshd({ programs: clockOff(seconds) }))).host(name),
    ),
  );
  const results = await checksOf(planFor(hosts), "rerack.yaml", { live: ["host-clock"] });
  expect(results.map(({ status }) => status)).toEqual(["pass", "warn", "fail", "fail"]);
  expect(results[2].message).toMatch(/behind this machine's/);
});
