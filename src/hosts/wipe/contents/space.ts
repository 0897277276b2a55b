// A space is what a disk, partition, array or volume shows as one run of bytes. It knows where those lie on the disks,
// so what is inside it can be found and cleared although the kernel does not run it.

/** Bytes of one listed disk. */
export interface Stretch {
  device: string;
  offset: number;
  length: number;
}

export interface Space {
  size: number;
  /** Where the bytes can be read, in order. Undefined stands for those that are on no listed disk. */
  locate(offset: number, length: number): (Stretch | undefined)[];
  /** All that must be zeroed to clear them, with their copies and parity. */
  cover(offset: number, length: number): Stretch[];
}

export interface Region {
  /** "disk", "partition 2", "volume root". */
  name: string;
  space: Space;
}

/** It is shorter than was asked for where the space ends, and empty where a part is on no listed disk. */
export type Read = (space: Space, offset: number, length: number) => Promise<Buffer>;

/** One chunk of a striped space. Parity and the copies that are not read have no `member`. */
export interface ChunkPlace {
  row: number;
  member?: number;
}

export const SECTOR = 512;

export function wholeDisk(device: string, size: number): Space {
  const at = (offset: number, length: number): Stretch[] => [{ device, offset, length }];
  return bounded({ size, locate: at, cover: at });
}

export function elsewhere(size: number): Space {
  return bounded({ size, locate: () => [undefined], cover: () => [] });
}

export function slice(space: Space, start: number, size: number): Space {
  return bounded({
    size: Math.max(0, Math.min(size, space.size - start)),
    locate: (offset, length) => space.locate(start + offset, length),
    cover: (offset, length) => space.cover(start + offset, length),
  });
}

export function joined(parts: Space[]): Space {
  function across<Piece>(ask: (part: Space, offset: number, length: number) => Piece[]) {
    return (offset: number, length: number): Piece[] => {
      let start = 0;
      return parts.flatMap((part) => {
        const from = Math.max(0, offset - start);
        const to = offset + length - start;
        start += part.size;
        return ask(part, from, to - from);
      });
    };
  }
  return {
    size: parts.reduce((sum, { size }) => sum + size, 0),
    locate: across((part, offset, length) => part.locate(offset, length)),
    cover: across((part, offset, length) => part.cover(offset, length)),
  };
}

/** The same bytes in several places, as on the halves of a mirror. */
export function copies(spaces: Space[]): Space | undefined {
  const [first] = spaces;
  return first && { ...first, cover: (offset, length) => spaces.flatMap((space) => space.cover(offset, length)) };
}

/** It is cleared by whole rows, on all members, which keeps the parity true. */
export function striped(
  members: (Space | undefined)[],
  { size, chunk, placesOf }: { size: number; chunk: number; placesOf(index: number): ChunkPlace[] },
): Space {
  function chunksIn(offset: number, length: number): number[] {
    const first = Math.floor(offset / chunk);
    return Array.from({ length: Math.ceil((offset + length) / chunk) - first }, (_, step) => first + step);
  }
  return bounded({
    size,
    locate: (offset, length) =>
      chunksIn(offset, length).flatMap((index) => {
        const from = Math.max(0, offset - index * chunk);
        const to = Math.min(chunk, offset + length - index * chunk);
        for (const { row, member = -1 } of placesOf(index)) {
          const space = members[member];
          if (space) return space.locate(row * chunk + from, to - from);
        }
        return [undefined];
      }),
    cover(offset, length) {
      const rows = new Set(chunksIn(offset, length).flatMap((index) => placesOf(index).map(({ row }) => row)));
      return [...rows]
        .filter((row) => !rows.has(row - 1))
        .flatMap((first) => {
          let count = 1;
          while (rows.has(first + count)) count += 1;
          return members.flatMap((member) => member?.cover(first * chunk, count * chunk) ?? []);
        });
    },
  });
}

/** Chunk after chunk, member after member. */
export function roundRobin(members: (Space | undefined)[], memberSize: number, chunk: number): Space {
  const { length } = members;
  const placesOf = (index: number): ChunkPlace[] => [{ row: Math.floor(index / length), member: index % length }];
  return striped(members, { size: memberSize * length, chunk, placesOf });
}

/** The numbers come from used disks. Whatever they say, no space reaches past the end of the one that holds it. */
function bounded({ size, locate, cover }: Space): Space {
  function within<Piece>(ask: (offset: number, length: number) => Piece[]) {
    return (offset: number, length: number): Piece[] => {
      const fitting = Math.min(length, size - offset);
      return offset >= 0 && fitting > 0 ? ask(offset, fitting) : [];
    };
  }
  return { size, locate: within(locate), cover: within(cover) };
}

export function readU64(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

export function hasText(bytes: Buffer, at: number, text: string): boolean {
  return bytes.toString("latin1", at, at + text.length) === text;
}
