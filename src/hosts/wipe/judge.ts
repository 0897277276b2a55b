import { formatSize } from "../../formats/units.ts";
import type { Host } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";
import type { Inventory, ListedDisk } from "./inventory.ts";

// Multipath hands out names such as mpatha in the order in which it finds the disks.
export const STABLE_NAME = /^\/dev\/disk\/by-(id|path)\/(?!dm-name-mpath)[^/]+$/;
export const WHOLE_DISKS = ["disk", "mpath", "loop"];
const SHARED_FILESYSTEM = /^(gfs2?|ocfs2|gpfs|vmfs.*)$/i;
const SHARED_PARTITIONS: Record<string, string> = {
  "37affc90-ef7d-4e96-91c3-2d7ae055b174": "GPFS",
  "aa31e02a-400f-11db-9590-000c2911d1b8": "VMFS",
  "0xfb": "VMFS",
};
const SYSTEM_MOUNT = /^\/(|sysroot|boot|boot\/efi|usr|etc|var|run\/media\/iso|run\/initramfs\/.*)$/;
const NAME_FIX = "Name the disk by its link in /dev/disk/by-id or /dev/disk/by-path, or as { path, serial }.";

/** Throws for what the plan alone shows. */
export function judgeListing({ disks }: Host): void {
  if (disks.length === 0) throw refused("no disks are listed", "List the host's `disks`, or leave it out of the step.");
  for (const { path, serial } of disks) {
    if (!path.startsWith("/dev/") || path.split("/").includes(".."))
      throw refused(`${path} is no device's path`, NAME_FIX);
    if (!STABLE_NAME.test(path) && !serial) throw refused(`${path} may name another disk after a boot`, NAME_FIX);
  }
}

/** Throws unless every listed disk may be wiped. */
export function judgeInventory({ listed, all }: Inventory): void {
  for (const disk of listed) {
    judgeDisk(disk);
    judgeSharedSerial(disk, all);
  }
}

/** Some RAID controllers show their own serial for each of their volumes. Two paths to one disk share a WWN too. */
function judgeSharedSerial({ path, serial, serials }: ListedDisk, all: Inventory["all"]): void {
  if (STABLE_NAME.test(path) || serial === undefined) return;
  const twin = all.find((other) => !other.isListed && !serials.includes(other.id) && hasSerial(other.serials, serial));
  if (!twin) return;
  const fix = "Name the disk by its wwn- link in /dev/disk/by-id, or give its WWN as the serial.";
  throw refused(`the serial ${serial} does not tell ${path} from ${twin.device}, which is not listed`, fix);
}

function judgeDisk(disk: ListedDisk): void {
  const { path, kind = "device of unknown kind" } = disk;
  const look = "Compare the host's `disks` with `ls -l /dev/disk/by-id` and `lsblk -o +SERIAL,WWN` on it.";
  if (!disk.device) throw refused(`${path} is not a disk of this host`, look);
  if (!WHOLE_DISKS.includes(kind))
    throw refused(`${path} is a ${kind === "part" ? "partition" : kind}, not a whole disk`, look);
  if (disk.serial !== undefined && !hasSerial(disk.serials, disk.serial)) {
    const shown = disk.serials[0] ? `the serial ${disk.serials[0]}` : "no serial";
    throw refused(`${path} shows ${shown}, where the plan says ${disk.serial}`, look);
  }
  if (!disk.bytes) throw refused(`${path} cannot be read`, "Look for its errors in the host's dmesg.");
  if (disk.hasUnreadTable)
    throw refused(`the partitions of ${path} cannot be listed`, "See why `partx --raw` fails on it.");
  if (disk.isReadOnly) throw refused(`${path} is read-only`, "Make it writable, or take it off the list.");
  const shared =
    disk.signatures.find(({ type }) => SHARED_FILESYSTEM.test(type))?.type ??
    disk.partitionTypes.map((type) => SHARED_PARTITIONS[type.toLowerCase()]).find(Boolean);
  if (shared)
    throw refused(
      `${path} holds ${shared}, which other hosts may be using`,
      "If none is, clear it by hand with wipefs.",
    );
}

function hasSerial(serials: string[], serial: string): boolean {
  return serials.some((shown) => shown.toLowerCase() === serial.trim().toLowerCase());
}

export function holdsSystem({ mounts }: ListedDisk): boolean {
  return mounts.some((target) => SYSTEM_MOUNT.test(target));
}

/** Each disk once, the running system's last. */
export function inWipeOrder({ listed }: Inventory): ListedDisk[] {
  const disks = listed.filter((disk, index) => listed.findIndex(({ number }) => number === disk.number) === index);
  return [...disks.filter((disk) => !holdsSystem(disk)), ...disks.filter(holdsSystem)];
}

export function describeSignatures({ signatures }: ListedDisk): string {
  const whole = signatures.filter(({ where }) => where === "disk").map(({ type }) => type);
  const inner = signatures.filter(({ where }) => where !== "disk").map(({ type, where }) => `${type} in ${where}`);
  return [...whole, ...inner].join(", ") || "no signatures";
}

export function describeDisk(disk: ListedDisk): string {
  if (!disk.device) return `${disk.path} (not found)`;
  const facts = [disk.device, formatSize(disk.bytes ?? 0), ...(holdsSystem(disk) ? ["the running system"] : [])];
  return `${disk.path} (${facts.join(", ")}): ${describeSignatures(disk)}`;
}

/** The boot entries, from `efibootmgr -v`, that start a GPT partition which will not exist after the wipe. */
export function staleBootEntries(listing: string, { all }: Inventory): { number: string; label: string }[] {
  const kept = new Set(all.filter(({ isListed }) => !isListed).flatMap(({ partitionIds }) => partitionIds));
  return listing.split("\n").flatMap((line) => {
    const [, number, label = ""] = /^Boot([0-9A-F]{4})\*?\s+([^\t]*)/i.exec(line) ?? [];
    const partition = /\bHD\(\d+,GPT,([0-9a-f-]{36})/i.exec(line)?.[1]?.toLowerCase();
    return number && partition && !kept.has(partition) ? [{ number, label: label.trim() }] : [];
  });
}

function refused(message: string, fix: string): HardwareError {
  return new HardwareError("wipe-refused", message, fix);
}
