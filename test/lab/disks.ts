// Disks for wipe tests: loop devices on scratch files, and a host whose /dev holds no other disk. They need root.
import { execFileSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import {
  closeSync,
  mkdtempSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { startSshd } from "./sshd.ts";

const MIB = 1024 * 1024;
const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", LVM_SUPPRESS_FD_WARNINGS: "1" };
const run = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8", stdio: "pipe" }).trim();

const THAW = `findmnt -rno SOURCE,TARGET | while read -r from to; do
  [ ! -b "$from" ] || fsfreeze --unfreeze "$to" 2>/dev/null || true
done`;

/** The smallest size in MiB of each kind of content, and how it is made on a device. */
const CONTENTS = {
  empty: { size: 24, make() {} },
  ext4: { size: 24, make: (device, { label = "data" }) => run("mkfs.ext4", "-qF", "-L", label, device) },
  xfs: { size: 300, make: (device) => run("mkfs.xfs", "-qf", device) },
  lvm: {
    size: 48,
    make(device, { write }) {
      const only = ["--devices", device, "--config", "global{activation=0} backup{backup=0 archive=0}"];
      const group = `rerack${randomBytes(4).toString("hex")}`;
      run("vgcreate", ...only, group, device);
      for (const [name, size] of [
        ["first", "16m"],
        ["osd", "12m"],
      ])
        run("lvcreate", ...only, "-an", "-Zn", "-Wn", "-n", name, "-L", size, group);
      write(17 * MIB, CEPH_LABEL);
    },
  },
  // This kernel need not have md, nor this machine Ceph or GFS2: these are the bytes that blkid knows them by.
  ceph: { size: 24, make: (_, { write }) => write(0, CEPH_LABEL) },
  mdraid: { size: 24, make: (_, { write }) => write(4096, mdSuperblock()) },
  /** One half of a mirror that holds "lvm", as far in as mdadm puts it on a large disk. */
  mirror: {
    size: 180,
    make(device, { write }) {
      write(4096, mdSuperblock({ dataOffset: MIRROR_DATA, size: 48 * MIB }));
      withLoop(device, MIRROR_DATA, 48 * MIB, (array) =>
        CONTENTS.lvm.make(array, { write: (at, bytes) => write(MIRROR_DATA + at, bytes) }),
      );
    },
  },
  gfs2: {
    size: 40,
    make: (_, { write }) =>
      write(64 * 1024, Buffer.from("0116197000000001000000000000000000000064000000000000070a0000076c", "hex")),
  },
};
export const CEPH_LABEL = Buffer.from("bluestore block device\n");

export const MIRROR_DATA = 129 * MIB;

function mdSuperblock({ dataOffset = 0, size = 0 } = {}) {
  const block = Buffer.alloc(256);
  // By offset: the magic, the version, the level, the size, where the data is and where this block is.
  const words = { 0: 0xa92b4efc, 4: 1, 72: 1, 80: size / 512, 128: dataOffset / 512, 144: 8 };
  for (const [at, word] of Object.entries(words)) block.writeUInt32LE(word, Number(at));
  // The checksum: the sum of its words.
  block.writeUInt32LE(
    Object.values(words).reduce((sum, word) => sum + word),
    216,
  );
  return block;
}

function withLoop(file, offset, length, use) {
  const device = run("losetup", "--find", "--show", "--offset", String(offset), "--sizelimit", String(length), file);
  try {
    use(device);
  } finally {
    run("losetup", "--detach", device);
  }
}

function withFile(path, use) {
  const descriptor = openSync(path, "r+");
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * `layout` is one content for the whole disk, or a list of them for GPT partitions. A content is a key of CONTENTS,
 * or "ext4:LABEL". `dirty()` writes the layout again.
 */
export function createDisk(file, layout, sizeMib) {
  let end = Array.isArray(layout) ? MIB : 0;
  const parts = [layout].flat().map((word) => {
    const [content, label] = word.split(":");
    const part = { content, label, offset: end, length: CONTENTS[content].size * MIB };
    end += part.length;
    return part;
  });
  writeFileSync(file, "");
  truncateSync(file, sizeMib ? sizeMib * MIB : end + (Array.isArray(layout) ? MIB : 0));
  const device = run("losetup", "--find", "--show", file);
  const write = (offset, bytes) =>
    withFile(file, (descriptor) => writeSync(descriptor, bytes, 0, bytes.length, offset));
  const probe = (...args) => run("sh", "-c", 'blkid -p -o value "$@" || true', "sh", ...args, file);
  const disk = {
    device,
    /** The name for a plan. */
    path: `/dev/disk/by-id/wwn-0x${randomBytes(8).toString("hex")}`,
    serial: `SN${randomBytes(4).toString("hex")}`,
    file,
    write,
    read: (offset, length) =>
      withFile(file, (descriptor) => {
        const bytes = Buffer.alloc(length);
        return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
      }),
    dirty() {
      const table = parts.map(({ offset, length }, index) => `--new=${index + 1}:${offset / 512}:+${length / 512}`);
      if (Array.isArray(layout)) run("sgdisk", "--clear", ...table, file);
      for (const { content, label, offset, length } of parts)
        withLoop(file, offset, length, (part) =>
          CONTENTS[content].make(part, { label, write: (at, bytes) => write(offset + at, bytes) }),
        );
      run("blockdev", "--flushbufs", device);
    },
    /** What blkid finds in the scratch file: the table's type, then each content's. */
    signatures: () =>
      [
        probe("-s", "PTTYPE"),
        ...parts.map(({ offset, length }) => probe("-s", "TYPE", "-O", `${offset}`, "-S", `${length}`)),
      ].filter(Boolean),
    checksum: () => createHash("sha1").update(readFileSync(file)).digest("hex"),
  };
  return disk;
}

/** Shell lines that replace /dev. udev's database gives each disk its serial. */
function isolationScript(disks) {
  const lines = disks.map(({ device, path, serial }) => {
    const number = readFileSync(`/sys/class/block/${basename(device)}/dev`, "utf8").trim();
    return `mknod ${device} b ${number.replace(":", " ")}
      partx --update ${device} 2>/dev/null || true
      for part in /sys/class/block/${basename(device)}p*; do
        [ ! -e $part ] || mknod /dev/$(basename $part) b $(tr : ' ' <$part/dev)
      done
      ln -s ../../${basename(device)} ${path}
      echo E:ID_SERIAL_SHORT=${serial} >/run/udev/data/b${number}`;
  });
  return `
    mount -t tmpfs -o mode=755 tmpfs /dev
    for node in 'null c 1 3' 'zero c 1 5' 'random c 1 8' 'urandom c 1 9' 'tty c 5 0'; do mknod -m 666 /dev/$node; done
    ln -s /proc/self/fd /dev/fd
    mkdir -p /dev/disk/by-id /run/udev/data
    ${lines.join("\n")}
    [ "$(find /dev -type b ! -name 'loop*p*' | wc -l)" = ${disks.length} ]`;
}

/**
 * Starts a host, as `startSshd` does, that sees only these disks: { name: layout, or { layout, sizeMib } }. It gives
 * the sshd with `disks` by name, and only after it has seen that the host's /dev holds no other block device.
 * Its `boot` option is a function of the disks; a host that has one must still be on at `stop`.
 */
export async function startDiskHost(layouts, options = {}) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-disks-"));
  const disks = {};
  let sshd;
  async function stop() {
    // A wipe freezes what stays mounted, and a frozen filesystem would hold its loop device for good.
    if (options.boot) sshd?.run(THAW);
    await sshd?.stop();
    for (const { device } of Object.values(disks))
      run("sh", "-c", 'partx --delete "$1" 2>/dev/null; losetup --detach "$1"', "sh", device);
    rmSync(dir, { recursive: true, force: true });
  }
  try {
    for (const [name, wish] of Object.entries(layouts)) {
      disks[name] = createDisk(join(dir, name), wish.layout ?? wish, wish.sizeMib);
      disks[name].dirty();
    }
    const own = Object.values(disks);
    sshd = await startSshd({ ...options, boot: `${isolationScript(own)}\n${options.boot?.(disks) ?? ""}` });
    const isOwn = (node) => own.some(({ device }) => node.replace(/(?<=\d)p\d+$/, "") === device);
    const others = sshd
      .run("find /dev -type b")
      .split("\n")
      .filter((node) => node && !isOwn(node));
    if (others.length > 0) throw new Error(`the test host sees other disks: ${others}`);
    return { ...sshd, disks, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
