// Each test has a network of its own, in which the command runs.
import { beforeEach, expect, test } from "vitest";
import { faultsIn, kept, resultsOf } from "../../../checks/support.ts";
import { startDaemon } from "../../../lab/daemon.ts";
import { startDnsmasq } from "../../../lab/dnsmasq.ts";
import { createNetns } from "../../../lab/netns.ts";
import { useInstaller } from "../../../stand-ins/openshift-install.ts";
import { issue } from "../../../stand-ins/openshift-install-parts/certificates.js";
import { needsRoot, sandbox, until } from "../../../support/sandbox.ts";
import { agentPair, changed, plainConfig, project } from "./samples.ts";

const [HERE, SERVER, VIP] = ["10.9.0.1", "10.9.0.2", "10.9.0.5"];
const NAMES = { "api.lab.test": SERVER, "api-int.lab.test": SERVER };
const APPS = { "apps.lab.test": SERVER };
const UPI = { install: plainConfig("10.9.0.0/24"), steps: ["create ignition-configs", "wait-for bootstrap-complete"] };
const NAMED = { openshift: { resolver: SERVER } };
const ON_VIPS = { ...UPI.install, platform: { baremetal: { apiVIPs: [VIP], ingressVIPs: ["10.9.0.4"] } } };
const DHCP_AGENT = changed(agentPair().agent, { hosts: undefined, rendezvousIP: "10.9.0.20" });

beforeEach((context) => needsRoot(context, "makes network namespaces"));

/** `dns` is what the server's dnsmasq knows. It is this machine's resolver too, unless `ownResolver` names another. */
async function labWith(plan, dns = { hosts: NAMES, wildcards: APPS }, ownResolver = SERVER) {
  const [here, server] = [await kept(createNetns()), await kept(createNetns())];
  here.connect(server, `${HERE}/24`, `${SERVER}/24`);
  const dnsmasq = await kept(startDnsmasq({ netns: server, address: SERVER, ...dns }));
  const box = sandbox({ ...project(plan), "resolv.conf": `nameserver ${ownResolver}\n` });
  useInstaller(box);
  const withResolver = [
    "unshare",
    "--mount",
    "sh",
    "-ec",
    'mount --bind resolv.conf /etc/resolv.conf; exec "$@"',
    "sh",
  ];
  const rerack = (...args) => box.json(args, { prefix: [...here.prefix, ...withResolver] });
  return { box, server, dnsmasq, rerack, check: async (...args) => (await rerack("check", ...args)).json.checks };
}

/** A haproxy. With `tls` an API server seems to stand behind it; else nothing does. */
function startBalancer({ box, server }, ports, tls = false) {
  const { cert, key } = issue({ name: "api" });
  const options = tls ? ` ssl crt ${box.write("api.pem", cert + key)}` : "";
  const frontends = ports.map((port) => `frontend f${port}\n  bind :${port}${options}\n`).join("");
  const config = box.write(
    `haproxy-${ports[0]}.cfg`,
    `global\n  log stdout daemon\n  maxconn 50\ndefaults\n  mode ${tls ? "http" : "tcp"}\n  timeout client 1m\n${frontends}`,
  );
  return kept(
    startDaemon({
      netns: server,
      port: ports[0],
      ready: "Loading success",
      command: () => ["haproxy", "-W", "-db", "-f", config],
    }),
  );
}

test("a sound lab passes every check", async () => {
  const hosts = [{ name: "master-0", role: "master", address: "10.9.0.10" }];
  const lab = await labWith(
    { ...UPI, ...NAMED, hosts },
    { hosts: { ...NAMES, "master-0.lab.test": "10.9.0.10" }, wildcards: APPS },
  );
  lab.server.configure("eth0", "10.9.0.10/24");
  await startBalancer(lab, [6443, 22623, 443, 80]);
  const checks = await lab.check();
  expect(faultsIn(checks).filter((fault) => !fault.includes("release-image"))).toEqual([]);
  const passed = (id) => checks.filter((result) => result.id === `openshift-${id}` && result.status === "pass").length;
  expect(["dns", "dns-wildcard", "dns-hosts", "load-balancer", "old-cluster"].map(passed)).toEqual([3, 1, 1, 4, 1]);
});

test("a record that the nodes' own resolver lacks fails; offline nothing is asked", async () => {
  const lab = await labWith(
    { ...UPI, ...NAMED },
    { hosts: { "api.lab.test": SERVER, "console-openshift-console.apps.lab.test": SERVER } },
  );
  await lab.check("--offline");
  expect(lab.dnsmasq.log()).not.toContain("query[");
  expect(resultsOf(await lab.check(), "openshift-dns")).toEqual([
    expect.stringMatching(/^pass/),
    expect.stringMatching(/^fail .*api-int.lab.test is unknown to the DNS server 10.9.0.2/),
    expect.stringMatching(/^fail .*\*\.apps.lab.test is unknown/),
  ]);
  await until(() => lab.dnsmasq.log().includes("query[A] api-int.lab.test"));
});

test("a server without an upstream, which refuses what it does not know, is understood", async () => {
  const lab = await labWith(
    { ...UPI, ...NAMED },
    { hosts: { "api.lab.test": SERVER }, wildcards: APPS, refuses: true },
  );
  const statuses = async () =>
    (await lab.check()).filter(({ id }) => id.startsWith("openshift-dns")).map(({ status }) => status);
  expect(await statuses()).toEqual(["pass", "fail", "pass", "pass"]);
  lab.box.write("rerack.yaml", project({ steps: UPI.steps })["rerack.yaml"]);
  expect(await statuses()).toEqual(["pass", "warn", "pass", "pass"]);
});

test("of this machine's resolver only `api` is certain, and only for a plan that waits", async () => {
  const lab = await labWith(UPI, {});
  const statuses = async () =>
    (await lab.check()).filter(({ id }) => id === "openshift-dns").map(({ status }) => status);
  expect(await statuses()).toEqual(["fail", "warn", "warn"]);
  lab.box.write("rerack.yaml", project({ steps: ["create ignition-configs"] })["rerack.yaml"]);
  expect(await statuses()).toEqual(["warn", "warn", "warn"]);
});

test("a resolver that is down proves nothing, and one that only the nodes use is noticed", async () => {
  const lab = await labWith({ ...UPI, ...NAMED }, undefined, HERE);
  expect(resultsOf(await lab.check(), "openshift-dns")[0]).toMatch(/^warn .*for the nodes, but not on this machine/);
  await lab.dnsmasq.stop();
  lab.box.write("rerack.yaml", project({ ...UPI, ...NAMED, checkTimeout: "5s" })["rerack.yaml"]);
  expect(resultsOf(await lab.check(), "openshift-dns")).toEqual(Array(3).fill(expect.stringMatching(/^skip/)));
});

test("an agent install is refused for a stray wildcard and a swapped VIP, by the resolver in its config", async () => {
  const networkConfig = { "dns-resolver": { config: { server: [SERVER] } } };
  const agent = { ...DHCP_AGENT, hosts: [{ hostname: "master-0", networkConfig }] };
  const lab = await labWith({ install: ON_VIPS, agent }, { wildcards: { "lab.test": "10.9.0.4" } });
  const checks = await lab.check("config", "--skip-check", "openshift-old-cluster");
  expect(resultsOf(checks, "openshift-dns-wildcard")).toEqual([
    expect.stringMatching(/^fail .*Every name under lab.test/),
  ]);
  expect(resultsOf(checks, "openshift-dns")).toEqual([
    expect.stringMatching(/^fail .*not to 10.9.0.5/),
    expect.stringMatching(/^pass/),
  ]);
});

test("wrong and missing host records warn, and closed balancer ports fail", async () => {
  const hosts = [10, 11, 12].map((last) => ({ name: `m${last}`, role: "master", address: `10.9.0.${last}` }));
  const dns = {
    hosts: { ...NAMES, "m10.lab.test": "10.9.0.99" },
    wildcards: APPS,
    pointers: { "10.9.0.12": "gone.lab.test" },
  };
  const lab = await labWith({ ...UPI, hosts }, dns);
  lab.server.configure(
    "eth0",
    hosts.map(({ address }) => `${address}/24`),
  );
  await startBalancer(lab, [6443]);
  const checks = await lab.check();
  expect(resultsOf(checks, "openshift-dns-hosts")).toEqual(
    [/^warn .*not to 10.9.0.10/, /^warn .*no PTR record/, /^warn .*does not resolve to it/].map((text) =>
      expect.stringMatching(text),
    ),
  );
  expect(resultsOf(checks, "openshift-load-balancer").map((text) => text.slice(0, 4))).toEqual([
    "pass",
    "fail",
    "fail",
    "warn",
  ]);
});

test("an API behind the balancer refuses a new install, but not a wait", async () => {
  const lab = await labWith(UPI);
  await startBalancer(lab, [6443, 22623, 443, 80], true);
  expect(resultsOf(await lab.check(), "openshift-old-cluster")).toEqual([
    expect.stringMatching(/^fail .*still answers/),
  ]);
  lab.box.write("rerack.yaml", project({ steps: ["wait-for install-complete"] })["rerack.yaml"]);
  expect((await lab.check()).filter(({ status }) => status === "fail")).toEqual([]);
});

test("a VIP that is still held is judged after the cleanup", async () => {
  const plan = {
    install: ON_VIPS,
    agent: DHCP_AGENT,
    steps: ["agent create image", "agent wait-for install-complete"],
  };
  const lab = await labWith(plan, { hosts: { "api.lab.test": VIP }, wildcards: { "apps.lab.test": "10.9.0.4" } });
  lab.server.configure("eth0", [`${VIP}/24`, "10.9.0.4/24", "10.9.0.20/24"]);
  expect(resultsOf(await lab.check(), "openshift-old-cluster")).toEqual(
    Array(2).fill(expect.stringMatching(/^warn .*a host holds it/)),
  );
  await startBalancer(lab, [6443]);

  const runWithCleanup = (command) => {
    lab.box.write("rerack.yaml", project({ ...plan, cleanup: [{ command }] })["rerack.yaml"]);
    // This lab has no registry.
    return lab.rerack("run", "--yes", "--skip-check", "openshift-release-image");
  };
  const refused = await runWithCleanup(["true"]);
  expect(refused.json.attempts[0].steps).toMatchObject([{ id: "cleanup.1", status: "passed" }, { status: "failed" }]);
  expect(resultsOf(refused.json.checks, "openshift-old-cluster")[0]).toMatch(
    /^fail .*10.9.0.5 is in use: it answers on port 6443/,
  );
  const release = `for ip in ${VIP} 10.9.0.4; do ip -n ${lab.server.name} address del $ip/24 dev eth0; done`;
  const cleaned = await runWithCleanup(["sh", "-c", release]);
  expect(resultsOf(cleaned.json.checks, "openshift-old-cluster")).toEqual(
    Array(2).fill(expect.stringMatching(/^pass/)),
  );
  expect(cleaned.json.status).toBe("passed");
});

test("a lab fault that an earlier step may mend is judged just before the wait", async () => {
  const lab = await labWith({ ...UPI, steps: [{ command: ["true"] }, ...UPI.steps] });
  expect(resultsOf(await lab.check(), "openshift-load-balancer")[0]).toMatch(
    /^skip .*refuses connections.*checked again/,
  );
  const { json } = await lab.rerack("run");
  expect(json.attempts[0].steps.map(({ status }) => status)).toEqual(["passed", "passed", "failed"]);
  expect(resultsOf(json.checks, "openshift-load-balancer")[0]).toMatch(/^fail/);
});
