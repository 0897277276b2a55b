// Finds what is nested on a host's listed disks, from their bytes alone: partitions, arrays, volumes and bcache devices.
import { HardwareError } from "../../failure.ts";
import { logicalVolumesOn, type PhysicalVolume, physicalVolumeIn } from "./lvm.ts";
import { assemble, isWhole, type Member, membersIn } from "./mdraid.ts";
import { partitionsIn } from "./partitions.ts";
import { type Read, type Region, readU64, SECTOR, type Space, type Stretch, slice } from "./space.ts";

const MIB = 1024 * 1024;
const HEAD_BYTES = 8192;
/** Partition tables, the labels of filesystems, LVM, mdraid and ZFS, and the keys of LUKS all lie this close to an end. */
const EDGE = 8 * MIB;
/** Ceph keeps copies of its label this far into a device. */
const CEPH_COPIES = [1, 10, 100, 1000].map((gib) => gib * 1024 * MIB);
const BCACHE_MAGIC = "c68573f64e1a45ca8265f57f48ba6d81";
const MOST_REGIONS = 10_000;

export interface Contents {
  regions: Region[];
  /** Those of the regions, and each member's share of an array even if that cannot be put together. Outer ones first. */
  spaces: Space[];
  /** What could not be searched, and why. */
  gaps: string[];
}

/** `known` has the disks and their partitions. */
export async function findContents(
  known: Region[],
  readStretch: (stretch: Stretch) => Promise<Buffer>,
): Promise<Contents> {
  const contents: Contents = { regions: [], spaces: [], gaps: [] };
  const seen = new Set<string>();
  const members: Member[] = [];
  const physical: PhysicalVolume[] = [];

  function readerFor(name: string): Read {
    return async (space, offset, length) => {
      const stretches = space.locate(offset, length);
      if (stretches.every((one) => one !== undefined))
        return Buffer.concat(await Promise.all(stretches.map(readStretch)));
      contents.gaps.push(`${name} lies partly on a disk that is not listed`);
      return Buffer.alloc(0);
    };
  }

  function isNew({ space }: Region): boolean {
    const key = JSON.stringify([space.size, space.cover(0, 1), space.cover(space.size - 1, 1)]);
    if (space.size === 0 || seen.has(key)) return false;
    if (seen.add(key).size <= MOST_REGIONS) return true;
    const message = `its disks hold more than ${MOST_REGIONS} partitions, arrays and volumes`;
    throw new HardwareError("wipe-refused", message, "Remove the volumes by hand first.");
  }

  async function lookInto(region: Region): Promise<Region[]> {
    const { name, space } = region;
    const read = readerFor(name);
    const reading = read(space, 0, HEAD_BYTES);
    const [head, arrays] = await Promise.all([reading, membersIn(space, reading, read)]);
    const [partitions, volume] = await Promise.all([
      partitionsIn(space, head, read),
      physicalVolumeIn(space, head, read),
    ]);
    members.push(...arrays.filter((member) => !isWhole(member)));
    if (volume) physical.push(volume);
    if (volume?.isDamaged) contents.gaps.push(`the LVM metadata in ${name} is damaged`);
    return [
      ...partitions.map(({ number, space }) => ({ name: `partition ${number} of ${name}`, space })),
      ...arrays.filter(isWhole).map((member) => ({ name: `array ${member.name}`, space: member.data })),
      ...cachedDeviceIn(region, head),
    ];
  }

  function assembleArrays(): Region[] {
    const found = members.splice(0);
    contents.spaces.push(...found.map(({ data }) => data));
    return [...new Map(found.map(({ id, name }) => [id, `array ${name}`]))].flatMap(([id, name]) => {
      const space = assemble(found.filter((member) => member.id === id));
      if (!space) contents.gaps.push(`${name} is being reshaped, or has a layout that rerack does not know`);
      return space ? { name, space } : [];
    });
  }

  // An array or a group is put together only once all that may be a member has been looked into.
  let next = known.filter(isNew);
  while (next.length > 0) {
    contents.regions.push(...next);
    contents.spaces.push(...next.map(({ space }) => space));
    next = (await Promise.all(next.map(lookInto))).flat().filter(isNew);
    if (next.length === 0) next = assembleArrays().filter(isNew);
    if (next.length === 0) next = logicalVolumesOn(physical.splice(0)).filter(isNew);
  }
  return { ...contents, gaps: [...new Set(contents.gaps)] };
}

function cachedDeviceIn({ name, space }: Region, head: Buffer): Region[] {
  const block = head.subarray(4096);
  if (block.length < SECTOR || block.toString("hex", 24, 40) !== BCACHE_MAGIC) return [];
  // The other versions are caches, whose contents go with their superblock.
  const version = readU64(block, 16);
  if (![1, 4, 6].includes(version)) return [];
  const start = (version === 1 ? 16 : readU64(block, 184)) * SECTOR;
  return [{ name: `bcache on ${name}`, space: slice(space, start, space.size) }];
}

/** Inner ones first, so that a wipe which is cut short can find the rest the next time. */
export function stretchesToZero({ spaces }: Contents): Stretch[] {
  const stretches = spaces
    .toReversed()
    .flatMap((space) => [
      ...CEPH_COPIES.flatMap((offset) => space.cover(offset, MIB)),
      ...space.cover(Math.max(0, space.size - EDGE), EDGE),
      ...space.cover(0, EDGE),
    ]);
  return [...new Map(stretches.map((stretch) => [JSON.stringify(stretch), stretch])).values()];
}
