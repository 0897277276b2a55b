// wipe against a kernel that has md, device mapper and udev, on disks of a real size.
import { expect, test } from "vitest";
import { runFile } from "../hosts/rack.ts";
import { planFor, rackFor } from "./support.ts";

const WIPE = { steps: [{ wipe: { hosts: "all" } }], retry: { repeats: 0 } };
const blankDisks = (count) => Array(count).fill("blank");

/** The start of a script: $a, $b... are the disks. `fill` makes a filesystem, or names what `layout` finds in its place. */
function shell(rack, mode) {
  const names = rack.disks.map(({ path }, index) => `${"abcd"[index]}=$(readlink -f ${path})`).join(" ");
  return `${names}
    look() { for device; do blkid -p -o export $device | grep -E '^(PT)?TYPE=' | sed "s|^|$device |"; done; }
    fill() { look $1; [ ${mode} = again ] || mkswap -q $1 1024; }
    table() { look $1; printf '%s\\n' "label: $2" "\${@:3}" | sfdisk --quiet --wipe never --wipe-partitions never $1; udevadm settle; }
    array() {
      name=$1 level=$2 options=$3; shift 3; look "$@"
      mdadm --create /dev/$name --quiet --run --assume-clean --level=$level --raid-devices=$# $options "$@"
    }
    part() { printf "%s$1 " "\${@:2}"; }
    group() { name=$1; shift; look "$@"; vgcreate -qq -Zn $name "$@"; }
    volume() { lvcreate -qq -Zn -Wn -n $2 "\${@:3}" $1; }
  `;
}

/** Builds the layout, wipes, and builds it again in the same places. Gives what the second build found of the first. */
async function leftoversOf(rack, layout, beforeWipe = "") {
  expect(await rack.run(`${shell(rack, "first")}${layout}\nudevadm settle\n{ :\n${beforeWipe}\n} >&2`)).toBe("");
  const result = await planFor(rack, WIPE).run("--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  const standing = await rack.run("udevadm settle; lsblk --raw --noheadings --output NAME,TYPE /dev/sd?");
  expect.soft(standing.split("\n").filter((line) => !line.endsWith(" disk"))).toEqual([]);
  await rack.run("vgchange -qq -an; mdadm --quiet --stop --scan");
  return { left: await rack.run(`${shell(rack, "again")}${layout}`), log: runFile(result, "all-hosts/stdout.log") };
}

test.for([
  ["running", ""],
  ["stopped", "vgchange -an; mdadm --stop --scan"],
])("nothing comes back of what a %s mirror of whole disks held", async ([, beforeWipe], context) => {
  const rack = await rackFor(context, { disks: blankDisks(2), running: "live" });
  const layout = `array md0 1 --bitmap=none $a $b
    group old /dev/md0; volume old first -L 20g; volume old second -L 1g; fill /dev/old/first; fill /dev/old/second`;
  const { left, log } = await leftoversOf(rack, layout, beforeWipe);
  expect(left).toBe("");
  expect(log).toContain("swap in volume second");
});

test("nothing comes back from stopped arrays of any level and metadata, nor from bcache or LUKS", async (context) => {
  const rack = await rackFor(context, { disks: blankDisks(4), running: "live" });
  const layout = `
    for disk in $a $b $c; do table $disk gpt ,2G ,2G ,2G ,2G ,2G ,2G ,2G; done
    table $d gpt ,3G ,2G ,2G ,2G ,2G ,2G ,2G
    array md1 0 --chunk=64 $(part 1 $a $b $d); table /dev/md1 gpt ,1001M ,5500M ,100M; for n in 1 2 3; do fill /dev/md1p$n; done
    array md2 5 '--metadata=1.1 --chunk=16' $(part 2 $a $b $c); group five /dev/md2
    volume five one -L 1004m; volume five two -L 100m; fill /dev/five/two
    array md3 6 '--metadata=0.90' $(part 3 $a $b $c $d); table /dev/md3 dos ,701M ,,E ,303M ,50M; fill /dev/md3p6
    array md4 10 '--metadata=1.0 --layout=f2' $(part 4 $a $b $c); table /dev/md4 gpt ,777M ,100M; fill /dev/md4p2
    array md5 1 '' $(part 5 $a $b); array md6 1 '' $(part 5 $c $d); array md7 0 '' /dev/md5 /dev/md6; group nested /dev/md7
    volume nested one -L 500m; volume nested two -L 100m; table /dev/nested/two gpt ,30M ,30M
    kpartx -as /dev/nested/two; fill /dev/mapper/nested-two2
    group striped $(part 6 $a $b); volume striped one -i2 -L 400m; table /dev/striped/one gpt ,101M ,30M
    kpartx -as /dev/striped/one; fill /dev/mapper/striped-one2
    look \${a}7; modprobe bcache; make-bcache -B \${a}7 --data-offset 65536 >/dev/null; udevadm settle
    group cached /dev/bcache0; volume cached one -L 100m; volume cached two -L 100m; fill /dev/cached/two
    look \${b}7; printf key | cryptsetup -q luksFormat --pbkdf pbkdf2 --pbkdf-force-iterations 1000 \${b}7 -
    printf key | cryptsetup open --key-file - \${b}7 secret; fill /dev/mapper/secret`;
  const stop =
    "kpartx -d /dev/nested/two; vgchange -an five nested; udevadm settle; mdadm --stop /dev/md7 /dev/md[1-6]";
  const { left, log } = await leftoversOf(rack, layout, stop);
  expect(left).toBe("");
  // They were found, and did not merely lie near something else.
  for (const place of [
    "3 of array node:1",
    "6 of array md3",
    "2 of array node:4",
    "2 of volume one",
    "2 of volume two",
  ])
    expect(log).toContain(`swap in partition ${place}`);
});

test("a disk with two paths is wiped through its multipath device, with the array on it", async (context) => {
  const rack = await rackFor(context, { disks: ["blank", 0], running: "live" });
  const map = "/dev/disk/by-id/dm-uuid-mpath-35000c500000000a0";
  const array = `mdadm --create /dev/md0 --run --level=1 --raid-devices=2 --bitmap=none ${map} missing`;
  await rack.run(`modprobe -a dm_multipath dm_service_time; multipath -a /dev/sda; multipath /dev/sda; udevadm settle`);
  for (const path of [map, "/dev/disk/by-path/pci-0000:00:03.0-scsi-0:0:0:0"]) {
    expect(await rack.run(`${array} >&2; blkid -p /dev/md0 || mkswap -q /dev/md0 1024`)).toBe("");
    const result = await planFor(rack, { ...WIPE, hosts: [{ ...rack.host, disks: [path] }] }).run("--no-checks");
    expect(result.exitCode, result.stderr).toBe(0);
    expect(await rack.run("udevadm settle; lsblk -rno TYPE /dev/sda")).toBe("disk\nmpath");
  }
});

test("a busy disk is named with its mount and the unit that holds it, and nothing is written", async (context) => {
  const rack = await rackFor(context, { disks: ["blank"], running: "live" });
  await rack.run(`vgcreate old /dev/sda; lvcreate -n data -L 100m old; mkfs.ext4 -q /dev/old/data; mount /dev/old/data /srv
    systemd-run --unit=holder -p WorkingDirectory=/srv sleep 1000`);
  const { diagnosis } = await planFor(rack, WIPE).run("--no-checks");
  expect(diagnosis.summary).toMatch(/\/dev\/sda is in use.*\/srv.*sleep \(pid \d+, holder\.service\)/);
  expect(await rack.run("udevadm settle --timeout=30; blkid -p -o value -s TYPE /dev/sda")).toBe("LVM2_member");
});

test("a system on LVM and an array wipes itself, writes nothing back, and loses its UEFI entry", async (context) => {
  const rack = await rackFor(context, { disks: ["used", "blank"], root: "lvm", firmware: "uefi", running: "disk" });
  await rack.run(`efibootmgr --quiet --create --disk ${rack.disks[0].path} --label Old --loader '\\EFI\\BOOT\\BOOTX64.EFI'
    mdadm --create /dev/md0 --run --assume-clean --level=1 --raid-devices=2 --bitmap=internal ${rack.disks[1].path} missing
    mkfs.ext4 -q /dev/md0 100M; mount /dev/md0 /boot; systemd-run sh -c 'while sleep 1; do date >>/boot/log; sync; done'`);
  const steps = [{ wipe: { hosts: "all", uefi: true } }, { command: ["sleep", "20"] }];
  const result = await planFor(rack, { ...WIPE, steps }).run("--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  expect(runFile(result, "all-hosts/stdout.log")).toMatch(/removed the UEFI entry Boot\w+ \(Old\)/);
  expect(rack.disks.flatMap((disk) => [0, 1, 65, 66, 129].flatMap(disk.signatureAtMib))).toEqual([]);
});

test("a live system that has lost its ISO is booted from liveIso again", async (context) => {
  const rack = await rackFor(context, { disks: ["data"], running: "live" });
  // With all that it needs still in memory, it would wipe its disks as it stands.
  await rack.run("sync; echo 3 >/proc/sys/vm/drop_caches");
  await rack.setRedfish({ media: null });
  const result = await planFor(rack, { ...WIPE, steps: [{ wipe: { hosts: "all", liveIso: rack.images.iso } }] }).run();
  expect(result.exitCode, result.stderr).toBe(0);
  expect(runFile(result, "all-hosts/stdout.log")).toMatch(/needs the live ISO/);
  expect(rack.disks[0].signatureAtMib(0)).toEqual([]);
});
