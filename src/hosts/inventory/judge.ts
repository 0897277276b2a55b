// From what BMCs and hosts showed to what a plan should say.
import { PLACEHOLDER } from "../../checks/placeholders.ts";
import type { DiscoveredDisk, DiscoveredHost, FoundDisk, HostInventory, Nic } from "../../model/inventory.ts";
import type { Disk, Host } from "../../model/plan.ts";

export function judgeInventories(inventories: HostInventory[], hosts: Host[]): DiscoveredHost[] {
  const all = inventories.map(merge);
  const owners = new Map(all.flatMap(({ name, nics }) => nics.map(({ mac }) => [mac, name])));
  const byName = new Map(hosts.map((host) => [host.name, host]));
  return all.map((found) => {
    const { disks = [], macs = [] } = byName.get(found.name) ?? {};
    const problems = [
      ...(found.sources.length === 0 ? ["Neither the host nor a BMC could be read."] : []),
      ...macs.flatMap((listed) => macProblem(listed, found, owners.get(listed.mac)) ?? []),
      ...disks.flatMap((listed) => diskProblem(listed, found) ?? []),
    ];
    return { ...found, problems };
  });
}

function merge({ name, fromBmc, fromHost, problems }: HostInventory): Omit<DiscoveredHost, "problems"> {
  const own = fromHost?.disks ?? [];
  const onlyInBmc = (fromBmc?.disks ?? []).filter((disk) => !own.some((other) => isSameDisk(disk, other)));
  const nics = new Map<string, Nic>();
  for (const nic of [...(fromHost?.nics ?? []), ...(fromBmc?.nics ?? [])])
    if (!nics.has(nic.mac)) nics.set(nic.mac, nic);
  return {
    name,
    model: fromBmc?.model ?? fromHost?.model,
    firmware: { bios: fromBmc?.firmware.bios ?? fromHost?.firmware.bios, bmc: fromBmc?.firmware.bmc },
    disks: [
      ...own.map((disk) => ({ ...disk, confirmed: true })),
      ...onlyInBmc.map((disk) => ({ ...disk, confirmed: false })),
    ],
    nics: [...nics.values()],
    sources: [...(fromBmc ? (["bmc"] as const) : []), ...(fromHost ? (["host"] as const) : [])],
    notes: problems,
  };
}

/** A volume has no serial in its BMC, and not always a name. */
function isSameDisk(fromBmc: FoundDisk, fromHost: FoundDisk): boolean {
  if (fromBmc.path && namesOf(fromHost).includes(fromBmc.path)) return true;
  return fromBmc.serial ? isSameText(fromBmc.serial, fromHost.serial) : fromBmc.bytes === fromHost.bytes;
}

function namesOf({ path, aliases = [] }: FoundDisk): string[] {
  return path ? [path, ...aliases] : [];
}

function isSameText(one: string, other = ""): boolean {
  return one.trim().toLowerCase() === other.toLowerCase();
}

function macProblem(
  { mac, place }: NonNullable<Host["macs"]>[number],
  { name, nics, sources }: Omit<DiscoveredHost, "problems">,
  owner: string | undefined,
): string | undefined {
  if (nics.some((nic) => nic.mac === mac) || (nics.length === 0 && !owner)) return undefined;
  const where = `${place.file}${place.line ? `:${place.line}` : ""} gives ${name} the MAC ${mac}`;
  if (owner) return `${where}, which is ${owner}'s.`;
  return sources.includes("host")
    ? `${where}, which it does not have.`
    : `${where}, which its BMC does not list. A BMC may miss an add-in card.`;
}

export function isPlaceholder({ path }: Disk): boolean {
  return path.includes(PLACEHOLDER);
}

/** Only the host knows all of a disk's names. */
function diskProblem(listed: Disk, { disks, sources }: Omit<DiscoveredHost, "problems">): string | undefined {
  if (!sources.includes("host") || isPlaceholder(listed)) return undefined;
  const named = disks.find((disk) => disk.confirmed && namesOf(disk).includes(listed.path));
  const { serial } = listed;
  const hasSerial = (disk: FoundDisk): boolean =>
    serial === undefined || isSameText(serial, disk.serial) || isSameText(`/dev/disk/by-id/wwn-${serial}`, disk.path);
  if (named ? hasSerial(named) : serial && !listed.path.startsWith("/dev/disk/") && disks.some(hasSerial))
    return undefined;
  return `The plan lists ${listed.path}${serial ? ` with the serial ${serial}` : ""}, and the host shows no such disk.`;
}

/** The disk to put in the plan, where there is no choice to make, or else why there is none. */
export function onlyDisk({ disks }: DiscoveredHost): (DiscoveredDisk & { path: string }) | string {
  const [disk, another] = disks;
  if (!disk) return "No disk was found, so none is written. Start the host, from a live ISO if need be, and ask again.";
  if (another) return `It has ${disks.length} disks, so none is written. List those to wipe under its \`disks\`.`;
  if (disk.path) return { ...disk, path: disk.path };
  return "Its BMC knows no name for its disk, so none is written. Start the host, from a live ISO if need be, and ask again.";
}
