import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { checksOf, faultsIn, resultsOf } from "../../../checks/support.ts";
import { issue } from "../../../stand-ins/openshift-install-parts/certificates.js";
import { sandbox } from "../../../support/sandbox.ts";
import { agentPair, baremetalConfig, changed, plainConfig, project, SSH_KEY } from "./samples.ts";

const MACHINE = "networking.machineNetwork";
const PODS = "networking.clusterNetwork";
const SERVICES = "networking.serviceNetwork";
const HOST = "platform.baremetal.hosts.1";
const ADDRESS = "hosts.1.networkConfig.interfaces.0.ipv4";
const V4 = {
  machine: { cidr: "10.1.0.0/24" },
  pods: { cidr: "10.128.0.0/14", hostPrefix: 23 },
  services: "172.30.0.0/16",
};
const V6 = { machine: { cidr: "fd00:1::/64" }, pods: { cidr: "fd01::/48", hostPrefix: 64 }, services: "fd02::/112" };
const stacks = (...each) => ({
  [MACHINE]: each.map(({ machine }) => machine),
  [PODS]: each.map(({ pods }) => pods),
  [SERVICES]: each.map(({ services }) => services),
});
const reservedV6 = { ...V6, machine: { cidr: "2001:0DB8:0:5::/64" } };
const mirror = (name) => [{ source: "quay.io/ocp/release", mirrors: [name] }];

async function expectFault(configs, expected) {
  const faults = faultsIn(await checksOf(sandbox(project(configs)), configs.steps ? "rerack.yaml" : "config"));
  if (!expected) return expect(faults).toEqual([]);
  expect(faults).toContainEqual(expect.stringMatching(expected));
  if (expected.source.startsWith("warn")) expect(faults.filter((fault) => fault.startsWith("fail"))).toEqual([]);
}

describe("platform none", () => {
  test.each([
    [{}],
    [stacks(V6)],
    [stacks(V4, V6)],
    [{ [MACHINE]: [{ cidr: "192.0.0.0/16" }] }],
    [{ [MACHINE]: [{ cidr: "2001:db80::/64" }, V4.machine] }],
    [{ [MACHINE]: [{ cidr: "192.0.2.128/25" }] }, /fail openshift-reserved-network/],
    [{ [MACHINE]: undefined, "networking.machineCIDR": "192.0.2.0/24" }, /fail openshift-reserved-network/],
    [stacks(reservedV6), /fail openshift-reserved-network.*2001:db8:0:5::/],
    [stacks(V4, reservedV6), /warn openshift-reserved-network/],
    [{ [MACHINE]: [V4.machine, { cidr: "192.0.2.0/24" }] }, /warn openshift-reserved-network/],
    [{ [MACHINE]: undefined }, /warn openshift-networks.*10\.0\.0\.0\/16/],
    [{ [MACHINE]: [{ cidr: "100.64.3.0/24" }] }, /warn .*join subnet/],
    [
      {
        [MACHINE]: [{ cidr: "100.64.3.0/24" }],
        "networking.ovnKubernetesConfig.ipv4.internalJoinSubnet": "100.99.0.0/16",
      },
    ],
    [{ [PODS]: [{ cidr: "10.128.0.0/22", hostPrefix: 23 }] }, /fail .*2 node subnets, for 3 nodes/],
    [
      {
        [PODS]: [
          { cidr: "10.128.0.0/22", hostPrefix: 23 },
          { cidr: "10.129.0.0/23", hostPrefix: 23 },
        ],
      },
    ],
    [
      { [PODS]: [{ cidr: "10.128.0.0/21", hostPrefix: 23 }], "compute.0.replicas": 2 },
      /fail .*4 node subnets, for 5 nodes/,
    ],
    [{ [`${PODS}.0.hostPrefix`]: 28 }, /warn .*room for 12 pods/],
    [{ [`${PODS}.0.hostPrefix`]: 64 }, /fail .*no IPv4 prefix length/],
    [{ [`${PODS}.0.hostPrefix`]: undefined }, /fail .*no hostPrefix/],
    [{ [`${PODS}.0.hostPrefix`]: undefined, "networking.networkType": "Calico" }],
    [{ ...stacks(V4, V6), [PODS]: [V4.pods] }, /warn .*needs them alike/],
    [stacks(V6, V4), /warn .*stands before IPv4.*up to 4\.19/],
    [{ ...stacks(V6, V4), [PODS]: [V4.pods, V6.pods] }, /fail .*stands before IPv4/],
    [{ [SERVICES]: ["10.130.0.0/16"] }, /fail .*overlaps the cluster network/],
    [{ [MACHINE]: [{ cidr: "10.1.0.7/24" }] }, /fail .*a host's address/],
    [{ [MACHINE]: "10.1.0.0/24" }, /fail .*must be a list/],
    [{ "networking.networkType": "OVNKuberentes" }, /warn .*Did you mean "OVNKubernetes"/],
    [{ "controlPlane.replica": 1 }, /warn openshift-unknown-fields.*controlPlane\.replica\. Did you mean "replicas"/],
    [{ "controlPlane.replicas": "3" }, /fail .*whole number/],
    [{ "controlPlane.replicas": 2 }, /warn .*two masters/],
    [{ "controlPlane.replicas": 2, arbiter: { name: "arbiter", replicas: 1 } }],
    [{ "controlPlane.architecture": "aarch64" }, /fail .*no architecture "aarch64"/],
    [{ "controlPlane.architecture": "s390x", "compute.0.architecture": "arm64" }, /fail .*mix s390x and arm64/],
    [{ compute: undefined }, /warn .*counts on 3 workers/],
    [{ "capabilities.baselineCapabilitySet": "None" }, /warn .*leaves out Ingress/],
    [{ capabilities: { baselineCapabilitySet: "None", additionalEnabledCapabilities: ["Ingress"] } }],
    [{ "platform.none": null }, /fail .*No platform/],
    [{ "metadata.name": "My_Lab" }, /fail .*no DNS name/],
    [{ sshKey: undefined }, /warn .*no sshKey/],
    [{ sshKey: SSH_KEY.slice(0, 60) }, /fail .*no whole public key/],
    [{ sshKey: `# the team\n${SSH_KEY}\n${SSH_KEY}\n` }],
    [{ fips: true }, /fail .*FIPS/],
    [{ pullSecret: '{"auths":{"a.test":{"auth":"bm8tY29sb24="}}}' }, /warn .*USER:PASSWORD/],
    [{ pullSecret: "${PULL_SECRET}" }, /fail .*not JSON/],
    [
      { additionalTrustBundle: issue({ name: "old", hours: 1, from: Date.now() - 7_200_000 }).cert },
      /warn .*1 expired certificate/,
    ],
    [{ imageDigestSources: mirror("mirror.test:5000/ocp") }],
    [{ imageDigestSources: mirror("mirror.test:5000/ocp:4.19") }, /fail .*must name a repository/],
    [{ proxy: { httpsProxy: "http://p.test:3128", noProxy: ".test" }, imageDigestSources: mirror("m.test/ocp") }],
    [
      { proxy: { httpsProxy: "http://p.test", noProxy: ".lab.test" }, imageDigestSources: mirror("m.test/ocp") },
      /warn .*the mirror through the proxy/,
    ],
    [{ proxy: { httpProxy: "p.test:3128" } }, /fail .*no http:\/\/ URL/],
  ])("%j gives %s", (changes, expected) => expectFault({ install: changed(plainConfig(), changes) }, expected));

  test("a single node needs its disk only where it bootstraps in place", async () => {
    const install = changed(plainConfig(), { "controlPlane.replicas": 1 });
    await expectFault({ install }, /warn .*installationDisk/);
    await expectFault({ install, steps: ["create single-node-ignition-config"] }, /fail .*installationDisk/);
  });
});

describe("platform baremetal", () => {
  test.each([
    [{}],
    [stacks({ ...V6 }, { ...V4, machine: { cidr: "127.0.0.0/24" } })],
    [{ "platform.baremetal.ingressVIPs": ["127.0.0.0"] }, /fail .*network address/],
    [
      { "platform.baremetal.apiVIPs": undefined, "platform.baremetal.apiVIP": "127.0.0.255" },
      /fail .*broadcast address/,
    ],
    [{ "platform.baremetal.apiVIPs": ["127.0.0.255"], [MACHINE]: [{ cidr: "127.0.0.0/23" }] }],
    [{ "platform.baremetal.apiVIPs": ["127.0.9.5"] }, /fail .*outside the machine network/],
    [{ "platform.baremetal.apiVIPs": ["127.0.9.5"], "platform.baremetal.loadBalancer.type": "UserManaged" }],
    [
      { "platform.baremetal.bootstrapExternalStaticIP": "127.0.0.5" },
      /fail .*VIP and the address of the bootstrap host/,
    ],
    [{ [`${HOST}.bootMACAddress`]: "52-54-00-12-34-50" }, /fail .*master-0 and master-1 both have the MAC/],
    [{ [`${HOST}.bootMACAddress`]: "52:54:00:12:34:5g" }, /fail .*no MAC address/],
    [{ [`${HOST}.name`]: "MASTER-0" }, /fail .*Two hosts are named/],
    [
      { [`${HOST}.bmc.address`]: "idrac-virtualmedia+https://127.0.1.0/redfish/v1/Systems/1/" },
      /fail .*same BMC address/,
    ],
    [{ [`${HOST}.bmc.address`]: "redfish-virtualmedia+http://127.0.1.0/redfish/v1/Systems/2" }],
    [{ [`${HOST}.bmc.address`]: "127.0.1.9:623" }, /fail .*PXE \(ipmi\)/],
    [{ [`${HOST}.bmc.address`]: "redfish://127.0.1.9" }, /fail .*PXE \(redfish\)/],
    [{ [`${HOST}.bmc.address`]: "redfish://127.0.1.9", "platform.baremetal.provisioningNetwork": "Unmanaged" }],
    [{ [`${HOST}.bmc.address`]: "https://127.0.1.9" }, /fail .*no BMC type "https"/],
    [{ [`${HOST}.bmc.username`]: undefined }, /fail .*master-1 has no username/],
    [
      {
        "platform.baremetal.provisioningNetwork": undefined,
        "platform.baremetal.provisioningNetworkCIDR": "127.0.0.0/16",
      },
      /fail .*provisioning network/,
    ],
    [{ "compute.0.replicas": 1 }, /fail .*lists 3 hosts/],
  ])("%j gives %s", (changes, expected) => expectFault({ install: changed(baremetalConfig(), changes) }, expected));

  test("a plan's host may not sit on a VIP", () =>
    expectFault(
      { install: baremetalConfig(), steps: ["create cluster"], hosts: [{ name: "master-0", address: "127.0.0.4" }] },
      /fail .*VIP and the address of master-0/,
    ));
});

describe("agent", () => {
  const dhcp = Object.fromEntries([0, 1, 2].map((index) => [`hosts.${index}.networkConfig`, undefined]));
  test.each([
    [{}],
    [{ rendezvousIP: undefined }],
    [{ rendezvousIP: undefined, ...dhcp }, /fail .*no rendezvousIP/],
    [{ rendezvousIP: "127.0.0.4", ...dhcp }, /fail .*VIP and the address of the rendezvous host/],
    [{ rendezvousIP: "fd00::20" }, /fail .*outside the machine network/],
    [{ rendezvousIP: "127.0.0.99" }, /fail .*none has the rendezvousIP/],
    [{ rendezvousIP: "127.0.0.99", "hosts.2.networkConfig": undefined }],
    [{ "hosts.0.role": "worker" }, /fail .*belongs to the worker master-0/],
    [{ [`${ADDRESS}.address.0.ip`]: "127.0.0.20" }, /fail .*master-0 and master-1 both have the address/],
    [{ [`${ADDRESS}.address.0.ip`]: "127.0.0.5" }, /fail .*VIP and the address of master-1/],
    [{ [`${ADDRESS}.address.0.ip`]: "127.0.7.21" }, /fail .*master-1 has no static address in the machine network/],
    [{ [`${ADDRESS}.address.0.ip`]: "127.0.7.21", [`${ADDRESS}.dhcp`]: "yes" }, /warn .*no static address/],
    [{ [`${ADDRESS}.address.1`]: { ip: "127.0.7.21", "prefix-length": 24 } }],
    [{ [`${ADDRESS}.address.0.ip`]: "127.0.0.300" }, /fail .*is no address/],
    [{ "hosts.1.hostname": "master-0" }, /fail .*Two hosts are named master-0/],
    [{ "hosts.1.hostname": "localhost" }, /warn .*cannot be a node's name/],
    [{ "hosts.1.rootDeviceHint": { wwn: "1" } }, /fail .*Did you mean "rootDeviceHints"/],
    [{ somethingNewer: true }, /warn .*unknown field somethingNewer/],
    [{ hosts: agentPair().agent.hosts.slice(0, 2) }, /warn .*waits until 3 have booted/],
  ])("%j gives %s", (changes, expected) =>
    expectFault({ ...agentPair(), agent: changed(agentPair().agent, changes) }, expected),
  );

  test.each([
    ["baremetal", agentPair().install, /fail .*no static address/],
    ["none", plainConfig(), /warn .*no static address/],
  ])("a worker in a routed subnet on platform %s", (_, install, expected) => {
    const agent = changed(agentPair().agent, { "hosts.1.role": "worker", [`${ADDRESS}.address.0.ip`]: "127.0.7.21" });
    return expectFault({ install: changed(install, { "compute.0.replicas": 1 }), agent }, expected);
  });

  test("either file of a pair may be named, under any name, and an agent-config is judged alone too", async () => {
    const { install, agent } = agentPair();
    const text = stringify(changed(agent, { "hosts.1.hostname": "master-0" }));
    const box = sandbox({ "a.install-config.yml": stringify(install), "a.agent-config.yml": text, "hosts.txt": text });
    const line = text.split("\n").findLastIndex((written) => written.includes("master-0")) + 1;
    for (const name of ["a.install-config.yml", "a.agent-config.yml", "hosts.txt"]) {
      const failed = (await checksOf(box, name)).filter(({ status }) => status === "fail");
      expect(failed).toMatchObject([{ file: box.path(name.replace("install", "agent")), line }]);
    }
  });
});

test.each([
  [{ HTTPS_PROXY: "http://me:proxy-word@127.0.0.1:3128" }, "create cluster", true],
  [{ https_proxy: "127.0.0.1:3128", NO_PROXY: "other.test" }, "wait-for install-complete", true],
  [{ HTTPS_PROXY: "http://127.0.0.1:3128", no_proxy: ".test" }, "create cluster", false],
  [{ HTTP_PROXY: "http://127.0.0.1:3128" }, "create cluster", false],
  [{ HTTPS_PROXY: "http://127.0.0.1:3128" }, "create manifests", false],
])("the caller's %j comes between `%s` and the API: %s", async (env, call, isBetween) => {
  const box = sandbox(project({ install: plainConfig(), steps: [call] }));
  for (const name of Object.keys(box.env)) if (/_proxy$/i.test(name)) delete box.env[name];
  Object.assign(box.env, env);
  const warning = expect.stringMatching(/^warn .*asks the proxy http:..127.0.0.1:3128 for api\.\w+\.test/);
  expect(resultsOf(await checksOf(box, "rerack.yaml"), "openshift-caller-proxy")).toEqual(isBetween ? [warning] : []);
});

test("no value in any place stops a check from running", async () => {
  const pathsOf = (value, above = []) =>
    typeof value === "object"
      ? Object.entries(value).flatMap(([key, child]) => [[...above, key].join("."), ...pathsOf(child, [...above, key])])
      : [];
  const box = sandbox();
  for (const configs of [{ install: baremetalConfig() }, agentPair()]) {
    const property = fc.asyncProperty(
      fc.constantFrom(...pathsOf(configs)),
      fc.jsonValue({ maxDepth: 2 }),
      async (path, value) => {
        for (const [name, text] of Object.entries(project(changed(configs, { [path]: value })))) box.write(name, text);
        const results = await checksOf(box, "config");
        expect(results.filter(({ message }) => message.startsWith("Could not run"))).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 100 });
  }
});

describe("files as people save them", () => {
  const clean = stringify(changed(baremetalConfig(), { "platform.baremetal.apiVIPs": ["127.0.0.255"] }));
  const anchored = clean
    .replace("username: root\n", "<<: &login { username: root }\n")
    .replaceAll("  username: root\n", "  <<: *login\n");
  test.each([
    ["a BOM", `\ufeff${clean}`],
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["comments and a closing ---", `${clean.replace("test\n", "test # ours\n")}---\n`],
    ["merge keys", anchored],
    ["keys in another case", clean.replace("apiVIPs", "apivips").replace("baseDomain", "BaseDomain")],
  ])("%s changes nothing", async (_, saved) => {
    const found = async (content) =>
      (await checksOf(sandbox({ "install-config.yaml": content }), ".")).map(({ file: _file, ...rest }) => rest);
    const expected = await found(clean);
    expect(faultsIn(expected)).toEqual([expect.stringContaining("broadcast")]);
    expect(await found(saved)).toEqual(expected);
  });

  test.each([
    ["a tab", clean.replace("  name: lab", "\tname: lab"), 4],
    ["a key twice", `baseDomain: other\n${clean}`, 3],
    ["nothing", "", 1],
    ["a list", "- a\n", 1],
  ])("%s fails with its line", async (_, saved, line) => {
    const results = await checksOf(sandbox({ "install-config.yaml": saved }), ".");
    expect(results.filter(({ status }) => status === "fail")).toMatchObject([{ id: "openshift-config", line }]);
  });
});

const TWO_MASTERS = { "controlPlane.replicas": 2, arbiter: { name: "arbiter", replicas: 1 } };

test.each([
  [{ "controlPlane.architecture": "amd64", "compute.0.architecture": "arm64" }, /warn .*refuse arm64 workers/],
  [{ "controlPlane.architecture": "arm64", "compute.0.architecture": "amd64" }, /fail .*mix arm64 and amd64/],
  [{ "platform.baremetal.hosts": undefined, "capabilities.baselineCapabilitySet": "None" }, /warn .*MachineAPI off/],
  [{ "platform.baremetal.hosts": undefined }, /fail .*lists 0 hosts/],
  [{ ...TWO_MASTERS, "platform.baremetal.hosts.2.role": "arbiter" }],
  [
    { ...TWO_MASTERS, "platform.baremetal.hosts": baremetalConfig().platform.baremetal.hosts.slice(1) },
    /fail .*2 masters, 1 arbiter/,
  ],
])("on bare metal, what later installers accept is not refused (%#)", (changes, expected) =>
  expectFault(
    {
      install: changed(baremetalConfig(), changes),
      steps: [{ "openshift-install": "create cluster" }],
      tools: { "openshift-install": "/bin/false" },
    },
    expected,
  ),
);
