import { expect, test } from "vitest";
import { parse } from "yaml";
import { badHosts } from "../../src/output/bad-hosts.ts";
import { ansibleBox, playbook } from "../products/ansible/support.ts";
import { agentConfig, installConfig, useInstaller } from "../stand-ins/openshift-install.ts";
import { planBox, shell } from "../support/plans.ts";
import { planned, rackOf, run, silentHost } from "./rack.ts";

async function agentRack() {
  const { bmcs, hosts } = await rackOf({ m0: {}, w0: {}, w1: { power: "on" } });
  const steps = [
    shell("keep", 'cp "$RERACK_WORK_DIR"/*-config.yaml .'),
    { power: { hosts: "all", state: "on" } },
    { power: { hosts: "w1", state: "on" } },
    { "openshift-install": "agent create image" },
  ];
  const box = planned(hosts, steps, { assets: "ocp" });
  const pools = { controlPlane: { name: "master", replicas: 1 }, compute: [{ name: "worker", replicas: 2 }] };
  box.write("ocp/install-config.yaml", installConfig(pools));
  box.write(
    "ocp/agent-config.yaml",
    agentConfig({ rendezvousIP: "127.0.0.9", hosts: hosts.map(({ name }) => ({ hostname: name })) }),
  );
  useInstaller(box);
  return { box, bmcs };
}

test("a worker that is left out is switched off, and is in no step and no copy of a config", async () => {
  const { box, bmcs } = await agentRack();
  const original = box.read("ocp/agent-config.yaml");
  const { exitCode, stderr } = await run(box, "--no-checks", "--without", "w1");
  expect(exitCode, stderr).toBe(0);
  expect(Object.values(bmcs).map(({ state }) => state.power)).toEqual(["on", "on", "off"]);
  expect(parse(box.read("agent-config.yaml")).hosts).toEqual([{ hostname: "m0" }, { hostname: "w0" }]);
  expect(parse(box.read("install-config.yaml")).compute).toEqual([{ name: "worker", replicas: 1 }]);
  expect(box.read("ocp/agent-config.yaml")).toBe(original);
});

test("a host that the cluster needs, or that the plan lacks, is refused before anything is switched", async () => {
  const { box, bmcs } = await agentRack();
  const { exitCode, json } = await run(box, "--offline", "--without", "m0,w1");
  expect(exitCode).toBe(78);
  expect(json.checks).toContainEqual(expect.objectContaining({ id: "host-needed", status: "fail", host: "m0" }));
  expect((await run(box, "--no-checks", "--without", "m0,w1")).json.message).toContain("cannot do without m0");
  expect((await box.rerack(["run", "--yes", "--without", "w2"])).stderr).toContain('no host called "w2"');
  expect((await box.rerack(["run", "--without", "w1"])).stderr).toContain("w1: power off");
  expect(bmcs.w1.state.power).toBe("on");
});

test("playbooks pass over it, within their own limit, and its dead BMC is no obstacle", async (context) => {
  const tasks = [{ shell: "echo {{ inventory_hostname }} >> seen" }];
  const box = ansibleBox(context, "system", { "site.yml": playbook({ tasks }, { hosts: "localhost", tasks }) });
  box.write("rerack.yaml", {
    version: 1,
    hosts: [{ name: "a" }, await silentHost("b", { address: "redfish+http://127.0.0.1:1" })],
    hardware: { restartTimeout: "1s" },
    steps: ["", "-l a:b"].map((limit) => ({ "ansible-playbook": `-i inventory site.yml ${limit}` })),
  });
  const { exitCode, stderr } = await run(box, "--no-checks", "--without", "b");
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toContain("b could not be switched off");
  expect(box.read("seen")).toBe("a\nlocalhost\na\n");
});

test("a loop names the host that keeps failing where the others pass", async () => {
  const box = planBox({
    hosts: await Promise.all(["good", "bad"].map((name) => silentHost(name))),
    steps: [shell("install", '[ "$RERACK_HOST" = good ]', { forEach: "all" })],
    retry: { repeats: 0 },
    notify: { command: ["sh", "-c", "cat > told"] },
  });
  const { json } = await box.json(["loop", "--count", "3", "--no-checks", "--offline"]);
  expect(json.badHosts).toEqual([{ name: "bad", failures: 3 }]);
  for (const file of [json.report, "told"]) expect(box.read(file)).toContain("bad alone failed in 3 runs");
});

test("no host is blamed where the failures move about, or the others got no further", () => {
  const failures = (hosts, othersPassed = true) => ({
    runs: [...hosts].map((name) => ({ status: "failed", failedHosts: [name], othersPassed })),
  });
  expect(badHosts(failures("aaabbc"))).toEqual([]);
  expect(badHosts(failures("aaaa", false))).toEqual([]);
  expect(badHosts(failures("aaab"))).toEqual([{ name: "a", failures: 3 }]);
});
