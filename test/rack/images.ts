// The guest's live ISO and disk images. They are built once for each version of the scripts in images/.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "rerack/rack");
/** All but the console make an emulated boot cheaper. */
export const KERNEL_ARGUMENTS =
  "console=ttyS0,115200 quiet norandmaps mitigations=off nokaslr cryptomgr.notests no_timer_check tsc=reliable edd=off " +
  "net.ifnames=0 fsck.mode=skip raid0.default_layout=2";

// Under the lock, so that racks which start together build once. A folder gets its name only when it is whole.
const BUILD_ONCE = `folder=$1 script=$2; shift 2
  [ ! -e "$folder" ] || exit 0
  rm -rf --one-file-system "$folder.part" && mkdir "$folder.part" &&
  unshare --mount bash "$script" "$folder.part" "$@" >"$folder.log" 2>&1 && mv "$folder.part" "$folder" ||
  { tail -n 20 "$folder.log" >&2; exit 1; }`;

const script = (name) => join(import.meta.dirname, "images", name);

async function built(what, [main, ...others], args, say) {
  const inputs = [...[main, ...others].map((name) => readFileSync(script(name), "utf8")), ...args];
  const folder = join(CACHE, createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 12));
  if (existsSync(folder)) return folder;
  say(`building ${what} in ${folder}`);
  mkdirSync(CACHE, { recursive: true });
  await execa("flock", [
    "--close",
    `${folder}.lock`,
    "sh",
    "-c",
    BUILD_ONCE,
    "sh",
    folder,
    script(main),
    ...args,
  ]).catch((error) => {
    throw new Error(`${what} could not be built. The end of ${folder}.log:\n${error.stderr}`);
  });
  return folder;
}

/** `disks` has a raw image for each kind of root, with a copy beside it whose name ends in .lz4. */
export async function rackImages(say = console.error) {
  const debian = await built("a Debian system", ["debian.sh"], [], say);
  const args = [join(debian, "root"), KERNEL_ARGUMENTS];
  const folder = await built("the live ISO and the disk images", ["media.sh", "guest.sh"], args, say);
  const file = (name) => join(folder, name);
  return {
    key: file("key"),
    iso: file("live.iso"),
    /** The same system, which lets nobody log in. */
    keylessIso: file("keyless.iso"),
    kernel: file("vmlinuz"),
    initrd: file("initrd"),
    disks: { partition: file("partition.img"), lvm: file("lvm.img") },
  };
}
