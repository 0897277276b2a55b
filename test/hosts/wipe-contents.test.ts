// The readers of on-disk metadata. test/rack/wipe.rack.ts holds them against a real kernel.
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findContents, stretchesToZero } from "../../src/hosts/wipe/contents/find.ts";
import { parseGroup } from "../../src/hosts/wipe/contents/lvm.ts";
import { assemble } from "../../src/hosts/wipe/contents/mdraid.ts";
import { slice, wholeDisk } from "../../src/hosts/wipe/contents/space.ts";
import { createDisk, MIRROR_DATA } from "../lab/disks.ts";
import { needsRoot, sandbox } from "../support/sandbox.ts";

const MIB = 1024 * 1024;
const CHUNK = 4096;
const SEEDED = { seed: 11, numRuns: 300 };

const contentsOf = (image, onRead) =>
  findContents([{ name: "disk", space: wholeDisk("a", image.length) }], async (stretch) => {
    onRead?.(stretch);
    return image.subarray(stretch.offset, stretch.offset + stretch.length);
  });

function partitioned(table) {
  const file = sandbox().write("disk", "");
  truncateSync(file, 32 * MIB);
  execFileSync("sfdisk", ["--quiet", file], { input: table });
  const { partitions } = JSON.parse(execFileSync("sfdisk", ["--json", file])).partitiontable;
  return { image: readFileSync(file), partitions: partitions.filter(({ type }) => type !== "5") };
}

const TABLES = ["label: gpt\n,3M\n,5M\n,", "label: dos\n,3M\n,,E\n,4M\n,2M\n,"];

test.for(TABLES)("partitions are found where sfdisk says they are (%#)", async (table) => {
  const { image, partitions } = partitioned(table);
  const { regions } = await contentsOf(image);
  expect(regions.slice(1).map(({ name, space }) => [name, space.locate(0, space.size)])).toEqual(
    partitions.map(({ node, start, size }) => [
      `partition ${/\d+$/.exec(node)[0]} of disk`,
      [{ device: "a", offset: start * 512, length: size * 512 }],
    ]),
  );
});

test("whatever is damaged in the metadata, nothing is read or zeroed outside the disk", async (context) => {
  needsRoot(context, "loop devices");
  const disk = createDisk(sandbox().path("disk"), "mirror");
  try {
    disk.dirty();
  } finally {
    execFileSync("losetup", ["--detach", disk.device]);
  }
  const mirror = readFileSync(disk.file);
  const osd = (await contentsOf(mirror)).regions.find(({ name }) => name === "volume osd");
  expect(osd.space.locate(0, 1)[0].offset).toBe(MIRROR_DATA + 17 * MIB);

  for (const image of [mirror, ...TABLES.map((table) => partitioned(table).image)]) {
    const inUse = [];
    await contentsOf(image, ({ offset, length }) => {
      for (let at = offset; at < offset + length; at += 1) if (image[at] || image[at - 4]) inUse.push(at);
    });
    const damage = fc.array(fc.tuple(fc.constantFrom(...inUse), fc.nat(255)), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const before = changes.map(([at]) => [at, image[at]]);
      for (const [at, byte] of changes) image[at] = byte;
      const touched = [];
      touched.push(...stretchesToZero(await contentsOf(image, (stretch) => touched.push(stretch))));
      for (const [at, byte] of before) image[at] = byte;
      const isInside = ({ offset, length }) => offset >= 0 && length > 0 && offset + length <= image.length;
      expect(touched.filter((one) => !isInside(one) || !Number.isInteger(one.offset + one.length))).toEqual([]);
    });
    await fc.assert(property, SEEDED);
  }
});

test("in every layout no two chunks share a place, and clearing a chunk clears the place where it is read", () => {
  const shape = fc.oneof(
    fc.record({ level: fc.constantFrom(-1, 0), layout: fc.constantFrom(1, 2) }),
    fc.record({ level: fc.constantFrom(4, 5, 6), layout: fc.constantFrom(0, 1, 2, 3, 5) }),
    fc.record({ level: fc.constant(10), layout: fc.constantFrom(0x102, 0x103, 0x201, 0x202, 0x10201) }),
  );
  const property = fc.property(
    shape,
    fc.array(fc.integer({ min: 4, max: 12 }), { minLength: 4, maxLength: 7 }),
    (kind, rows) => {
      const members = rows.map((count, role) => ({
        ...kind,
        chunk: CHUNK,
        count: rows.length,
        role,
        data: slice(wholeDisk(`disk${role}`, 2 * MIB), MIB, count * CHUNK),
      }));
      const array = assemble(members);
      const places = array.locate(0, array.size);
      expect(new Set(places.map(({ device, offset }) => `${device} ${offset}`)).size * CHUNK).toBe(array.size);
      const holds =
        (place) =>
        ({ device, offset, length }) =>
          device === place.device && offset <= place.offset && place.offset + CHUNK <= offset + length;
      expect(places.filter((place, index) => !array.cover(index * CHUNK, CHUNK).some(holds(place)))).toEqual([]);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test("a comment or a quoted text in LVM's metadata changes nothing, and metadata that is cut short is none", () => {
  const metadata = (note) =>
    `vg {\n# ${note}\nnote = ${JSON.stringify(note)}\nextent_size = 8192\nlv {\nx = [\n"a", 1\n]\n}\n}`;
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'{}[]"\\#= a') }), fc.nat(), (note, cut) => {
    const text = metadata(note);
    expect(parseGroup(text).fields.get("lv").get("x")).toEqual(["a", "1"]);
    expect(parseGroup(text.slice(0, cut % text.length))).toBeUndefined();
  });
  fc.assert(property, SEEDED);
});
