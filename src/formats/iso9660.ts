import { readSync } from "node:fs";

const SECTOR = 2048;
const FIRST_DESCRIPTOR = 16;
const MOST_DESCRIPTORS = 32;
const PRIMARY = 1;
const ROOT_RECORD_AT = 156;
const NAME_AT = 33;
const LARGEST_READ = 1 << 22;

/** Where a file's bytes lie in an image. */
export interface Extent {
  offset: number;
  length: number;
}

/** Finds a file of an ISO 9660 image by its plain, 8.3 name. Undefined also where the file is no such image. */
export function findInIso(descriptor: number, path: string): Extent | undefined {
  let found = rootOf(descriptor);
  for (const name of path.toUpperCase().split("/").filter(Boolean))
    found = found && entryIn(readExtent(descriptor, found), name);
  return found;
}

/** Only for folders and small files. What lies beyond the image's end is left out. */
export function readExtent(descriptor: number, { offset, length }: Extent): Buffer {
  const bytes = Buffer.alloc(Math.min(length, LARGEST_READ));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, offset));
}

function rootOf(descriptor: number): Extent | undefined {
  for (let sector = FIRST_DESCRIPTOR; sector < FIRST_DESCRIPTOR + MOST_DESCRIPTORS; sector++) {
    const volume = readExtent(descriptor, { offset: sector * SECTOR, length: SECTOR });
    if (volume.length < SECTOR || volume.toString("latin1", 1, 6) !== "CD001") return undefined;
    if (volume[0] === PRIMARY) return extentAt(volume, ROOT_RECORD_AT);
  }
  return undefined;
}

function entryIn(folder: Buffer, wanted: string): Extent | undefined {
  for (let at = 0; at + NAME_AT < folder.length; ) {
    const size = folder.readUInt8(at);
    const name = folder.toString("latin1", at + NAME_AT, at + NAME_AT + folder.readUInt8(at + NAME_AT - 1));
    if (size > 0 && name.replace(/\.?;\d+$/, "") === wanted) return extentAt(folder, at);
    // No record crosses the end of a sector, which is filled with zeros.
    at = size > 0 ? at + size : (Math.floor(at / SECTOR) + 1) * SECTOR;
  }
  return undefined;
}

function extentAt(bytes: Buffer, record: number): Extent {
  return { offset: bytes.readUInt32LE(record + 2) * SECTOR, length: bytes.readUInt32LE(record + 10) };
}
