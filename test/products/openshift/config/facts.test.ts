import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openLab } from "../../../../src/engine/lab/open-lab.ts";
import { readYamlFile } from "../../../../src/formats/yaml/file.ts";
import { readOpenshiftConfigs } from "../../../../src/products/openshift/config/facts.ts";
import { isOpenshiftInput } from "../../../../src/products/openshift/config/files.ts";
import { loginFor, parsePullSecret } from "../../../../src/products/openshift/config/pull-secret.ts";
import { openPlan } from "../../../../src/workflows/plans/open-plan.ts";
import { PRODUCTS } from "../../../../src/workflows/products.ts";
import { PULL_SECRET_AUTH, useInstaller } from "../../../stand-ins/openshift-install.ts";
import { sandbox } from "../../../support/sandbox.ts";
import { agentPair, baremetalConfig, changed, plainConfig, project } from "../checks/samples.ts";

function configReader(box) {
  const source = openPlan({ env: {} }, readYamlFile(box.path("rerack.yaml")), {});
  const lab = openLab(source, { allProducts: PRODUCTS, home: box.state, env: {}, offline: true });
  return () => readOpenshiftConfigs(lab.at(undefined));
}

const factsOf = (configs) => configReader(sandbox(project({ steps: ["create manifests"], ...configs })))();
const outline = ({ hosts }) => hosts.map(({ name, role, address }) => `${name} ${role} ${address}`);

test("baremetal hosts come with their BMCs, and those without a role fill the control plane first", async () => {
  const changes = {
    "platform.baremetal.hosts.0.role": undefined,
    "platform.baremetal.hosts.3": { name: "spare" },
    "platform.baremetal.bootstrapExternalStaticIP": "127.0.0.9",
  };
  const facts = await factsOf({ install: changed(baremetalConfig(), changes) });
  expect(outline(facts)).toEqual([
    ...[0, 1, 2].map((index) => `master-${index} master undefined`),
    "spare worker undefined",
    "bootstrap bootstrap 127.0.0.9",
  ]);
  expect(facts.hosts[0]).toMatchObject({ ssh: { user: "core" }, bmc: { username: "root", password: "bmc-word-1" } });
});

test("the rendezvous address goes to its host, or to a host of its own", async () => {
  const { install, agent } = agentPair();
  expect(outline(await factsOf({ install, agent }))).toEqual(
    [0, 1, 2].map((index) => `master-${index} master 127.0.0.2${index}`),
  );
  const dhcp = { ...agent, hosts: [{ hostname: "only" }] };
  expect(outline(await factsOf({ install, agent: dhcp }))).toEqual([
    "only master undefined",
    "rendezvous master 127.0.0.20",
  ]);
  const single = changed(install, { "controlPlane.replicas": 1 });
  expect(outline(await factsOf({ install: single, agent: dhcp }))).toEqual(["only master 127.0.0.20"]);
});

test("secrets are found under misspelt keys and in a pull secret that is cut short", async () => {
  const changes = {
    pullSecret: plainConfig().pullSecret.slice(0, -2),
    "proxies.httpProxy": "http://me:p%40ss-word@127.0.0.1:1",
  };
  const { secrets } = await factsOf({ install: changed(baremetalConfig(), changes) });
  expect(secrets).toEqual(
    expect.arrayContaining([PULL_SECRET_AUTH, "pull-secret-for-tests", "bmc-word-1", "p%40ss-word", "p@ss-word"]),
  );
});

test("consumed configs are read from the state file, and stay known when that is gone", async () => {
  const box = sandbox(project({ ...agentPair(), steps: ["agent wait-for install-complete"] }));
  execFileSync(useInstaller(box).path, ["agent", "create", "image", "--dir", box.path("config")], {
    env: box.env,
    stdio: "ignore",
  });
  const readConfigs = configReader(box);
  const found = await readConfigs();
  expect(outline(found)).toHaveLength(3);
  expect(found.secrets).toEqual(expect.arrayContaining([PULL_SECRET_AUTH, box.read("config/auth/kubeadmin-password")]));
  rmSync(box.path("config"), { recursive: true });
  expect(await readConfigs()).toEqual(found);
});

test("a config is known by its name or its content, and a playbook or plan is none", () => {
  const box = sandbox({
    ...project({ install: plainConfig() }),
    "rack12.yaml": plainConfig(),
    "broken.install-config.yaml": "a:\n\tb",
    "make-install-config.yml": "- hosts: all\n",
    "install-config-plan.yaml": { version: 1, steps: [{ command: "true" }] },
  });
  const names = [
    "config",
    "rack12.yaml",
    "broken.install-config.yaml",
    "make-install-config.yml",
    "install-config-plan.yaml",
    ".",
  ];
  expect(names.map((name) => isOpenshiftInput(box.path(name)))).toEqual([true, true, true, false, false, false]);
});

test("any login survives the pull secret, and the most specific entry wins", () => {
  const property = fc.property(
    fc.stringMatching(/^[\w+@.-]*$/),
    fc.string({ unit: "grapheme" }),
    (username, password) => {
      const auths = {
        "a.test": { auth: btoa("other:one") },
        "a.test/ocp": { auth: Buffer.from(`${username}:${password}`).toString("base64") },
      };
      const logins = parsePullSecret(JSON.stringify({ auths }));
      expect(loginFor(logins, "a.test/ocp/release").credentials).toEqual({ username, password });
      expect(loginFor(logins, "a.test/ocp4/release").scope).toBe("a.test");
    },
  );
  fc.assert(property, { seed: 3, numRuns: 200 });
});
