// A CoreOS live ISO has a blank area that its boot loader hands to the kernel as one more initrd.
import { closeSync, constants, fstatSync, openSync, writeSync } from "node:fs";
import { chmod, copyFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import * as z from "zod";
import { type Extent, findInIso, readExtent } from "../../../formats/iso9660.ts";
import { UsageError } from "../../../model/usage-error.ts";

const USUAL_PLACE = { file: "images/ignition.img" };
const placeSchema = z.object({ file: z.string(), offset: z.int().min(0).nullish(), length: z.int().min(0).nullish() });

/** Writes a copy of `base` that boots with this Ignition config. */
export async function embedIgnition(base: string, ignition: string, output: string): Promise<void> {
  const area = embedAreaOf(base);
  const initrd = gzipSync(cpioOf("config.ign", Buffer.from(ignition)));
  if (initrd.length > area.length)
    throw new UsageError(`The keys and networks take ${initrd.length} bytes, and ${base} has room for ${area.length}.`);
  await copyFile(base, output, constants.COPYFILE_FICLONE);
  await chmod(output, 0o644);
  const descriptor = openSync(output, "r+");
  try {
    // The zeros also clear a config that the base had.
    writeSync(descriptor, Buffer.concat([initrd], area.length), 0, area.length, area.offset);
  } finally {
    closeSync(descriptor);
  }
}

/** Throws unless the file is a whole CoreOS live ISO. */
export function embedAreaOf(iso: string): Extent {
  const descriptor = openSync(iso, "r");
  try {
    const place = placeIn(descriptor);
    const file = place && findInIso(descriptor, place.file);
    const start = place?.offset ?? 0;
    const length = place?.length ?? (file?.length ?? 0) - start;
    if (!file || length <= 0 || start + length > file.length)
      throw new UsageError(`${iso} is no RHCOS or Fedora CoreOS live ISO: it has no place for an Ignition config.`);
    if (file.offset + file.length > fstatSync(descriptor).size)
      throw new UsageError(`${iso} is cut short. Download it again.`);
    return { offset: file.offset + start, length };
  } finally {
    closeSync(descriptor);
  }
}

/** On s390x the area lies inside the boot image. Images from 2023 on say where. */
function placeIn(descriptor: number): z.output<typeof placeSchema> | undefined {
  const note = findInIso(descriptor, "coreos/igninfo.jso");
  try {
    return note ? placeSchema.parse(JSON.parse(String(readExtent(descriptor, note)))) : USUAL_PLACE;
  } catch {
    return undefined;
  }
}

/** An archive of one file, in the "newc" form that the kernel reads. */
function cpioOf(name: string, content: Buffer): Buffer {
  const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const entry = (path: string, mode: number, data: Buffer): Buffer[] => {
    // Inode, mode, owner, group, links, time, size, four device numbers, the name's size, checksum.
    const fields = [0, mode, 0, 0, 1, 0, data.length, 0, 0, 0, 0, path.length + 1, 0];
    const header = fields.map((field) => field.toString(16).padStart(8, "0")).join("");
    return [padded(Buffer.from(`070701${header}${path}\0`)), padded(data)];
  };
  return Buffer.concat([...entry(name, 0o100_644, content), ...entry("TRAILER!!!", 0, Buffer.alloc(0))]);
}
