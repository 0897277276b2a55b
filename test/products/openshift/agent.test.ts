import { once } from "node:events";
import { createServer } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { AgentLog } from "../../../src/products/openshift/agent/from-log.ts";
import { troublesOf } from "../../../src/products/openshift/agent/judge.ts";
import { readHistory } from "../../../src/products/openshift/log/history.ts";
import {
  BOOTED_ISO,
  BUSY,
  CUT_OFF,
  FEW_MASTERS,
  LITTLE_MEMORY,
  startAssistedService,
} from "../../stand-ins/assisted-service.ts";
import { agentConfig, installConfig } from "../../stand-ins/openshift-install.ts";
import { issue } from "../../stand-ins/openshift-install-parts/certificates.js";
import { apiSigner } from "../../stand-ins/openshift-install-parts/state.js";
import { startRedfish } from "../../stand-ins/redfish.ts";
import { sandbox, until } from "../../support/sandbox.ts";
import { eventsOf, installBox, runBare, runPlan, unpack } from "./support.ts";

const WAIT = "agent wait-for bootstrap-complete";
const SEARCHING = "Waiting for cluster install to initialize. Sleeping for 30 seconds";
const MASTERS = ["master-0", "master-1", "master-2"];
const WORKERS = ["worker-0", "worker-1", "worker-2"];
const macOf = (index) => `52:54:00:00:00:0${index}`;
const hosts = (names, status, changes = {}) => names.map((name) => ({ name, status, ...changes[name] }));

async function agentLab({ names = MASTERS, script = { hang: true }, token, plan = {}, options, config, api } = {}) {
  const service = await startAssistedService({ token });
  onTestFinished(service.stop);
  const entries = names.map((hostname, index) => ({
    hostname,
    interfaces: [{ name: "eth0", macAddress: macOf(index) }],
  }));
  const { box } = installBox(
    { [WAIT]: { at: "validation", ...script }, api },
    {
      "ocp/install-config.yaml": installConfig({
        compute: [{ name: "worker", replicas: names.length - 3 }],
        ...config,
      }),
      "ocp/agent-config.yaml": agentConfig({ rendezvousIP: service.address, hosts: entries }),
    },
  );
  runBare(box, "agent create image --dir ocp");
  const state = JSON.parse(box.read("ocp/.openshift_install_state.json"));
  box.write(
    "ocp/.openshift_install_state.json",
    JSON.stringify({ ...state, "*gencrypto.AuthConfig": { WatcherAuthToken: token } }),
  );
  async function run(more) {
    const steps = [{ "openshift-install": `${WAIT} --dir ocp`, timeout: "40s" }];
    const limits = { watch: { patience: "2s" }, collect: { hostTimeout: "1s" }, ssh: { port: 1 } };
    const known = names.map((name) => ({ name, address: `${name}.invalid` }));
    const { json } = await runPlan(box, { steps, hosts: known, ...limits, ...plan, ...more }, options);
    return { json, diagnosis: json.attempts[0].diagnosis, ending: eventsOf(json, "step-finished").at(-1).ending };
  }
  return { box, service, run };
}

test("a host in error is named with its cause, and the service's answers are bundled without secrets", async () => {
  const { box, service, run } = await agentLab({ token: "watcher.token.1234" });
  const dragged = { info: "Host is part of a cluster that failed to install" };
  service.show(
    "error",
    hosts(MASTERS, "error", { "master-0": dragged, "master-1": { info: BUSY }, "master-2": dragged }),
  );
  const { json, diagnosis, ending } = await run();
  expect([ending, diagnosis.id, diagnosis.category]).toEqual(["early-stop", "disk-holds-old-data", "stale-state"]);
  expect(diagnosis.evidence).toContainEqual(expect.objectContaining({ host: "master-1" }));
  const bundle = unpack(box, json.bundle);
  for (const name of ["hosts", "events"])
    expect(bundle.read(`assisted-service/${name}.json`)).toContain("found busy partitions");
  expect(bundle.read("assisted-service/cluster.json")).toContain("cluster has hosts in error");
  expect(bundle.all).not.toMatch(/watcher\.token|only-the-service-knows/);
});

test("a host that never registers is named, with what its BMC shows", async () => {
  const redfish = await startRedfish({ power: "off" });
  onTestFinished(redfish.stop);
  const known = MASTERS.map((name) => ({
    name,
    address: `${name}.invalid`,
    bmc: name === "master-2" ? redfish.bmc : undefined,
  }));
  const { service, run } = await agentLab({ plan: { hosts: known, watch: { patience: "4s" } } });
  const renamed = { name: "dhcp-17", role: "master", mac: macOf(1), status: "insufficient", failing: CUT_OFF };
  service.show("insufficient", [...hosts(["master-0"], "known"), renamed], FEW_MASTERS);
  const { json, diagnosis, ending } = await run();
  expect([ending, diagnosis.id]).toEqual(["early-stop", "agent-host-absent"]);
  expect(diagnosis.summary).toMatch(/^master-2 never registered .* 2 of 3 hosts\. The BMC of master-2 shows it off/);
  expect(eventsOf(json, "step-progress").at(-1).progress.awaiting).toEqual([
    "master-2 (not registered)",
    "dhcp-17 (No connectivity to the majority of hosts in the cluster)",
  ]);
  expect(eventsOf(json, "warning")).toEqual([]);
});

test.for([
  ["insufficient", "known", { status: "insufficient", failing: LITTLE_MEMORY }, "resources"],
  [
    "installing-pending-user-action",
    "installing",
    { status: "installing-pending-user-action", info: BOOTED_ISO },
    "bmc",
  ],
])("a cluster that stays %s ends the wait after the patience", async ([status, others, fault, category]) => {
  const { service, run } = await agentLab();
  service.show(status, hosts(MASTERS, others, { "master-1": fault }));
  const { diagnosis, ending } = await run();
  expect([ending, diagnosis.category, diagnosis.evidence[0].host]).toEqual(["early-stop", category, "master-1"]);
});

const STALLED = "Host failed to install because its installation stage Joined took longer than expected 1h0m0s";
const addressed = (status, changes = {}) =>
  hosts(MASTERS, status, changes).map((host, index) => ({ ip: `127.0.0.${20 + index}`, ...host }));

test("a VIP in use is a mistake in the lab where one of the hosts has it", async () => {
  const platform = { baremetal: { apiVIPs: ["127.0.0.21"], ingressVIPs: ["127.0.0.101"] } };
  const { service, run } = await agentLab({ config: { platform } });
  const inUse = { "api-vips-valid": "api vips <127.0.0.21> is already in use in cidr 127.0.0.0/24" };
  service.show("insufficient", addressed("known"), inUse);
  expect((await run()).diagnosis).toMatchObject({
    action: "stop",
    summary: expect.stringMatching(/^master-1 has the VIP/),
  });
});

test("a host that stalls is explained by its MTU", async () => {
  const { service, run } = await agentLab();
  service.show("error", addressed("installing", { "master-0": { status: "error", info: STALLED, mtu: 9000 } }));
  expect((await run()).diagnosis.summary).toMatch(
    /^The MTU is 9000 on master-0, but 1500 on master-1\. .*stage Joined/,
  );
});

test("a slow disk only warns, and is the cause once the wait has run out", async () => {
  const { box, service, run } = await agentLab({
    script: { at: "bootstrap", until: ["test", "-e", "go"], timeout: true },
  });
  service.show("installing", addressed("installing"));
  service.tell(
    2,
    "Host's disk /dev/sda is slower than the supported speed, and may cause degraded cluster performance (fdatasync duration: 48 ms)",
  );
  const running = run();
  await until(() => service.answered > 14, "longer than the patience");
  box.write("go", "");
  const { json, diagnosis } = await running;
  expect([diagnosis.id, diagnosis.evidence[0].host]).toEqual(["disk-too-slow", "master-2"]);
  expect(eventsOf(json, "warning")[0].message).toContain("master-2 takes 48 ms");
});

test("a host that comes back from its reboot with another address is named", async () => {
  const nodeOf = (name, address) => ({ metadata: { name }, status: { addresses: [{ type: "InternalIP", address }] } });
  const items = [nodeOf("master-0.lab.localhost", "127.0.0.20"), nodeOf("master-1.lab.localhost", "127.0.0.77")];
  const api = createServer((_, response) => response.end(JSON.stringify({ items }))).listen(0, "127.0.0.1");
  onTestFinished(() => void api.close().closeAllConnections());
  await once(api, "listening");
  const { box, service, run } = await agentLab({ api: `https://127.0.0.1:${api.address().port}` });
  const state = JSON.parse(box.read("ocp/.openshift_install_state.json"));
  api.setSecureContext(issue({ name: "api", signer: apiSigner(state), altNames: ["127.0.0.1"] }));
  service.show("error", addressed("installing", { "master-1": { status: "error", info: STALLED, stage: "Joined" } }));
  const { diagnosis } = await run();
  expect(diagnosis.summary).toMatch(/^master-1 was installed with the address 127.0.0.21, .* with 127.0.0.77\./);
});

test("a service that starts over means that the rendezvous host booted the image again", async () => {
  const { box, service, run } = await agentLab();
  service.show("installing", hosts(MASTERS, "installing"));
  const running = run({ hosts: [{ name: "master-0", address: service.address }] });
  await until(() => service.answered > 1, "the first answers");
  service.startOver();
  service.show("insufficient", hosts(["master-0"], "known"), FEW_MASTERS);
  const { json, diagnosis } = await running;
  expect([diagnosis.id, diagnosis.evidence[0].host]).toEqual(["wrong-boot-order", "master-0"]);
  expect(unpack(box, json.bundle).read("assisted-service/hosts.json")).toContain("master-2");
});

test("a rendezvous host that is up without its service is waited for, and named when the wait runs out", async () => {
  const { service, run } = await agentLab({ script: { at: "hosts", say: [SEARCHING], hang: true } });
  service.stop();
  const wait = { "openshift-install": `${WAIT} --dir ocp`, timeout: "4s" };
  const { json, ending } = await run({
    steps: [{ command: "true", reinstalls: "all" }, wait],
    watch: { patience: "1s" },
  });
  expect([ending, json.attempts[0].diagnosis.id]).toEqual(["timeout", "agent-service-not-started"]);
});

test("a rendezvous host that never answers ends the wait after the patience", async () => {
  const { service, run } = await agentLab({ script: { at: "hosts", say: [SEARCHING], hang: true } });
  service.isSilent = true;
  const steps = [
    { command: "true", reinstalls: "all" },
    { "openshift-install": `${WAIT} --dir ocp`, timeout: "40s" },
  ];
  const { diagnosis, ending } = await run({ steps, hosts: [{ name: "master-0", address: service.address }] });
  expect([ending, diagnosis.id, diagnosis.evidence[0].host]).toEqual([
    "early-stop",
    "agent-rendezvous-silent",
    "master-0",
  ]);
});

test("a spare worker in error only warns", async () => {
  const say = [`warning: Host worker-2: updated status from installing-in-progress to error (${BUSY})`];
  const names = [...MASTERS, ...WORKERS];
  const { box, service, run } = await agentLab({
    names,
    script: { at: "bootstrap", say, until: ["test", "-e", "go"] },
  });
  const changes = { "worker-2": { status: "error", info: BUSY }, "master-0": { stage: "Writing image to disk" } };
  service.show("installing", hosts(names, "installing-in-progress", changes));
  const running = run();
  await until(() => service.answered > 14, "longer than the patience");
  box.write("go", "");
  const { json } = await running;
  expect(json.status).toBe("passed");
  expect(eventsOf(json, "warning").map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^worker-2 failed .* goes on without it/),
  );
  expect(eventsOf(json, "step-progress").flatMap(({ progress }) => progress.awaiting ?? [])).toContain(
    "master-0 (Writing image to disk)",
  );
});

test("without the API, the log names the validation that has not cleared, and only its host is awaited", async () => {
  const say = [
    "Cluster is not ready for install. Check validations",
    `warning: Cluster validation: ${Object.values(FEW_MASTERS)}`,
    ...MASTERS.map((name) => `debug: Host ${name} validation: Sufficient CPU cores`),
    `warning: Host master-0 validation: ${Object.values(LITTLE_MEMORY)}`,
    `warning: Host master-1 validation: ${Object.values(CUT_OFF)}`,
    "Host master-1 validation: Host NTP is synced",
    "Host master-0 validation: Sufficient RAM for role master",
  ];
  const { run } = await agentLab({
    script: { say, timeout: true },
    options: ["--offline"],
  });
  const { json, diagnosis } = await run();
  expect([diagnosis.category, diagnosis.evidence[0].host]).toEqual(["network", "master-1"]);
  expect(eventsOf(json, "step-progress").at(-1).progress.awaiting).toEqual([
    expect.stringMatching(/^master-1 \(No conn/),
  ]);
});

test.for([
  [{ workers: 3 }, ["worker-0"], "spared"],
  [{ workers: 1 }, ["worker-0"], "spared"],
  [{ workers: 2 }, ["worker-0"], "lost"],
  [{ workers: 3 }, ["worker-0", "worker-1"], "lost"],
  [{ workers: 3 }, ["master-1"], "lost"],
  [{ arbiters: 1 }, ["arbiter-0"], "lost"],
])("of %j, with %j in error in the log, the cluster is %s", ([replicas, failed, effect]) => {
  const log = new AgentLog();
  const errors = failed.map((name) => `Host ${name}: updated status from installing to error (${BUSY})`);
  for (const message of ["Cluster installation in progress", ...errors]) log.read({ time: 0, level: "info", message });
  const known = failed.map((name) => ({ host: { name, role: name.split("-")[0] }, addresses: [] }));
  const [first] = troublesOf(log.state, {
    hosts: known,
    replicas: { masters: 3, arbiters: 0, workers: 0, ...replicas },
  });
  expect(first).toMatchObject({ effect, hosts: [failed[0]] });
});

test.for([
  [["info Generated minimal ISO at a.iso"], 1],
  [["debug Generating Agent Installer ISO...", "info Wrote an image in words that are yet to come"], 1],
  [["debug Generating Agent Installer ISO...", "info Generated ISO at a.iso"], 1],
  [["debug Generating Agent Installer ISO...", "fatal failed to write asset"], 0],
])("%j counts as %i new image", async ([lines, count]) => {
  const entry = (line) => line.replace(/(\w+) (.*)/, 'time="2025-03-01T10:00:00Z" level=$1 msg="$2"\n');
  const box = sandbox({ log: ["debug OpenShift Installer 4.21.0", ...lines].map(entry).join("") });
  expect((await readHistory(box.path("log"))).generatedAt).toHaveLength(count);
});

test("an image build that cannot read the release blames the registry, and contacts no host or BMC", async () => {
  const redfish = await startRedfish({});
  onTestFinished(redfish.stop);
  const say = [
    "warning: Failed to extract base ISO from release payload - check registry configuration",
    "fatal: failed to get base ISO image: dial tcp: lookup rhcos.mirror.openshift.com on 127.0.0.1:53: no such host",
  ];
  const { box } = installBox({ "agent create image": { say, exit: 1 } }, { "ocp/agent-config.yaml": agentConfig() });
  const plan = { hosts: [{ name: "m", address: "m.invalid", bmc: redfish.bmc }], retry: { repeats: 0 } };
  const { json } = await runPlan(box, {
    ...plan,
    prepare: [{ "openshift-install": "agent create image" }],
    steps: [{ command: "true" }],
  });
  expect(json.attempts[0].diagnosis).toMatchObject({ id: "installer-release-not-read", category: "image-pull" });
  expect(eventsOf(json, "evidence-captured")[0].hosts).toEqual([]);
  expect(unpack(box, json.bundle).names.filter((name) => name.includes("/bmc/"))).toEqual([]);
});

test("an agent wait that times out is not told to gather bootstrap", async () => {
  const { run } = await agentLab({
    script: { at: "bootstrap", timeout: true },
    options: ["--offline"],
  });
  const { fix } = (await run()).diagnosis;
  expect(fix).toContain("agent-gather");
  expect(fix).not.toContain("gather bootstrap");
});
