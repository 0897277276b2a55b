import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readConfigs } from "../../../src/products/openshift/config/files.ts";
import { hostsOf } from "../../../src/products/openshift/config/nodes.ts";
import { writeHint } from "../../../src/products/openshift/node-ip-hint.ts";
import { agentConfig, installConfig } from "../../stand-ins/openshift-install.ts";
import { sandbox } from "../../support/sandbox.ts";

const named = (...names) => agentConfig({ rendezvousIP: undefined, hosts: names.map((hostname) => ({ hostname })) });
const WITH_ARBITER = {
  controlPlane: { replicas: 2 },
  arbiter: { replicas: 1 },
  compute: [{ name: "worker", replicas: 1 }],
};
const rolesOf = (hosts) => hosts.map(({ name, role }) => `${name} ${role}`);

test("hosts without a role fill the masters, the arbiter and the workers, and each role gets the hint", () => {
  const box = sandbox({
    "install-config.yaml": installConfig(WITH_ARBITER),
    "agent-config.yaml": named("a", "b", "c", "d"),
  });
  expect(rolesOf(hostsOf(readConfigs(box.dir)))).toEqual(["a master", "b master", "c arbiter", "d worker"]);
  writeHint("10.1.0.0", box.dir);
  expect(readdirSync(box.path("openshift"))).toEqual(
    ["arbiter", "master", "worker"].map((role) => `99-${role}-node-ip-hint.yaml`),
  );
});

test("init gives the arbiter a place in a plan that is accepted", async () => {
  const box = sandbox(
    { "config/install-config.yaml": installConfig(WITH_ARBITER), "config/agent-config.yaml": named("a", "b") },
    { BMC_PASSWORD: "bmc-word" },
  );
  await box.json(["init"]);
  expect(rolesOf(parse(box.read("rerack.yaml")).hosts)).toEqual([
    "a master",
    "b master",
    "arbiter-0 arbiter",
    "worker-0 worker",
  ]);
  expect((await box.json(["check", "--offline"])).json.checks).toContainEqual(
    expect.objectContaining({ message: expect.stringContaining("waits until 4 have booted") }),
  );
});

test.for([named("a", "b"), named()])("the fencing entries give the masters' BMCs (%#)", (agent) => {
  const login = { username: "root", password: "fence-word", certificateVerification: "Disabled" };
  const credentials = ["b", "a"].map((hostname) => ({
    hostname,
    address: `redfish+https://${hostname}.invalid/`,
    ...login,
  }));
  const install = installConfig({ controlPlane: { replicas: 2, fencing: { credentials } } });
  const box = sandbox({ "install-config.yaml": install, "agent-config.yaml": agent });
  expect(hostsOf(readConfigs(box.dir)).find(({ name }) => name === "a")).toMatchObject({
    role: "master",
    bmc: { address: "redfish+https://a.invalid/", password: "fence-word", disableCertificateVerification: true },
  });
});
