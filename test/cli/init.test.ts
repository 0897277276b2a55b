import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { scalar } from "../../src/cli/init/plan-text.ts";
import { readTemplate, TEMPLATE_NAMES, usesConfigs } from "../../src/cli/init/templates.ts";
import { parseYaml } from "../../src/formats/yaml/file.ts";
import { Variables } from "../../src/plan/variables.ts";
import { realOrStandInBox, runBare } from "../products/openshift/support.ts";
import { agentConfig, installConfig } from "../stand-ins/openshift-install.ts";
import { sandbox } from "../support/sandbox.ts";

const PLAYBOOK = "- hosts: all\n  tasks: []\n";
const BMC = { address: "redfish://127.0.0.1:1/redfish/v1/Systems/1", username: "admin", password: "bmc-hunter2" };
const ONE_MASTER = { controlPlane: { name: "master", replicas: 1 } };
const S390X = { controlPlane: { architecture: "s390x" } };
const onDisk = (deviceName) => agentConfig({ hosts: [{ hostname: "a", rootDeviceHints: { deviceName } }] });
const baremetal = (hosts) => installConfig({ platform: { baremetal: { hosts } } });
const staticAddress = (ip) => ({ interfaces: [{ name: "eno1", ipv4: { enabled: true, address: [{ ip }] } }] });

async function init(files, ...args) {
  const box = sandbox(files);
  const { json } = await box.json(["init", ...args]);
  return { box, json, text: box.read(json.plan), plan: parse(box.read(json.plan)) };
}

test.for(TEMPLATE_NAMES)("%s, as it is written, names no host that could exist", async (template) => {
  const { box, json, plan } = await init({}, template, "new/rack");
  expect(json).toMatchObject({ template, plan: box.path("new/rack/rerack.yaml"), kept: [] });
  const inventory = json.written.filter((file) => file.includes("inventory")).map(box.read)[0];
  for (const { name, address, bmc, disks = [] } of plan.hosts) {
    const reachedAt = address ?? /ansible_host: (.*)/.exec(inventory)?.[1] ?? name;
    expect(reachedAt).toMatch(/\.invalid$/);
    if (bmc) expect(new URL(bmc.address).hostname).toMatch(/\.invalid$/);
    for (const disk of disks) expect(disk).toContain("CHANGE-ME");
  }
  for (const file of json.written) expect(box.read(file)).not.toMatch(/(?<![\w.])\d+(\.\d+){3}\b/);
});

test.for([
  ["openshift-agent", { "config/install-config.yaml": installConfig(), "config/agent-config.yaml": agentConfig() }],
  ["openshift-upi", { "install-config.yaml": installConfig() }],
  ["openshift-sno", { "sno/install-config.yaml": installConfig(ONE_MASTER) }],
  ["openshift-ipi", { "install-config.yaml": baremetal([]) }],
  ["openshift-zvm", { "install-config.yaml": installConfig(S390X) }],
  ["openshift-agent", { "install-config.yaml": installConfig(S390X), "agent-config.yaml": onDisk("/dev/vda") }],
  ["openshift-zvm", { "install-config.yaml": installConfig(S390X), "agent-config.yaml": onDisk("/dev/dasda") }],
  [
    "openshift-sno",
    { "install-config.yaml": installConfig({ ...S390X, bootstrapInPlace: { installationDisk: "/dev/vda" } }) },
  ],
  ["openshift-add-workers", { "more/nodes-config.yaml": { hosts: [] } }],
  ["starlingx", { "localhost.yml": "system_mode: simplex\n" }],
  ["openshift-ansible", { hosts: "[OSEv3]\nm1.invalid\n" }],
  ["ansible", { "site.yml": PLAYBOOK }],
])("%s is picked from what is in the folder", async ([template, files]) => {
  expect((await init(files)).json.template).toBe(template);
});

test("with nothing to go by, the templates are listed and nothing is written", async () => {
  const box = sandbox({ "a/install-config.yaml": installConfig(), "b/install-config.yaml": installConfig() });
  const { exitCode, stdout } = await box.rerack(["init"]);
  expect(exitCode).toBe(0);
  expect(stdout.match(/^\S+(?= +\w)/gm)).toEqual(TEMPLATE_NAMES);
  expect(readdirSync(box.dir)).toEqual(["a", "b"]);
  expect((await box.json(["init", "a"])).json.plan).toBe(box.path("a/rerack.yaml"));
});

test("hosts, addresses and certain disks come from agent-config, and the rest are placeholders", async () => {
  const hosts = [
    { hostname: "r1", networkConfig: staticAddress("127.0.0.1"), rootDeviceHints: { wwn: "0x5000C500A1B2C3D4" } },
    { hostname: "r2", rootDeviceHints: { deviceName: "/dev/sda" } },
    { hostname: "r3", rootDeviceHints: { deviceName: "/dev/sda", serialNumber: "S 1" } },
  ];
  const { plan } = await init({
    "lab $1/install-config.yaml": installConfig({
      controlPlane: { replicas: 3, architecture: "arm64" },
      compute: [{ name: "worker", replicas: 1 }],
    }),
    "lab $1/agent-config.yaml": agentConfig({ hosts }),
  });
  expect(plan.assets).toBe("./lab $$1");
  expect(plan.hosts.map(({ name, role, address, disks }) => [name, role, address, ...disks])).toEqual([
    ["r1", "master", "127.0.0.1", "/dev/disk/by-id/wwn-0x5000c500a1b2c3d4"],
    ["r2", "master", "r2.invalid", "/dev/disk/by-id/CHANGE-ME"],
    ["r3", "master", "r3.invalid", { path: "/dev/sda", serial: "S 1" }],
    ["worker-0", "worker", "worker-0.invalid", "/dev/disk/by-id/CHANGE-ME"],
  ]);
  expect(plan.steps[0].boot.iso).toBe("${RERACK_WORK_DIR}/agent.aarch64.iso");
});

test.for(TEMPLATE_NAMES.filter(usesConfigs))("%s names a release, and ends with the cluster's health", (template) => {
  const { openshift, steps } = parse(readTemplate(template));
  expect([openshift.release, Object.keys(steps.at(-1))[0]]).toEqual(["stable", "cluster-health"]);
});

test("a used install folder gives the hosts, and its configs go to a new folder that the installer accepts", async () => {
  const hosts = [{ hostname: "on", role: "master", interfaces: [{ name: "eno1", macAddress: "52:54:00:10:20:30" }] }];
  const metadata = { name: "lab", creationTimestamp: null };
  const { box } = realOrStandInBox({ "ocp/agent-config.yaml": agentConfig({ hosts, metadata }) });
  runBare(box, "agent create config-image --dir ocp");
  expect((await box.json(["init"])).json.template).toBe("openshift-agent");
  const plan = parse(box.read("rerack.yaml"));
  expect([plan.assets, plan.hosts[0].name]).toEqual(["./config", "on"]);
  expect(readdirSync(box.path("config"))).toEqual(["agent-config.yaml", "install-config.yaml"]);
  expect(statSync(box.path("config/install-config.yaml")).mode & 0o777).toBe(0o600);
  expect(parse(box.read("config/agent-config.yaml"), { version: "1.1" }).hosts).toMatchObject(hosts);
  expect(box.read("config/agent-config.yaml")).not.toContain("null");
  runBare(box, "agent create config-image --dir config");
});

test("a lab with a mirror gets a plan that downloads nothing", async () => {
  const imageDigestSources = [{ source: "quay.invalid/ocp", mirrors: ["mirror.invalid/ocp"] }];
  const { plan, text } = await init({ "install-config.yaml": installConfig({ imageDigestSources }) });
  expect([plan.openshift, plan.cleanup[0]]).toEqual([undefined, { "wipe-image": { from: "rhcos-live.iso" } }]);
  expect(text).not.toContain("RERACK_LIVE_ISO");
});

test("the z/VM plan and its list of guests have the config's number of hosts", async () => {
  const { plan, box } = await init({ "install-config.yaml": installConfig(S390X) });
  const names = ["bootstrap", "master-0", "master-1", "master-2"];
  expect([plan.hosts.map(({ name }) => name), box.read("guests.txt").match(/^\w\S+/gm)]).toEqual([names, names]);
});

test("a BMC's address is taken, and never its password", async () => {
  const inUrl = { address: "redfish://admin:url-hunter2@127.0.0.1:2/" };
  const { plan, text } = await init({
    "install-config.yaml": baremetal([BMC, inUrl, BMC].map((bmc, index) => ({ name: `m${index}`, bmc }))),
  });
  expect(plan.hosts.map(({ bmc }) => bmc)).toEqual([{ address: BMC.address }, undefined, { address: BMC.address }]);
  expect(text).not.toContain("hunter2");
  expect(text).toContain("cluster_name=lab,");
});

test("a compact cluster's plan has a bootstrap host and no step for workers", async () => {
  const { plan, text } = await init({ "install-config.yaml": installConfig() });
  expect(plan.hosts.map(({ role }) => role)).toEqual(["bootstrap", "master", "master", "master"]);
  expect(text).not.toContain("hosts: worker");
});

test("an Ansible project's own inventory and playbook are used, and its passwords are not copied", async () => {
  const { plan, text, json, box } = await init({
    "ansible.cfg": "[defaults]\ninventory = labs/one.ini\n",
    "labs/one.ini": "[web]\nweb[1:2].invalid ansible_password=ssh-hunter2\n",
    "rollout.yml": PLAYBOOK,
    "reset.yml": PLAYBOOK,
  });
  expect(plan.hosts).toEqual([{ name: "web1.invalid" }, { name: "web2.invalid" }]);
  expect(plan.steps[0]["ansible-playbook"]).toEqual(["-i", "labs/one.ini", "rollout.yml"]);
  expect(text).not.toContain("hunter2");
  expect(json.written).toEqual(["rerack.yaml", "cleanup.yml"].map(box.path));
});

test("a placeholder that is left refuses the plan, also behind a variable", async () => {
  const { box, text } = await init({ "config/install-config.yaml": installConfig() });
  box.env.BMC_PASSWORD = "bmc-hunter2";
  const left = async (...more) => {
    const { checks } = (await box.json(["check", "--offline", ...more])).json;
    return checks.filter(({ id, status }) => id === "placeholders" && status === "fail");
  };
  expect(await left()).toHaveLength(4 + 4 + 3);
  box.write("rerack.yaml", text.replaceAll("by-id/CHANGE-ME", "by-id/wwn-0x1").replaceAll(".invalid", ".localhost"));
  const line = text.split("\n").indexOf("  - name: Make the bootstrap ISO") + 1;
  expect((await left())[0]).toMatchObject({ line, message: expect.stringContaining("Make the bootstrap ISO") });
  expect(await left("--set", "INSTALL_DISK=/dev/disk/by-path/pci-1")).toEqual([]);
});

test("nothing is overwritten, not even through a dangling link", async () => {
  const box = sandbox({ "guest.parm": "mine" });
  symlinkSync(box.path("elsewhere"), box.path("guests.txt"));
  expect((await box.json(["init", "openshift-zvm"])).json.kept).toEqual(["guest.parm", "guests.txt"].map(box.path));
  expect([box.read("guest.parm"), existsSync(box.path("elsewhere"))]).toEqual(["mine", false]);

  const [plan, names] = [box.read("rerack.yaml"), readdirSync(box.dir)];
  const again = await box.rerack(["init", "ansible"]);
  expect([again.exitCode, box.read("rerack.yaml"), readdirSync(box.dir)]).toEqual([2, plan, names]);
  expect(again.stderr).toContain("rerack.yaml is already there");
});

test.for([
  [["openshift-agnet"], /Did you mean "openshift-agent"\?/],
  [["ansible", "install-config.yaml"], /is a file\. Name a folder/],
  [["openshift-upi"], /install-config\.yaml:2: this line is indented with a tab/],
])("init %j is refused, and writes nothing", async ([args, message]) => {
  const box = sandbox({ "install-config.yaml": "metadata:\n\tname: lab\n" });
  const { exitCode, stderr } = await box.rerack(["init", ...args]);
  expect([exitCode, readdirSync(box.dir)]).toEqual([2, ["install-config.yaml"]]);
  expect(stderr).toMatch(message);
});

test("any text comes back from a plan as it was", () => {
  const variables = new Variables({ attempt: {}, set: {}, env: {}, defaults: {} });
  const awkward = fc.array(fc.constantFrom("$", "${A}", "null", "~", ": ", " #", "\n", ",", "]", '"', "-", "a"));
  const text = fc.oneof(
    fc.string({ unit: "grapheme" }),
    awkward.map((parts) => parts.join("")),
  );
  const isKept = (value) => variables.fill(parseYaml("plan", `[${scalar(value)}]`).value[0]) === value;
  fc.assert(fc.property(text, isKept), { seed: 6, numRuns: 500 });
});
