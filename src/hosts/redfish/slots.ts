import { dellGeneration, type Server } from "./discover.ts";
import { at, linkAt, linksAt, listAt, textAt } from "./json.ts";

/** Lenovo lists the drives of its web console and of its own flash as CDs too. Neither takes a URL. */
const UPLOAD_ONLY = /\/(RDOC|Remote)\d\/?$/;

/** What a person has mounted in the web console is theirs, and cannot be ejected through Redfish. */
export const CONSOLE_SLOT = /\/Remote\d\/?$/;

/** One virtual drive. */
export interface Slot {
  path: string;
  resource: unknown;
}

interface Drives {
  /** The system's own come first. */
  slots: Slot[];
  /** Old Supermicro firmware mounts through this resource, and lists a slot only while an image is mounted. */
  isoConfig?: string;
}

/** Undefined where the BMC has no virtual media. */
export async function readDrives(server: Server): Promise<Drives | undefined> {
  const { client, system, managers } = server;
  const ofManagers = managers.flatMap((manager) => linkAt(manager, "VirtualMedia") ?? []);
  // A manager of several servers may link to the drives of another one.
  const isOwn = (link: string): boolean =>
    !/\/Systems\//i.test(link) || link.startsWith(`${server.path.replace(/\/$/, "")}/`);
  let drives: Drives | undefined;
  for (const link of new Set([linkAt(system, "VirtualMedia"), ...ofManagers.filter(isOwn)])) {
    const collection = await client.readOptional(link);
    if (collection === undefined) continue;
    drives ??= { slots: [] };
    drives.isoConfig ??= linkAt(collection, "Oem", "Supermicro", "VirtualMediaConfig");
    // The order of a collection means nothing, while the lowest slot is the one that boots.
    const members = linksAt(collection, "Members").sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    for (const path of members) {
      const resource = await client.readOptional(path);
      if (resource !== undefined && !drives.slots.some((slot) => slot.path === path))
        drives.slots.push({ path, resource });
    }
  }
  return drives;
}

/** The file name of what a drive holds. The rest of the URL may be a secret. */
export function mountedName(resource: unknown): string | undefined {
  const image = textAt(resource, "Image");
  if (at(resource, "Inserted") !== true && (at(resource, "Inserted") === false || !image)) return undefined;
  return imageName(image ?? textAt(resource, "ImageName") ?? "an unnamed image");
}

export function imageName(url: string): string {
  return url.replace(/\?.*/s, "").split("/").at(-1) ?? url;
}

/** The slots that can hold an ISO, best first. */
export function opticalSlots({ managers }: Server, slots: Slot[]): Slot[] {
  const takes = (type: string) => (slot: Slot) => listAt(slot.resource, "MediaTypes").includes(type);
  const usable = slots.filter(({ path }) => !UPLOAD_ONLY.test(path));
  const optical = [...new Set([...usable.filter(takes("CD")), ...usable.filter(takes("DVD"))])];
  // iDRAC10's second slot takes an image, and never boots it.
  return managers.some((manager) => (dellGeneration(manager) ?? 0) >= 17) ? optical.slice(0, 1) : optical;
}
