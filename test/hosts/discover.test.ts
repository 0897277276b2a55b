import { chmodSync, lstatSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseHardware } from "../../src/hosts/inventory/from-host.ts";
import { writeDisks } from "../../src/plan/write-disks.ts";
import { startDiskHost } from "../lab/disks.ts";
import { agentConfig, installConfig } from "../stand-ins/openshift-install.ts";
import { needsRoot, sandbox } from "../support/sandbox.ts";
import { kept, planned, rackOf, redfish, run } from "./rack.ts";

const drive = (SerialNumber, DurableNameFormat, DurableName, more = {}) => ({
  ...{ SerialNumber, Model: "MK480", CapacityBytes: 480e9, Revision: "A1", Status: { State: "Enabled" } },
  ...{ Identifiers: [{ DurableNameFormat, DurableName }], ...more },
});
const EMPTY_BAY = { Name: "Empty Bay", Status: { State: "Absent" } };
const SAS = drive("S1", "NAA", "5000C500A1B2C3D4");
const SAS_PATH = "/dev/disk/by-id/wwn-0x5000c500a1b2c3d4";
const ARRAY = "600508B1001C2E955E0D6EC1B6B9A0C7";

test("a BMC's disks are those that the host would see, and --write takes only a host's single one", async () => {
  const mirror = { RAIDType: "RAID1", CapacityBytes: 479e9, of: [0, 1] };
  const { hosts } = await rackOf({
    one: {
      drives: [EMPTY_BAY, SAS, { Model: "Virtual HDisk Device", CapacityBytes: 1e9 }],
      volumes: [{ VolumeType: "RawDevice", CapacityBytes: 480e9, of: [1] }],
    },
    raid: {
      drives: [SAS, drive("S2")],
      volumes: [{ ...mirror, Identifiers: [{ DurableNameFormat: "NAA", DurableName: ARRAY }] }],
    },
    two: {
      drives: [SAS, drive("N1", "EUI", "8C:E3:8E:E3:06:D0:C7:C5")],
      macs: ["AA-BB-CC-00-00-01", "00:00:00:00:00:00"],
    },
    bay: { drives: [drive("S3", "NAA", "31402EC013A3F46F")], bios: "U46 v1.2" },
    typed: { drives: [SAS] },
  });
  hosts[0].disks = ["/dev/disk/by-id/CHANGE-ME"];
  hosts[4].disks = ["/dev/disk/by-id/wwn-0x5000000000000001"];
  const box = planned(hosts, [{ wipe: { hosts: "all" } }]);
  const before = box.read("rerack.yaml");

  const { json, exitCode } = await box.json(["discover"]);
  expect([exitCode, box.read("rerack.yaml")]).toEqual([0, before]);
  expect(json.hosts).toMatchObject([
    { name: "one", disks: [{ path: SAS_PATH, serial: "S1", bytes: 480e9, model: "MK480", confirmed: false }] },
    { disks: [{ path: `/dev/disk/by-id/wwn-0x${ARRAY.toLowerCase()}`, model: "RAID1 volume" }] },
    { disks: [{}, { path: "/dev/disk/by-id/nvme-eui.8ce38ee306d0c7c5" }], nics: [{ mac: "aa:bb:cc:00:00:01" }] },
    { disks: [{ serial: "S3" }], firmware: { bios: "U46 v1.2" }, sources: ["bmc"] },
    {},
  ]);
  expect(json.hosts[3].disks[0].path).toBeUndefined();

  const written = await box.rerack(["discover", "--write"]);
  expect(written.exitCode).toBe(1);
  expect(written.stdout).toContain("It has 2 disks, so none is written");
  expect(JSON.parse(box.read("rerack.yaml")).hosts.map(({ disks }) => disks)).toEqual([
    ...[[SAS_PATH], [json.hosts[1].disks[0].path]],
    ...[undefined, undefined, hosts[4].disks],
  ]);
  box.write("rerack.yaml", stringify(JSON.parse(before)));
  await box.rerack(["discover", "--write"]);
  expect(box.read("rerack.yaml")).toContain("# MK480, 480 GB, unconfirmed");
});

test("a host that answers confirms its disks, and shows up a wrong disk and swapped MACs", async (context) => {
  needsRoot(context, "loop devices and mount namespaces");
  const card = "/sys/class/net/eno1";
  const boot = () => `mount -t tmpfs tmpfs /sys/class/net; mkdir -p ${card}/device ${card}/bonding_slave
    echo aa:00:00:00:00:99 >${card}/address; echo aa:00:00:00:00:01 >${card}/bonding_slave/perm_hwaddr`;
  const machine = await kept(startDiskHost({ install: "ext4" }, { user: { name: "core" }, boot }));
  const { path, serial } = machine.disks.install;
  const bmc = await redfish({ drives: [drive(serial)] });
  const { hosts } = await rackOf({ other: { macs: ["aa:00:00:00:00:02"] } });
  const entry = (hostname, macAddress) => ({ hostname, interfaces: [{ name: "eno1", macAddress }] });
  const box = planned(
    [machine.host("node", { bmc: bmc.bmc, disks: [SAS_PATH] }), ...hosts],
    [{ "openshift-install": "agent create image" }],
    { assets: "ocp" },
  );
  box.write("ocp/install-config.yaml", installConfig());
  const entries = [entry("node", "AA:00:00:00:00:02"), entry("other", "aa:00:00:00:00:03")];
  box.write("ocp/agent-config.yaml", agentConfig({ hosts: entries }));

  const { json, exitCode } = await box.json(["discover"]);
  expect(exitCode).toBe(1);
  expect(json.hosts[0]).toMatchObject({
    disks: [{ path, serial, bytes: 24 * 1024 ** 2, confirmed: true }],
    nics: [{ name: "eno1", mac: "aa:00:00:00:00:01" }],
    problems: [
      expect.stringMatching(/agent-config.yaml:\d+ gives node the MAC aa:00:00:00:00:02, which is other's/),
      `The plan lists ${SAS_PATH}, and the host shows no such disk.`,
    ],
  });
  expect(json.hosts[1].problems).toEqual([expect.stringContaining("which its BMC does not list")]);
});

test("each run records the inventory, and diff shows a changed disk and firmware", async () => {
  const { bmcs, hosts } = await rackOf({
    node: { drives: [SAS, drive("S2")], bios: "1.0", macs: ["aa:00:00:00:00:01"] },
  });
  const box = planned(hosts, [{ command: "true" }]);
  await run(box);
  Object.assign(bmcs.node.state, { drives: [{ ...SAS, Revision: "A2" }, drive("S9")], bios: "1.1", macs: [] });
  await run(box);
  expect((await box.json(["diff"])).json.hardware).toEqual([
    { name: "BIOS of node, by its BMC", before: "1.0", after: "1.1" },
    {
      name: "disks of node, by its BMC",
      before: "S1, MK480, 480 GB, firmware A1\nS2, MK480, 480 GB, firmware A1",
      after: "S1, MK480, 480 GB, firmware A2\nS9, MK480, 480 GB, firmware A1",
    },
  ]);
});

test("the paths to a multipath disk are one disk, named by nothing that a wipe removes", () => {
  const line = (name, type, wwn) =>
    `KNAME="${name}" TYPE="${type}" SIZE="5" SERIAL="" WWN="${wwn}" MODEL="A\\x20B" REV=""`;
  const links = {
    ...{ "by-path/fc-1": "sda", "by-path/fc-2": "sdb", "by-id/dm-name-mpatha": "dm-0", "by-id/wwn-0x60": "dm-0" },
    ...{ "by-id/lvm-pv-uuid-x": "vda", "by-path/pci-1": "vda", "by-id/ata-DVD": "sr0" },
  };
  const output = [
    ...Object.entries(links).map(([link, device]) => `link\t/dev/disk/${link}\t/dev/${device}`),
    ...[line("sda", "disk", "0x60"), line("dm-0", "mpath", ""), line("sdb", "disk", "0x60"), line("dm-0", "mpath", "")],
    ...[line("vda", "disk", ""), line("sr0", "rom", ""), line("zram0", "disk", "")],
  ];
  expect(parseHardware(output.join("\n")).disks).toMatchObject([
    { path: "/dev/disk/by-id/wwn-0x60", model: "A B" },
    { path: "/dev/disk/by-path/pci-1" },
  ]);
  const anyLines = fc.array(fc.oneof(fc.constantFrom(...output), fc.string()));
  const allNamed = (lines) => parseHardware(lines.join("\n")).disks.every(({ path }) => path.startsWith("/dev/disk/"));
  fc.assert(fc.property(anyLines, allNamed), { seed: 17 });
});

const ENTRY = { index: 1, disk: { path: "/dev/x" }, remark: "new" };
test.for([
  ["  - name: b # two\n    role: worker\n", "  - name: b # two\n    disks: [/dev/x] # new\n    role: worker\n"],
  ["  - name: b\n    disks: # ask\n", "  - name: b\n    disks: [/dev/x] # new # ask\n"],
  [
    "  - name: b\n    disks:\n      # root\n      - CHANGE-ME\n",
    "  - name: b\n    disks:\n      # root\n      - /dev/x # new\n",
  ],
  ["  - disks: [CHANGE-ME]\n    name: b", "  - disks: [/dev/x] # new\n    name: b"],
  ["  - { name: b, role: worker } # two\n", "  - { name: b, disks: [/dev/x], role: worker } # two\n"],
  ["  - { name: b, disks: [] }\n", "  - { name: b, disks: [/dev/x] }\n"],
  ["  - name: b\n    disks: *same\n", "  - name: b\n    disks: [/dev/x] # new\n"],
])("a disk is written into %j, and all else stays", ([before, after]) => {
  const head = "# Rack 12\nhosts:\n  - name: a\n    disks: &same [CHANGE-ME]\n";
  for (const lineEnd of ["\n", "\r\n"]) {
    const box = sandbox({ "plan.yaml": `${head}${before}`.replaceAll("\n", lineEnd) });
    chmodSync(box.path("plan.yaml"), 0o600);
    symlinkSync("plan.yaml", box.path("link.yaml"));
    writeDisks(box.path("link.yaml"), [ENTRY]);
    expect(box.read("plan.yaml")).toBe(`${head}${after}`.replaceAll("\n", lineEnd));
    expect(lstatSync(box.path("link.yaml")).isSymbolicLink()).toBe(true);
    expect(statSync(box.path("plan.yaml")).mode & 0o777).toBe(0o600);
  }
});

test("a disk is not written where other hosts would get it too", () => {
  const box = sandbox();
  const text = "hosts:\n  - &first\n    name: a\n  - { <<: *first, name: b }\n";
  writeFileSync(box.path("plan.yaml"), text);
  expect(() => writeDisks(box.path("plan.yaml"), [{ ...ENTRY, index: 0 }])).toThrow("through an anchor");
  expect(box.read("plan.yaml")).toBe(text);
});
