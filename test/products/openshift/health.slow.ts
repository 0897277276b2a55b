// A real kube-apiserver, with OpenShift's kinds defined in it.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ailmentsOf } from "../../../src/products/openshift/health/judge.ts";
import { kept } from "../../hosts/rack.ts";
import { freePort } from "../../lab/sshd.ts";
import { INSTALLER_STAND_IN, installConfig } from "../../stand-ins/openshift-install.ts";
import { startReleaseServices } from "../../stand-ins/releases.ts";
import { outline, planBox } from "../../support/plans.ts";
import { condaProgram } from "../../support/programs.ts";
import { until } from "../../support/sandbox.ts";
import { startCluster } from "./kube-lab.ts";

const withConditions = (name, conditions, more = {}) => ({
  metadata: { name },
  spec: {},
  status: {
    conditions: Object.entries(conditions).map(([type, status]) => ({ type, status, message: `${name} says ${type}` })),
    ...more,
  },
});
const GOOD = { Available: "True", Progressing: "False", Degraded: "False" };
const HEALTHY = {
  versions: [withConditions("version", {}, { history: [{ state: "Completed", version: "4.19.3" }] })],
  operators: [withConditions("dns", GOOD)],
  pools: [withConditions("master", { Updating: "False", Degraded: "False" })],
  nodes: [withConditions("m0", { Ready: "True" })],
};

test.for([
  [{}, []],
  [{ operators: [] }, ["The cluster has no operators at all"]],
  [
    { operators: [withConditions("dns", { ...GOOD, Progressing: "True" })] },
    ["Operator dns is Progressing: dns says Progressing"],
  ],
  [
    { operators: [withConditions("dns", { Available: "True", Progressing: "False" })] },
    ["Operator dns does not say whether it is Degraded"],
  ],
  [{ pools: [withConditions("worker", { Updating: "True" })] }, ["Pool worker is Updating: worker says Updating"]],
  [{ pools: [{ ...withConditions("worker", { Updating: "True" }), spec: { paused: true } }] }, []],
  [{ nodes: [withConditions("m0", { Ready: "Unknown" })] }, ["Node m0 is not Ready: m0 says Ready"]],
  [{ nodes: [withConditions("other", { Ready: "True" })] }, ["The host m0 is not a node"]],
  [{ nodes: [withConditions("other", { Ready: "True" }, { addresses: [{ address: "192.0.2.1" }] })] }, []],
  [
    { versions: [withConditions("version", { Failing: "True" }, { history: [{ state: "Partial" }] })] },
    ["The version is not complete, and is Failing: version says Failing"],
  ],
])("the health of a cluster with %j", ([change, texts]) => {
  const hosts = [{ host: "m0", names: ["m0"], address: "192.0.2.1" }];
  expect(ailmentsOf({ ...HEALTHY, ...change }, hosts).map(({ text }) => text)).toEqual(texts);
});

test("a plan with a release goes from an empty cache to a report with the build, the health and the tests", async (context) => {
  const programs = { etcd: condaProgram(context, "etcd"), apiserver: condaProgram(context, "kube-apiserver") };
  const [port, services] = [await freePort(), await kept(startReleaseServices())];
  const installer = { "openshift-install": `#!/bin/sh\nexec '${INSTALLER_STAND_IN}' "$@"\n` };
  services.publish("4.19.3", {
    aliases: ["stable-4.19"],
    archives: { "openshift-install-linux": installer, "openshift-client-linux": { oc: "" } },
  });
  const junit = '<testsuite name="e2e"><testcase name="routes answer"/></testsuite>';
  const started = 'echo "$RERACK_WORK_DIR" > folder; until [ -e up ]; do sleep 0.1; done';
  const box = planBox(
    {
      openshift: { release: "stable-4.19", releaseSource: { mirror: services.url } },
      assets: "config",
      hosts: [{ name: "m0", address: "127.0.0.1", ssh: { port: 1 } }],
      steps: [
        { name: "install", "openshift-install": "create ignition-configs" },
        { name: "boot", command: ["sh", "-c", started] },
        { name: "health", "cluster-health": { stableFor: "1s" }, timeout: "${LIMIT}" },
      ],
      tests: [{ name: "suite", command: ["cp", "suite.xml", "result.xml"], junit: "result.xml" }],
    },
    {
      "config/install-config.yaml": installConfig(),
      "suite.xml": junit,
      scenario: { api: `https://127.0.0.1:${port}` },
    },
  );
  box.env.INSTALLER_SCENARIO = box.path("scenario");
  const running = box.json(["run", "--no-checks", "--set", "LIMIT=8s"]);
  const cluster = await kept(
    startCluster(await until(() => existsSync(box.path("folder")) && box.read("folder").trim()), port, programs),
  );
  const add = async (kind, resource, group = "config.openshift.io") => {
    const path = await cluster.define(kind, group);
    await cluster.send("POST", path, { apiVersion: `${group}/v1`, kind, ...resource });
    return `${path}/${resource.metadata.name}`;
  };
  await add("ClusterVersion", HEALTHY.versions[0]);
  await add("MachineConfigPool", HEALTHY.pools[0], "machineconfiguration.openshift.io");
  const dns = await add("ClusterOperator", withConditions("dns", { ...GOOD, Degraded: "True" }));
  await cluster.send("POST", "/api/v1/nodes", HEALTHY.nodes[0]);
  box.write("up", "");
  const { json: degraded } = await running;
  expect(degraded.attempts[0].diagnosis).toMatchObject({
    category: "operator",
    summary: "Operator dns is Degraded: dns says Degraded",
  });

  await cluster.send("PATCH", dns, HEALTHY.operators[0]);
  const { json } = await box.json(["resume", degraded.id, "--from", "health", "--set", "LIMIT=5m"]);
  expect(outline(json)).toEqual(["install:passed boot:passed health:failed health:passed suite:passed"]);
  for (const text of ["4.19.3", "health", "routes answer"]) expect(readFileSync(json.report, "utf8")).toContain(text);
  const script = `${(await box.rerack(["env"])).stdout}'${condaProgram(context, "oc")}' get clusteroperators -o name`;
  expect(execFileSync("sh", ["-c", script], { env: box.env, encoding: "utf8" })).toContain("/dns");
});
