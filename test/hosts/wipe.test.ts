import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CEPH_LABEL, MIRROR_DATA, startDiskHost } from "../lab/disks.ts";
import { needsRoot } from "../support/sandbox.ts";
import { kept, planned, redfish, resultsOf, run, runFile, silentHost } from "./rack.ts";

const WIPE = { wipe: { hosts: "all" } };
const MIB = 1024 ** 2;
const GIB = 1024 ** 3;

function diskHost(context, layouts, options) {
  needsRoot(context, "loop devices and mount namespaces");
  return kept(startDiskHost(layouts, { user: { name: "core" }, ...options }));
}

const listing = (machine, ...disks) => machine.host("node", { disks: disks.map((disk) => disk.path ?? disk) });

test("wipe clears the listed disks inside and out, and leaves the one beside them as it was", async (context) => {
  const layouts = {
    install: ["ext4:boot", "xfs", "lvm", "ceph", "mdraid"],
    volumes: "lvm",
    osd: { layout: "ceph", sizeMib: 11 * 1024 },
    spare: ["ext4"],
  };
  const machine = await diskHost(context, layouts);
  const { install, volumes, osd, spare } = machine.disks;
  for (const offset of [GIB, 10 * GIB]) osd.write(offset, CEPH_LABEL);
  const before = { spare: spare.checksum(), volumes: volumes.checksum() };
  const host = machine.host("node", {
    disks: [install.path, osd.path, { path: volumes.device, serial: volumes.serial }],
  });
  const box = planned([host], [WIPE]);

  const { stdout } = await box.rerack(["run", "--dry-run"]);
  expect(stdout).toContain(
    `node: wipe ${install.path} (${install.device}, 442 MB): gpt, ext4 in partition 1, ` +
      "xfs in partition 2, LVM2_member in partition 3, ceph_bluestore in partition 4, linux_raid_member in partition 5, ceph_bluestore in volume osd",
  );
  expect(stdout).toContain("LVM2_member, ceph_bluestore in volume osd");
  expect(install.signatures()).toEqual(["gpt", "ext4", "xfs", "LVM2_member", "ceph_bluestore", "linux_raid_member"]);
  expect(volumes.checksum()).toBe(before.volumes);

  const result = await run(box);
  expect(result.exitCode, result.stderr).toBe(0);
  expect([install, volumes, osd].flatMap((disk) => disk.signatures())).toEqual([]);
  const labels = [osd.read(GIB, 32), osd.read(10 * GIB, 32), volumes.read(17 * 1024 ** 2, 32)];
  expect(Buffer.concat(labels)).toEqual(Buffer.alloc(96));
  expect(spare.checksum()).toBe(before.spare);
});

test("volumes are cleared where they lie, in an array that is not running, on a host whose LVM is too old", async (context) => {
  const pvs = "#!/bin/sh\necho \"pvs: unrecognized option '--devices'\" >&2; exit 3\n";
  const machine = await diskHost(context, { plain: "lvm", member: "mirror" }, { programs: { pvs } });
  const { plain, member } = machine.disks;
  const marks = () => [
    plain.read(17 * MIB, 9),
    member.read(MIRROR_DATA + 512, 8),
    member.read(MIRROR_DATA + 17 * MIB, 9),
  ];
  expect(marks().map(String)).toEqual(["bluestore", "LABELONE", "bluestore"]);
  const result = await run(planned([listing(machine, plain, member)], [WIPE]), "--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  expect(Buffer.concat(marks())).toEqual(Buffer.alloc(26));
});

test("damaged LVM metadata is wiped with a warning that its volumes were not found", async (context) => {
  const machine = await diskHost(context, { disk: "lvm" });
  machine.disks.disk.write(4096, Buffer.alloc(512, "x"));
  const result = await run(planned([listing(machine, machine.disks.disk)], [WIPE]), "--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  expect(result.stderr).toContain("the LVM metadata in disk is damaged");
});

test.for([
  ["blkid", '[ "$1" != --version ] || exit 0; exit 4', "blkid exited with 4"],
  ["findmnt", "exit 1", "findmnt exited with 1"],
  ["partx", "kill -BUS $$", "partx cannot be started"],
  ["dd", 'case "$*" in *skip=*) exit 1;; esac; exec /bin/dd "$@"', "cannot be read at byte"],
])("a %s that fails never passes for a clean disk", async ([program, script, reason], context) => {
  const machine = await diskHost(context, { disk: "ext4" }, { programs: { [program]: `#!/bin/sh\n${script}\n` } });
  const box = planned([listing(machine, machine.disks.disk)], [WIPE]);
  expect(resultsOf(await box.json(["check"]), "wipe-disks").node.status).toBe("fail");
  expect((await run(box, "--no-checks")).diagnosis?.summary).toContain(reason);
  expect(machine.disks.disk.signatures()).toEqual(["ext4"]);
});

test("a host that answers SSH but cannot start its programs is booted from the live ISO", async (context) => {
  const head = '#!/bin/sh\n/usr/bin/head "$@" >/dev/null; echo "sh: 1: head: Input/output error" >&2; exit 126\n';
  const machine = await diskHost(context, { disk: "ext4" }, { programs: { head } });
  const { bmc, state } = await redfish({
    power: "on",
    async onPower(power) {
      if (power === "off") return machine.kill();
      rmSync(join(machine.dir, "bin/head"));
      await machine.restart({ newOs: true });
    },
  });
  const host = { ...listing(machine, machine.disks.disk), bmc };
  const { diagnosis } = await run(planned([host], [WIPE]), "--no-checks");
  expect(diagnosis).toMatchObject({
    id: "wipe-needs-live-iso",
    summary: expect.stringContaining("Input/output error"),
  });

  const result = await run(planned([host], [{ wipe: { hosts: "all", liveIso: "live.iso" } }]));
  expect(result.exitCode, result.stderr).toBe(0);
  expect(state.boots.map(({ target }) => target)).toEqual(["cd"]);
  expect(machine.disks.disk.signatures()).toEqual([]);
});

test.for([
  ["writes to it", ({ busy }) => `(sleep 1000 3<>${busy.device} &)`, /it is open in sleep \(pid \d+/],
  [
    "has it mounted out of sight",
    ({ busy }) => `mkdir /run/busy; unshare --mount sh -c 'mount ${busy.device} /run/busy; (sleep 1000 &)'`,
    /it is mounted in the namespace of sleep \(pid \d+/,
  ],
])("a process that %s keeps a disk from being wiped, and is named", async ([, boot, reason], context) => {
  const machine = await diskHost(context, { busy: "ext4" }, { boot });
  const result = await run(planned([listing(machine, machine.disks.busy)], [WIPE]), "--no-checks");
  expect(result.diagnosis?.summary).toMatch(reason);
  expect(machine.disks.busy.signatures()).toEqual(["ext4"]);
});

test("a mounted data disk is released, and the running system's disk goes last", async (context) => {
  const boot = ({ system, data }) =>
    `mkdir -p /run/data; mount ${data.device}p1 /run/data; mount ${system.device}p1 /boot`;
  const machine = await diskHost(context, { system: ["xfs"], data: ["ext4"] }, { boot });
  const { system, data } = machine.disks;
  const result = await run(planned([listing(machine, system, data)], [WIPE]), "--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  const wiped = runFile(result, "all-hosts/stdout.log").match(/(?<=wiped and verified ).*/g);
  expect(wiped).toEqual([data.path, system.path]);
  expect(machine.run("findmnt -rno TARGET")).not.toContain("/run/data");
  expect([...system.signatures(), ...data.signatures()]).toEqual([]);
});

test("a disk that stays in use fails before the host's other disks are written", async (context) => {
  const boot = ({ busy }) => `mkdir /run/busy; mount ${busy.device} /run/busy; (cd /run/busy; sleep 1000 &)`;
  const machine = await diskHost(context, { idle: "ext4", busy: "ext4" }, { boot });
  const { idle, busy } = machine.disks;
  const result = await run(planned([listing(machine, idle, busy)], [WIPE]), "--no-checks");
  expect(result.diagnosis.summary).toMatch(
    new RegExp(`${busy.device} is in use: it is mounted at /run/busy, which is held by sleep \\(pid \\d+`),
  );
  expect([...idle.signatures(), ...busy.signatures()]).toEqual(["ext4", "ext4"]);
});

test("a disk that drops writes fails the verification", async (context) => {
  const programs = {
    dd: '#!/bin/sh\ncase "$*" in if=/dev/zero*direct) exit 1;; if=/dev/zero*) exit 0;; esac\nexec /bin/dd "$@"\n',
  };
  const machine = await diskHost(context, { disk: ["ext4"] }, { programs });
  const result = await run(planned([listing(machine, machine.disks.disk)], [WIPE]), "--no-checks");
  expect(result.diagnosis).toMatchObject({ category: "disk", summary: expect.stringMatching(/still holds data/) });
});

test("a serial that an unlisted disk shows too confirms nothing", async (context) => {
  const lsblk = '#!/bin/sh\ncase "$*" in "-dno SERIAL"*) echo PDNL;; *) exec /bin/lsblk "$@";; esac\n';
  const machine = await diskHost(context, { meant: "ext4", other: "ext4" }, { programs: { lsblk } });
  const { meant, other } = machine.disks;
  const host = machine.host("raid", { disks: [{ path: meant.device, serial: "PDNL" }] });
  const { diagnosis } = await run(planned([host], [WIPE]), "--no-checks");
  expect(diagnosis.summary).toContain(`does not tell ${meant.device} from ${other.device}`);
  expect(meant.signatures()).toEqual(["ext4"]);
});

test("one refused disk or host keeps every disk of every host as it is", async (context) => {
  const machine = await diskHost(context, { good: ["ext4"], other: "ext4", shared: ["gfs2"] });
  const { good, other, shared } = machine.disks;
  const before = [good, other, shared].map((disk) => disk.checksum());
  const cases = {
    movable: [other.device, "may name another disk after a boot"],
    serial: [{ path: other.device, serial: "WRONG" }, `shows the serial ${other.serial}`],
    missing: ["/dev/disk/by-id/it's $(absent)", "is not a disk of this host"],
    shared: [shared.path, "holds gfs2"],
  };
  const hosts = [
    machine.host("good", { disks: [good.path] }),
    ...Object.entries(cases).map(([name, [disk]]) => machine.host(name, { disks: [good.path, disk] })),
    await silentHost("silent", undefined, { disks: [good.path] }),
  ];
  const box = planned(hosts, [WIPE]);

  const refused = await run(box);
  expect(refused.exitCode).toBe(78);
  const failed = refused.json.checks.filter(({ status, id }) => status === "fail" && id.startsWith("wipe"));
  expect(failed.map(({ host }) => host).sort()).toEqual(["missing", "movable", "serial", "shared", "silent"]);

  const forced = await run(box, "--no-checks");
  expect(forced.diagnosis).toMatchObject({ action: "stop", summary: expect.stringContaining("No disk was written") });
  const log = runFile(forced, "all-hosts/stdout.log").split("\n");
  for (const [name, [, reason]] of Object.entries({ ...cases, silent: [0, "off, blank or silent"] }))
    expect(log.find((line) => line.startsWith(`${name}: failed`))).toContain(reason);
  expect([good, other, shared].map((disk) => disk.checksum())).toEqual(before);
});

test("a host that is off is booted from the live ISO, and its leftovers are judged after the cleanup", async (context) => {
  const machine = await diskHost(context, { disk: ["ext4:boot"], forgotten: ["ext4:boot"] });
  const onPower = (power, { target }) =>
    target === "cd" ? machine.restart({ newOs: true }) : power === "off" && machine.kill();
  const { bmc, state } = await redfish({ power: "on", onPower });
  const host = { ...listing(machine, machine.disks.disk), bmc };

  const before = await planned([host], [{ command: ["true"] }]).json(["check"]);
  expect(resultsOf(before, "disk-signatures").node.message).toContain("still holds gpt, ext4 in partition 1");
  expect(resultsOf(before, "disk-boot-label").node.message).toContain("each hold a filesystem labelled");

  const off = { power: { hosts: "all", state: "off" } };
  const cleanup = [off, { wipe: { hosts: "all", liveIso: "live.iso" } }, off];
  const result = await run(planned([host], [{ command: ["true"] }], { cleanup }));
  expect(result.exitCode, result.stderr).toBe(0);
  expect(state.boots.map(({ target }) => target)).toEqual(["cd"]);
  expect(machine.disks.disk.signatures()).toEqual([]);
  expect(resultsOf(result, "disk-signatures").node.status).toBe("pass");
  expect(resultsOf(result, "disk-boot-label").node.message).toContain(
    `${machine.disks.forgotten.device} is not listed`,
  );
});

test("an address that answers with a new key while the BMC shows off is another machine's", async (context) => {
  const machine = await diskHost(context, { disk: "ext4" });
  const { bmc } = await redfish({ power: "on" });
  const box = planned(
    [{ ...listing(machine, machine.disks.disk), bmc }],
    [{ wipe: { hosts: "all", liveIso: "live.iso" } }],
  );
  box.write("look.yaml", { version: 1, hosts: [machine.host("node")], steps: [{ "wait-for-ssh": { hosts: "all" } }] });
  expect((await run(box, "look.yaml", "--no-checks")).exitCode).toBe(0);
  await machine.restart({ newOs: true });
  expect((await run(box, "--no-checks")).diagnosis.summary).toContain("belong to different machines");
  expect(machine.disks.disk.signatures()).toEqual(["ext4"]);
});

test("uefi removes the entries of wiped and vanished partitions only", async (context) => {
  // A stand-in: a real efibootmgr would change this machine's firmware.
  const efibootmgr = '#!/bin/sh\nif [ "$1" = -v ]; then cat /run/entries; else sed -i "/^Boot$3/d" /run/entries; fi\n';
  const boot = ({ wiped, kept }) => `
    entry() { printf 'Boot%s* %s\\tHD(1,GPT,%s,0x800,0x800)/File(shimx64.efi)\\n' "$@"; }
    {
      entry 0001 RHCOS $(partx -rgo UUID ${wiped.device})
      entry 0002 Rescue $(partx -rgo UUID ${kept.device})
      entry 000A Older 11111111-2222-3333-4444-555555555555
      printf 'Boot0003* PXE\\tPciRoot(0x0)/MAC(525400123456,0)\\n'
    } >/run/entries`;
  const machine = await diskHost(context, { wiped: ["ext4"], kept: ["ext4"] }, { programs: { efibootmgr }, boot });
  const result = await run(
    planned([listing(machine, machine.disks.wiped)], [{ wipe: { hosts: "all", uefi: true } }]),
    "--no-checks",
  );
  expect(result.exitCode, result.stderr).toBe(0);
  expect(machine.run("cut -f1 /run/entries")).toBe("Boot0002* Rescue\nBoot0003* PXE\n");
});
