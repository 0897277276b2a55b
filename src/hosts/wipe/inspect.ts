import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";
import { IDENTITY_SCRIPT, type Identity, parseIdentity } from "../identity.ts";
import { spareByAddress } from "../spare-this-machine.ts";
import { type Contents, findContents } from "./contents/find.ts";
import { type Region, type Stretch, slice, wholeDisk } from "./contents/space.ts";
import { asObstacle, call, type Look, lookerFor, type Obstacle } from "./host-script.ts";
import { type Inventory, type ListedDisk, parseInventory, recordsOf } from "./inventory.ts";

/** Reads that go past the page cache must start and end on a block. */
const BLOCK = 4096;

export interface Inspection extends Inventory {
  identity: Identity;
}

/** Reads only, and not on this machine. A host whose own system cannot show its disks gives the reason. */
export async function inspect(host: Host, lab: Lab, signal?: AbortSignal): Promise<Inspection | Obstacle> {
  await spareByAddress(host, lab);
  const look = lookerFor(host, lab, signal);
  try {
    const output = await look(IDENTITY_SCRIPT, call("inspect", ...host.disks.map(({ path }) => path)));
    const { listed, all } = parseInventory(output, host.disks);
    return { listed: await withSignatures(listed, look), all, identity: parseIdentity(output) };
  } catch (error) {
    return asObstacle(error);
  }
}

/** What is on the disks just now. */
export async function readContents(listed: ListedDisk[], look: Look): Promise<Contents> {
  const disks = listed.flatMap(({ device, bytes }) =>
    device && bytes ? { device, space: wholeDisk(device, bytes) } : [],
  );
  if (disks.length === 0) return { regions: [], spaces: [], gaps: [] };
  const output = await look(...disks.map(({ device }) => call("list_partitions", device)));
  const known = disks.flatMap(({ device, space }): Region[] => [
    { name: "disk", space },
    ...recordsOf(output, device, "partition").map(([offset, length, number]) => ({
      name: `partition ${number}`,
      space: slice(space, Number(offset), Number(length)),
    })),
  ]);
  return findContents(known, batchedReader(look));
}

/** A region's signatures count for the disk on which it starts. */
async function withSignatures(listed: ListedDisk[], look: Look): Promise<ListedDisk[]> {
  const starts = (await readContents(listed, look)).regions.flatMap(({ name, space }) => {
    const [start] = space.locate(0, 1);
    return start ? { ...start, length: space.size, name } : [];
  });
  if (starts.length === 0) return listed;
  const output = await look(
    ...starts.map(({ device, offset, length, name }) => {
      const bytes = listed.find((disk) => disk.device === device)?.bytes ?? 0;
      return call("name_signatures", device, offset, Math.min(length, bytes - offset), name);
    }),
  );
  return listed.map((disk) => {
    const found = recordsOf(output, disk.device ?? "", "signature").map(([type = "", where = ""]) => ({ type, where }));
    const unique = new Map([...found, ...disk.signatures].map((one) => [`${one.type} ${one.where}`, one]));
    return { ...disk, signatures: [...unique.values()].filter(({ type }) => type !== "PMBR") };
  });
}

/** All the reads that are asked for together make one command on the host. */
function batchedReader(look: Look): (stretch: Stretch) => Promise<Buffer> {
  let batch: { lines: string[]; answers: Promise<string[][]> } | undefined;
  return async ({ device, offset, length }) => {
    if (!batch) {
      const lines: string[] = [];
      const answers = new Promise((resolve) => setImmediate(resolve)).then(async () => {
        batch = undefined;
        return recordsOf(await look(lines.join("\n")), "host", "read");
      });
      batch = { lines, answers };
    }
    const skipped = offset % BLOCK;
    const line = call("read_blocks", device, (offset - skipped) / BLOCK, Math.ceil((skipped + length) / BLOCK));
    const index = batch.lines.push(line) - 1;
    const bytes = Buffer.from((await batch.answers)[index]?.[0] ?? "", "base64").subarray(skipped, skipped + length);
    if (bytes.length === length) return bytes;
    const message = `${device} cannot be read at byte ${offset}, so what it holds is not known`;
    throw new HardwareError("wipe-refused", message, "Look for its errors in the host's dmesg.");
  };
}
