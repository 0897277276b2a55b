// Against one real kube-apiserver, which has the keys of the install folder that the first test makes.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lab/sshd.ts";
import { INSTALLER_STAND_IN, installConfig } from "../../stand-ins/openshift-install.ts";
import { condaProgram } from "../../support/programs.ts";
import { until } from "../../support/sandbox.ts";
import { kubeletSpec } from "./csr.ts";
import { startCluster } from "./kube-lab.ts";
import { eventsOf, installBox, runBare, runPlan, unpack, wrap } from "./support.ts";

const INSTALL = "wait-for install-complete";
const CSRS = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
const folder = mkdtempSync(join(tmpdir(), "rerack-installed-"));
let started;

async function install(programs) {
  const port = await freePort();
  const api = `https://127.0.0.1:${port}`;
  const scenario = join(folder, ".scenario");
  writeFileSync(scenario, JSON.stringify({ api }));
  writeFileSync(join(folder, "install-config.yaml"), JSON.stringify(installConfig()));
  const env = { ...process.env, INSTALLER_SCENARIO: scenario };
  execFileSync(INSTALLER_STAND_IN, ["create", "ignition-configs", "--dir", folder], { env, stdio: "ignore" });
  const cluster = await startCluster(folder, port, programs);
  const { clusterID } = JSON.parse(readFileSync(join(folder, "metadata.json"), "utf8"));
  const add = async (kind, name, rest) =>
    cluster.send("POST", await cluster.define(kind), {
      apiVersion: "config.openshift.io/v1",
      kind,
      metadata: { name },
      ...rest,
    });
  const conditions = [{ type: "Degraded", status: "True", message: "no router pod is running" }];
  await Promise.all([
    add("ClusterVersion", "version", { spec: { clusterID } }),
    add("ClusterOperator", "ingress", { status: { conditions } }),
  ]);
  return { ...cluster, api, port };
}

afterAll(async () => {
  await (await started)?.stop();
  rmSync(folder, { recursive: true, force: true });
});

/** A sandbox whose ocp/ is a copy of the cluster's install folder. */
async function installed(context, script = { instant: true }) {
  started ??= install({ etcd: condaProgram(context, "etcd"), apiserver: condaProgram(context, "kube-apiserver") });
  const cluster = await started;
  const { box } = installBox({ api: cluster.api, [INSTALL]: script });
  rmSync(box.path("ocp"), { recursive: true });
  cpSync(folder, box.path("ocp"), { recursive: true });
  return { box, cluster };
}

/** Times are known to the second, so a cluster must be some seconds old to be older than anything. */
async function untilAged(cluster) {
  const { metadata } = await cluster.send("GET", "/api/v1/namespaces/kube-system");
  await until(() => Date.now() - Date.parse(metadata.creationTimestamp) > 5000);
}

function regenerate(box, config) {
  for (const name of readdirSync(box.path("ocp")).filter((name) => !name.startsWith(".")))
    rmSync(box.path(`ocp/${name}`), { recursive: true });
  box.write("ocp/install-config.yaml", config);
  runBare(box, "create ignition-configs --dir ocp");
}

test("waiting again for the cluster that this folder made passes, and its degraded operator is named", async (context) => {
  const { box, cluster } = await installed(context);
  await untilAged(cluster);
  const { exitCode, stderr } = await wrap(box, `${INSTALL} --dir ocp`);
  expect(exitCode).toBe(0);
  expect(stderr).toContain("unavailable or degraded: ingress.");
});

test.for([
  ["the same config", {}, /created .* before this install's boot files were generated/],
  ["a changed config", { baseDomain: "other.localhost" }, /its ID is .*, and this install's is/],
])("the old cluster's success is a failure after regenerating with %s", async ([, changes, reason], context) => {
  const { box, cluster } = await installed(context);
  await untilAged(cluster);
  regenerate(box, installConfig(changes));
  const { exitCode, json } = await wrap(box, `${INSTALL} --dir ocp`);
  const [{ steps, diagnosis }] = json.attempts;
  expect([exitCode, steps[0].exitCode]).toEqual([1, 0]);
  expect(diagnosis).toMatchObject({ id: "earlier-cluster-answered", summary: expect.stringMatching(reason) });
  expect(diagnosis.evidence[0].text).toContain("Install complete!");
});

test.for([
  ["master", 1],
  ["worker", 0],
])("a cluster older than an attempt that reinstalled a %s gives exit %i", async ([role, expected], context) => {
  const { box, cluster } = await installed(context);
  await untilAged(cluster);
  const hosts = ["master", "worker"].map((role) => ({ name: role, role, address: "127.0.0.1", ssh: { port: 1 } }));
  const steps = [{ command: ["true"], reinstalls: [role] }, { "openshift-install": INSTALL }];
  expect((await runPlan(box, { hosts, steps })).exitCode).toBe(expected);
});

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

async function addNode(cluster, name, status) {
  await cluster.send("POST", "/api/v1/nodes", { metadata: { name }, status });
}

test("a failed wait's bundle has the cluster's state, and the logs of the pods that are not ready", async (context) => {
  const { box, cluster } = await installed(context, { exit: 6 });
  const kubelet = createServer(cluster.tls, ({ url }, response) => response.end(`log of ${url}\n`));
  const daemonEndpoints = { kubeletEndpoint: { Port: await listening(kubelet) } };
  await addNode(cluster, "master-0", { addresses: [{ type: "InternalIP", address: "127.0.0.1" }], daemonEndpoints });
  const pods = "/api/v1/namespaces/default/pods";
  for (const [name, nodeName, phase, ready, restartCount] of [
    ["crashing", "master-0", "Running", "False", 3],
    ["unscheduled", undefined, "Pending", "False", 0],
    ["healthy", "master-0", "Running", "True", 1],
    ["finished", "master-0", "Succeeded", "False", 0],
  ]) {
    await cluster.send("POST", pods, {
      metadata: { name },
      spec: { nodeName, containers: [{ name: "main", image: "none" }] },
    });
    const containerStatuses = [{ name: "main", image: "none", imageID: "", ready: false, restartCount }];
    const status = { phase, conditions: [{ type: "Ready", status: ready }], containerStatuses };
    await cluster.send("PATCH", `${pods}/${name}/status`, { status });
  }
  const involvedObject = { kind: "Pod", namespace: "default", name: "unscheduled" };
  const event = {
    metadata: { name: "one" },
    involvedObject,
    reason: "FailedScheduling",
    message: "0/1 nodes are available",
  };
  await cluster.send("POST", "/api/v1/namespaces/default/events", event);

  const tools = { oc: condaProgram(context, "oc") };
  const { json } = await runPlan(box, {
    tools,
    steps: [{ "openshift-install": INSTALL }],
  });
  const bundle = unpack(box, json.bundle);
  expect(bundle.read("cluster/nodes.txt")).toContain("master-0");
  expect(bundle.read("cluster/clusterversion.yaml")).toContain("clusterID");
  expect(bundle.read("cluster/clusteroperators.yaml")).toContain("no router pod is running");
  expect(bundle.read("cluster/events.txt")).toContain("0/1 nodes are available");
  expect(bundle.read("versions/oc.txt")).toContain("Client Version");
  expect(bundle.names.flatMap((name) => name.split("cluster/pods/default/").slice(1)).sort()).toEqual([
    "crashing/current.log",
    "crashing/describe.txt",
    "crashing/previous.log",
    "unscheduled/describe.txt",
  ]);
  expect(bundle.read("crashing/previous.log")).toMatch(
    /log of \/containerLogs\/default\/crashing\/main.*previous=true/,
  );
  expect(bundle.read("evidence/manifest.json")).toContain("machineconfigpools");
});

test("a must-gather that does not finish is ended, and what it made in the cluster is removed", async (context) => {
  const { box, cluster } = await installed(context);
  const collect = { mustGather: true, timeout: "20s" };
  box.write("rerack.yaml", {
    version: 1,
    tools: { oc: condaProgram(context, "oc") },
    collect,
    steps: [{ "openshift-install": `${INSTALL} --dir ocp` }],
  });
  const { json } = await box.json(["collect"]);
  expect(unpack(box, json.bundle).all).toContain("oc adm must-gather was ended after 15s");
  const made = async (path) =>
    (await cluster.send("GET", path)).items.filter(({ metadata }) => metadata.name.includes("must-gather"));
  expect((await made("/api/v1/namespaces")).map(({ status }) => status.phase)).toEqual(["Terminating"]);
  expect(await made("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings")).toEqual([]);
});

async function submit(cluster, name, { username, ...spec }) {
  await cluster.send("POST", CSRS, { metadata: { name }, spec }, username);
  return async () => (await cluster.send("GET", `${CSRS}/${name}`)).status.conditions?.[0].type === "Approved";
}

test("approve-csrs approves its own hosts' two requests and no stranger's, and ends when they are Ready", async (context) => {
  const { box, cluster } = await installed(context);
  const stranger = await submit(cluster, "stranger", kubeletSpec("client", "worker-9"));
  const client = await submit(cluster, "client", kubeletSpec("client", "worker-0"));
  const hosts = [
    { name: "bootstrap", role: "bootstrap", address: "127.0.0.1", ssh: { port: 1 } },
    { name: "worker-0", role: "worker", address: "127.0.0.1", ssh: { port: 1 } },
  ];
  const steps = [{ "openshift-install": "wait-for bootstrap-complete" }, { "approve-csrs": { hosts: "all" } }];
  const running = runPlan(box, { hosts, steps });

  await until(client, "the client approval");
  await addNode(cluster, "worker-0", {});
  const greedy = await submit(
    cluster,
    "greedy",
    kubeletSpec("serving", "worker-0", { altNames: ["DNS:api.lab.localhost"] }),
  );
  await until(
    await submit(
      cluster,
      "serving",
      kubeletSpec("serving", "worker-0", { altNames: ["DNS:worker-0", "IP:127.0.0.1"] }),
    ),
  );
  await cluster.send("PATCH", "/api/v1/nodes/worker-0/status", {
    status: { conditions: [{ type: "Ready", status: "True" }] },
  });

  const { exitCode, json } = await running;
  expect(exitCode).toBe(0);
  expect([await stranger(), await greedy()]).toEqual([false, false]);
  expect(eventsOf(json, "warning").map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      "Left stranger pending: worker-9 is not one of this step's hosts.",
      "Left greedy pending: it asks for api.lab.localhost, which is not worker-0's.",
    ]),
  );
});

test("approve-csrs alone uses the caller's KUBECONFIG and HTTPS_PROXY, and names the node that never came", async (context) => {
  const { box, cluster } = await installed(context);
  const asked = new Set();
  const proxy = createProxy().on("connect", ({ url }, socket) => {
    asked.add(url);
    const far = connect(cluster.port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const end of [socket, far]) end.on("error", () => {});
    socket.pipe(far).pipe(socket);
  });
  const renamed = "server: https://api.lab.invalid:6443\n      tls-server-name: 127.0.0.1";
  box.write("kubeconfig", box.read("ocp/auth/kubeconfig").replace(/server: .*/, renamed));
  Object.assign(box.env, { KUBECONFIG: "kubeconfig", HTTPS_PROXY: `127.0.0.1:${await listening(proxy)}` });
  const approved = await submit(cluster, "proxied", kubeletSpec("client", "worker-1.lab.invalid"));
  const hosts = [{ name: "worker-1", address: "127.0.0.1", ssh: { port: 1 } }];
  box.write("rerack.yaml", { version: 1, hosts, steps: [{ "approve-csrs": { hosts: "all" } }] });
  const running = box.rerack(["--json", "run", "--no-checks", "--offline"]);
  await until(approved, "the approval");
  running.kill("SIGTERM");
  const json = JSON.parse((await running).stdout);
  expect([...asked]).toEqual(["api.lab.invalid:6443"]);
  expect(eventsOf(json, "step-finished")[0].outcome).toMatchObject({
    message: "Not Ready: worker-1",
    failedHosts: ["worker-1"],
  });
});
