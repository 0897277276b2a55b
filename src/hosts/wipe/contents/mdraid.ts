// Linux software RAID: the superblocks of metadata 0.90 and 1.x, and where each level puts its chunks.
import {
  type ChunkPlace,
  copies,
  joined,
  type Read,
  readU64,
  roundRobin,
  SECTOR,
  type Space,
  slice,
  striped,
} from "./space.ts";

const MAGIC = 0xa92b4efc;
const BLOCK = 4096;
const KIB = 1024;
const MOST_MEMBERS = 1920;
const RESHAPING = 4;
const LINEAR = -1;
const MIRROR = 1;

export interface Member {
  /** The array's UUID. */
  id: string;
  name: string;
  level: number;
  layout: number;
  chunk: number;
  count: number;
  /** Its place in the array. A spare has none below `count`. */
  role: number;
  isReshaping: boolean;
  data: Space;
}

/** A used disk can have superblocks of several versions. */
export async function membersIn(space: Space, head: Promise<Buffer>, read: Read): Promise<Member[]> {
  const end10 = roundDown(space.size - 8 * KIB, BLOCK);
  const end090 = roundDown(space.size, 64 * KIB) - 64 * KIB;
  const [start, block10, block090] = await Promise.all([head, read(space, end10, BLOCK), read(space, end090, BLOCK)]);
  return [
    version1(space, start, 0),
    version1(space, start.subarray(BLOCK), BLOCK),
    version1(space, block10, end10),
    version090(slice(space, 0, end090), block090),
  ].filter((member) => member !== undefined);
}

function version1(space: Space, block: Buffer, at: number): Member | undefined {
  if (block.length < BLOCK || block.readUInt32LE(0) !== MAGIC || block.readUInt32LE(4) !== 1) return undefined;
  if (readU64(block, 144) * SECTOR !== at) return undefined;
  const id = block.toString("hex", 16, 32);
  const level = block.readInt32LE(72);
  const roleAt = 256 + 2 * block.readUInt32LE(160);
  return {
    id,
    name: block.toString("latin1", 32, 64).replace(/\0.*/s, "") || id.slice(0, 8),
    level,
    layout: block.readUInt32LE(76),
    chunk: block.readUInt32LE(88) * SECTOR,
    count: block.readUInt32LE(92),
    role: roleAt < BLOCK ? block.readUInt16LE(roleAt) : -1,
    isReshaping: (block.readUInt32LE(8) & RESHAPING) !== 0,
    data: slice(space, readU64(block, 128) * SECTOR, readU64(block, level > 0 ? 80 : 136) * SECTOR),
  };
}

/** It is in the byte order of the machine that wrote it. */
function version090(space: Space, block: Buffer): Member | undefined {
  if (block.length < BLOCK) return undefined;
  const words = block.readUInt32BE(0) === MAGIC ? Buffer.from(block).swap32() : block;
  const word = (index: number): number => words.readUInt32LE(4 * index);
  if (word(0) !== MAGIC || word(1) !== 0) return undefined;
  const level = word(7) | 0;
  return {
    id: [5, 13, 14, 15].map(word).join(),
    name: `md${word(11)}`,
    level,
    layout: word(64),
    chunk: word(65),
    count: word(10),
    role: word(995),
    isReshaping: word(2) === 91,
    data: level > 0 ? slice(space, 0, word(8) * KIB) : space,
  };
}

/** Each half of a mirror is searched by itself: it is all of the array, and may be older than the other. */
export function isWhole({ level }: Member): boolean {
  return level === MIRROR;
}

/** The array that these members make. Undefined where its layout is not known. */
export function assemble(found: Member[]): Space | undefined {
  const [first] = found;
  if (!first || first.isReshaping || first.count < 1 || first.count > MOST_MEMBERS) return undefined;
  const { level, layout, chunk, count } = first;
  const members = Array.from({ length: count }, (_, place) =>
    copies(found.filter(({ role }) => role === place).map(({ data }) => data)),
  );
  const sizes = members.map((member) => roundDown((member ?? first.data).size, chunk || SECTOR));
  if (level === LINEAR)
    return joined(sizes.map((size, place) => roundRobin([members[place]], size, chunk || 1024 * KIB)));
  if (chunk < BLOCK) return undefined;
  if (level === 0) return raid0(members, sizes, chunk, layout);
  const rows = Math.min(...sizes) / chunk;
  const shape = level === 10 ? raid10(count, rows, layout) : withParity(count, rows, level, layout);
  return shape && striped(members, { size: shape.chunks * chunk, chunk, placesOf: shape.placesOf });
}

/** Where the smaller members end, a new zone starts on the others. Layout 1 goes on counting chunks there, and 2 starts anew. */
function raid0(members: (Space | undefined)[], sizes: number[], chunk: number, layout: number): Space {
  const zones: Space[] = [];
  let start = 0;
  for (const end of new Set(sizes.toSorted((a, b) => a - b))) {
    const parts = members.flatMap((member, place) =>
      (sizes[place] ?? 0) < end ? [] : [member && slice(member, start, end)],
    );
    const turn = layout === 1 ? (joined(zones).size / chunk) % parts.length : 0;
    zones.push(roundRobin([...parts.slice(turn), ...parts.slice(0, turn)], end - start, chunk));
    start = end;
  }
  return joined(zones);
}

interface Shape {
  chunks: number;
  placesOf(index: number): ChunkPlace[];
}

/** Layouts 0 to 3: the parity moves left or right with each row, and the data goes around it or starts after it. */
function withParity(count: number, rows: number, level: number, layout: number): Shape | undefined {
  const parities = level === 6 ? 2 : 1;
  const width = count - parities;
  const hasParityLast = level === 4 || layout === 5;
  if (![4, 5, 6].includes(level) || width < 1 || (layout > 3 && !hasParityLast)) return undefined;
  function memberOf(row: number, column: number): number {
    if (hasParityLast) return column;
    const parity = layout % 2 === 0 ? count - 1 - (row % count) : row % count;
    if (layout >= 2) return (parity + parities + column) % count;
    if (parity + parities > count) return column + 1;
    return column < parity ? column : column + parities;
  }
  return {
    chunks: rows * width,
    placesOf(index) {
      const row = Math.floor(index / width);
      return [{ row, member: memberOf(row, index % width) }];
    },
  };
}

/** Near copies lie side by side. Far ones lie in the next row ("offset"), or in a further part of the members. */
function raid10(count: number, rows: number, layout: number): Shape | undefined {
  const [near, far, isOffset] = [layout & 0xff, (layout >> 8) & 0xff, (layout & 0x10000) !== 0];
  if (near < 1 || far < 1 || near * far > count) return undefined;
  const chunks = Math.floor((Math.floor(rows / far) * count) / near);
  const stride = isOffset ? 1 : Math.floor(Math.ceil((chunks * near * far) / count) / far);
  return {
    chunks,
    placesOf: (index) =>
      Array.from({ length: near * far }, (_, copy) => {
        const slot = index * near + (copy % near);
        const row = Math.floor(slot / count) * (isOffset ? far : 1) + Math.floor(copy / near) * stride;
        return copy < near ? { row, member: slot % count } : { row };
      }),
  };
}

function roundDown(value: number, unit: number): number {
  return value - (value % unit);
}
