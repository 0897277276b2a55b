// LVM's label and metadata, read from the disk. That needs no LVM on the host, and no array beneath to be running.
import {
  copies,
  elsewhere,
  hasText,
  joined,
  type Read,
  type Region,
  readU64,
  roundRobin,
  SECTOR,
  type Space,
  slice,
} from "./space.ts";

const MOST_METADATA_BYTES = 16 * 1024 * 1024;
const AREA_MAGIC = " LVM2 x[5A%r0N*>";

type Value = string | string[] | Section;
type Section = Map<string, Value>;

interface Group {
  name: string;
  fields: Section;
}

export interface PhysicalVolume {
  id: string;
  space: Space;
  /** Absent where it is in no group, or leaves the metadata to the others. */
  group?: Group;
  isDamaged: boolean;
}

export async function physicalVolumeIn(space: Space, head: Buffer, read: Read): Promise<PhysicalVolume | undefined> {
  const at = [0, 1, 2, 3].map((sector) => sector * SECTOR).find((start) => hasText(head, start, "LABELONE"));
  if (at === undefined || head.length < at + SECTOR || !hasText(head, at + 24, "LVM2 001")) return undefined;
  const header = head.subarray(at + head.readUInt32LE(at + 20), at + SECTOR);
  const volume = { id: header.toString("latin1", 0, 32), space, isDamaged: false };
  for (const area of metadataAreas(space, header)) {
    const text = await currentText(area, read);
    if (text === "") continue;
    const group = text === undefined ? undefined : parseGroup(text);
    if (group) return { ...volume, group, isDamaged: false };
    volume.isDamaged = true;
  }
  return volume;
}

/** Two lists of offsets and sizes follow the id, each ended by zeros: the data areas, and the metadata areas. */
function metadataAreas(space: Space, header: Buffer): Space[] {
  const areas: Space[] = [];
  for (let at = 40, list = 0; list < 2 && at + 16 <= header.length; at += 16) {
    const offset = readU64(header, at);
    if (offset === 0) list += 1;
    else if (list === 1) areas.push(slice(space, offset, readU64(header, at + 8)));
  }
  return areas;
}

/** The area is a ring after its header. The text is empty where none is kept, and undefined where it cannot be read. */
async function currentText(area: Space, read: Read): Promise<string | undefined> {
  const header = await read(area, 0, SECTOR);
  if (header.length < SECTOR || !hasText(header, 4, AREA_MAGIC)) return undefined;
  const [offset, length, isIgnored] = [readU64(header, 40), readU64(header, 48), header.readUInt32LE(60) & 1];
  if (offset === 0 || isIgnored) return "";
  if (length > MOST_METADATA_BYTES) return undefined;
  const ring = joined([slice(area, offset, length), slice(area, SECTOR, length)]);
  return (await read(ring, 0, length)).toString() || undefined;
}

export function parseGroup(text: string): Group | undefined {
  const top: Section = new Map();
  const open = [top];
  const statements = /#.*|([\w+.-]+)\s*(?:\{|=\s*("(?:\\.|[^"\\])*"|\[[^[\]]*\]|[^\s"[]+))|\}|[\w+.-]+/g;
  for (const [statement, key, value] of text.matchAll(statements)) {
    const section = open.at(-1);
    if (statement === "}") open.pop();
    else if (key && value) {
      const plain = value.replaceAll('"', "");
      section?.set(key, value.startsWith("[") ? (plain.match(/[^\s,[\]]+/g) ?? []) : plain);
    } else if (key) {
      const inner: Section = new Map();
      section?.set(key, inner);
      open.push(inner);
    }
  }
  const [name, fields] = sectionsOf(top)[0] ?? [];
  return name && fields && open.length === 1 && numberOf(fields, "extent_size") > 0 ? { name, fields } : undefined;
}

/** The logical volumes that lie on these, hidden ones too: the images of a RAID volume, and a thin pool's data and metadata. */
export function logicalVolumesOn(physical: PhysicalVolume[]): Region[] {
  const groups = physical.flatMap(({ group }) => group ?? []);
  const byAge = groups.toSorted((a, b) => numberOf(a.fields, "seqno") - numberOf(b.fields, "seqno"));
  const latest = new Map(byAge.map(({ fields }) => [fields.get("id"), fields]));
  return [...latest.values()].flatMap((fields) => {
    const extent = numberOf(fields, "extent_size") * SECTOR;
    const extents = new Map(
      sectionsOf(fields.get("physical_volumes")).map(([name, entry]) => {
        const id = String(entry.get("id")).replaceAll("-", "");
        const space = copies(physical.filter((one) => one.id === id).map((one) => one.space));
        return [name, space && slice(space, numberOf(entry, "pe_start") * SECTOR, space.size)];
      }),
    );
    return sectionsOf(fields.get("logical_volumes"))
      .filter(([, volume]) =>
        sectionsOf(volume).some(([, segment]) => stripesOf(segment).some(({ on }) => extents.get(on))),
      )
      .map(([name, volume]) => ({
        name: `volume ${name}`,
        space: joined(sectionsOf(volume).map(([, segment]) => segmentSpace(segment, extents, extent))),
      }));
  });
}

function segmentSpace(segment: Section, extents: Map<string, Space | undefined>, extent: number): Space {
  const size = numberOf(segment, "extent_count") * extent;
  const stripes = stripesOf(segment).map(({ on, start }, _, { length }) => {
    const space = extents.get(on);
    return space && slice(space, start * extent, size / length);
  });
  const chunk = numberOf(segment, "stripe_size") * SECTOR;
  return stripes.length > 1 && chunk > 0
    ? roundRobin(stripes, size / stripes.length, chunk)
    : (stripes[0] ?? elsewhere(size));
}

function stripesOf(segment: Section): { on: string; start: number }[] {
  const words = segment.get("stripes");
  if (!Array.isArray(words)) return [];
  return words.flatMap((on, index) => (index % 2 === 0 ? { on, start: wholeNumber(words[index + 1]) } : []));
}

function sectionsOf(value: Value | undefined): [string, Section][] {
  return value instanceof Map ? [...value].filter((entry): entry is [string, Section] => entry[1] instanceof Map) : [];
}

function numberOf(section: Section, key: string): number {
  return wholeNumber(section.get(key));
}

function wholeNumber(value: Value | undefined): number {
  return typeof value === "string" && /^\d{1,15}$/.test(value) ? Number(value) : 0;
}
