import type { Disk } from "../../model/plan.ts";

interface Signature {
  type: string;
  /** "disk", "partition 2", "volume root". */
  where: string;
}

/** A disk that the plan lists, as the host shows it. */
export interface ListedDisk extends Disk {
  /** Absent where the path leads to no block device. */
  device?: string;
  /** Major and minor. */
  number?: string;
  /** As lsblk calls it: disk, part, mpath... */
  kind?: string;
  /** Absent where it cannot be read. */
  bytes?: number;
  isReadOnly: boolean;
  serials: string[];
  signatures: Signature[];
  partitionTypes: string[];
  /** It has a partition table that could not be listed, so signatures may hide in it. */
  hasUnreadTable: boolean;
  mounts: string[];
}

/** Any disk of the host. */
interface HostDisk {
  device: string;
  /** The same for each path to one disk. */
  id: string;
  isListed: boolean;
  serials: string[];
  partitionIds: string[];
  hasBootLabel: boolean;
}

export interface Inventory {
  listed: ListedDisk[];
  all: HostDisk[];
}

/** The values of each line with this subject and key, in what the remote scripts print. */
export function recordsOf(output: string, subject: string, key: string): string[][] {
  const lines = output.split("\n").map((line) => line.split("\t"));
  return lines.filter(([first, second]) => first === subject && second === key).map((fields) => fields.slice(2));
}

export function parseInventory(output: string, disks: Disk[]): Inventory {
  const listed = disks.map((disk, index) => parseListed(output, String(index), disk));
  const labelled = recordsOf(output, "host", "bootLabel").flat();
  const serials = recordsOf(output, "host", "serial");
  const all = recordsOf(output, "host", "disk").map(([device = "", stack = "", wwn, partitions = ""]) => ({
    device,
    id: wwn || device,
    isListed: listed.some(({ number }) => number && wordsOf(stack).includes(number)),
    serials: serials.flatMap(([owner, serial]) => (owner === device && serial ? [serial] : [])),
    partitionIds: wordsOf(partitions.toLowerCase()),
    hasBootLabel: labelled.includes(device),
  }));
  return { listed, all };
}

function parseListed(output: string, index: string, disk: Disk): ListedDisk {
  const values = (key: string): string[] => recordsOf(output, index, key).flatMap(([value]) => value?.trim() || []);
  return {
    ...disk,
    device: values("device")[0],
    number: values("number")[0],
    kind: values("kind")[0],
    bytes: Number(values("bytes")[0]) || undefined,
    isReadOnly: values("readOnly")[0] === "1",
    serials: values("serial"),
    signatures: recordsOf(output, index, "signature").map(([type = "", where = ""]) => ({ type, where })),
    partitionTypes: values("partitionType"),
    hasUnreadTable: values("unreadTable").some((type) => type === "gpt" || type === "dos"),
    mounts: values("mount"),
  };
}

function wordsOf(text: string): string[] {
  return text.split(" ").filter(Boolean);
}
