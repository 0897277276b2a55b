// Partition tables inside arrays and volumes. Those of the disks themselves come from partx and the kernel.
import { hasText, type Read, readU64, SECTOR, type Space, slice } from "./space.ts";

const EXTENDED_TYPES = [0x05, 0x0f, 0x85];
const GPT_GUARD = 0xee;
const MOST_PARTITIONS = 256;
const GPT_ENTRY_BYTES = 128;

interface Partition {
  number: number;
  space: Space;
}

/** `head` is the start of the space. */
export async function partitionsIn(space: Space, head: Buffer, read: Read): Promise<Partition[]> {
  const sector = [SECTOR, 4096].find((size) => head.length >= size + SECTOR && hasText(head, size, "EFI PART"));
  return sector ? gptPartitions(space, head.subarray(sector), sector, read) : dosPartitions(space, head, read);
}

async function gptPartitions(space: Space, header: Buffer, sector: number, read: Read): Promise<Partition[]> {
  const count = Math.min(header.readUInt32LE(80), MOST_PARTITIONS);
  const table = await read(space, readU64(header, 72) * sector, count * GPT_ENTRY_BYTES);
  return Array.from({ length: Math.floor(table.length / GPT_ENTRY_BYTES) }, (_, index) => {
    const [first, last] = [32, 40].map((field) => readU64(table, index * GPT_ENTRY_BYTES + field));
    return first && last ? { number: index + 1, space: slice(space, first * sector, (last + 1 - first) * sector) } : [];
  }).flat();
}

async function dosPartitions(space: Space, head: Buffer, read: Read): Promise<Partition[]> {
  const primary = dosEntries(head);
  const found = primary
    .filter(({ isExtended }) => !isExtended)
    .map(({ number, start, size }) => ({ number, space: slice(space, start, size) }));
  const extended = primary.find(({ isExtended }) => isExtended);
  // Each logical partition has a table of its own, which also says where the next one's is.
  const tables = new Set(extended ? [extended.start] : []);
  for (const at of tables) {
    for (const { isExtended, start, size } of dosEntries(await read(space, at, SECTOR))) {
      if (!isExtended) found.push({ number: 4 + tables.size, space: slice(space, at + start, size) });
      else if (extended && tables.size < MOST_PARTITIONS) tables.add(extended.start + start);
    }
  }
  return found;
}

function dosEntries(table: Buffer): { number: number; isExtended: boolean; start: number; size: number }[] {
  if (table.length < SECTOR || table.readUInt16LE(510) !== 0xaa55) return [];
  const entries = [0, 1, 2, 3].map((index) => table.subarray(446 + 16 * index));
  // The boot sector of a FAT or NTFS filesystem ends alike, and has code or text here.
  if (entries.some((entry) => entry[0] !== 0 && entry[0] !== 0x80)) return [];
  return entries.flatMap((entry, index) => {
    const type = entry.readUInt8(4);
    const [start, size] = [entry.readUInt32LE(8) * SECTOR, entry.readUInt32LE(12) * SECTOR];
    return type === 0 || type === GPT_GUARD
      ? []
      : { number: index + 1, isExtended: EXTENDED_TYPES.includes(type), start, size };
  });
}
