// The guest's disks: sparse files of a real size, prepared without a mount or a loop device.
import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { KERNEL_ARGUMENTS } from "./images.ts";

const MIB = 1024 * 1024;
const DISK_BYTES = 480_103_981_056;
/** Where images/media.sh puts things. */
const OFFSETS = { boot: MIB, partition: 65 * MIB, lvm: 66 * MIB };

const run = (program, args, input) => execFileSync(program, args, { input, stdio: "pipe" });

const KINDS = {
  blank() {},
  data: (file) => run("mkfs.ext4", ["-qF", "-L", "old-data", "-E", "nodiscard", file, "64M"]),
  used: install,
  panics(file, system) {
    install(file, system);
    const options = `root=/dev/nope rdinit=/nope ${KERNEL_ARGUMENTS}`;
    const write = (name, text) => run("mcopy", ["-o", "-i", `${file}@@${OFFSETS.boot}`, "-", `::${name}`], text);
    write("syslinux.cfg", `default linux\nlabel linux\nkernel /vmlinuz\nappend ${options}\n`);
    write("loader/entries/linux.conf", `linux /vmlinuz\noptions ${options}\n`);
  },
  emergency(file, system) {
    const fstab = "LABEL=gone /srv ext4 x-systemd.device-timeout=2 0 0\n";
    install(file, { ...system, files: { ...system.files, "/etc/fstab": fstab } });
  },
};

function install(file, { images, root, files }) {
  run("dd", [`if=${images.disks[root]}`, `of=${file}`, "bs=1M", "conv=notrunc,sparse"]);
  run("sfdisk", ["--quiet", "--relocate", "gpt-bak-std", file]);
  for (const [path, text] of Object.entries(files)) {
    const source = `${file}.put`;
    writeFileSync(source, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    const folders = dirname(path).split("/").slice(1);
    const commands = [
      ...folders.map((_, depth) => `mkdir /${folders.slice(0, depth + 1).join("/")}`),
      `rm ${path}`,
      `write ${source} ${path}`,
    ];
    run("debugfs", ["-w", "-f", "-", `${file}?offset=${OFFSETS[root]}`], commands.join("\n"));
    rmSync(source);
  }
}

/** `kind` is a key of KINDS. The guest knows the disk by `path`. */
export function createDisk(folder, index, kind, system) {
  const file = `${folder}/disk-${index}.raw`;
  const wwn = `0x5000c500000000a${index.toString(16)}`;
  writeFileSync(file, "");
  truncateSync(file, DISK_BYTES);
  KINDS[kind](file, system);
  return {
    file,
    wwn,
    serial: `RACK${index}`,
    path: `/dev/disk/by-id/wwn-${wwn}`,
    /** What this machine's blkid finds there. */
    signatureAtMib(mib) {
      const args = ["-p", "-o", "value", "-s", "TYPE", "-s", "PTTYPE", "-O", String(mib * MIB), file];
      return spawnSync("blkid", args, { encoding: "utf8" }).stdout.split("\n").filter(Boolean);
    },
  };
}
