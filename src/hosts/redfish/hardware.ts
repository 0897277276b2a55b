import { type FoundDisk, type Hardware, type Nic, normalMac } from "../../model/inventory.ts";
import type { Client } from "./client.ts";
import type { Server } from "./discover.ts";
import { linkAt, linksAt, listAt, numberAt, textAt } from "./json.ts";

const MOST_MEMBERS = 128;

export async function readHardware(server: Server): Promise<Hardware> {
  const { system, managers } = server;
  return {
    model: ["Manufacturer", "Model"].flatMap((field) => fieldOf(system, field) ?? []).join(" ") || undefined,
    firmware: {
      bios: fieldOf(system, "BiosVersion"),
      bmc: managers.map((manager) => fieldOf(manager, "FirmwareVersion")).find(Boolean),
    },
    disks: await readDisks(server),
    nics: await readNics(server),
  };
}

/** As the host would see them: an array in place of its drives. */
async function readDisks({ client, system }: Server): Promise<FoundDisk[]> {
  const drives = new Map<string, unknown>();
  const volumes = new Map<string, unknown>();
  for (const storage of await membersOf(client, system, "Storage")) {
    for (const link of linksAt(storage, "Drives").slice(0, MOST_MEMBERS))
      drives.set(link, await client.readOptional(link));
    for (const volume of await membersOf(client, storage, "Volumes")) volumes.set(linkAt(volume) ?? "", volume);
  }
  for (const [link, volume] of volumes) {
    const members = linksAt(volume, "Links", "Drives");
    const level = textAt(volume, "RAIDType") ?? textAt(volume, "VolumeType");
    // Dell lists each plain drive as a volume too, with less to say of it.
    const isPlain = ["None", "RawDevice"].includes(level ?? "None") && members.length === 1;
    if (isPlain && isPresent(drives.get(members[0] ?? ""))) volumes.delete(link);
    else for (const member of members) drives.delete(member);
  }
  const found = [...volumes.values(), ...drives.values()].filter(isPresent);
  if (found.length > 0) return found.map(diskOf);
  const simple = await membersOf(client, system, "SimpleStorage");
  return simple.flatMap((storage) => listAt(storage, "Devices").filter(isPresent).map(diskOf));
}

function isPresent(disk: unknown): boolean {
  // AMI firmware lists the BMC's own virtual media among the drives.
  if (/^Virtual (Cdrom|HDisk|Floppy)/i.test(textAt(disk, "Model") ?? textAt(disk, "Name") ?? "")) return false;
  return textAt(disk, "Status", "State") !== "Absent" && Boolean(numberAt(disk, "CapacityBytes"));
}

function diskOf(disk: unknown): FoundDisk {
  const level = fieldOf(disk, "RAIDType");
  return {
    path: listAt(disk, "Identifiers").map(pathOf).find(Boolean),
    serial: fieldOf(disk, "SerialNumber"),
    bytes: numberAt(disk, "CapacityBytes"),
    model: fieldOf(disk, "Model") ?? (level && level !== "None" ? `${level} volume` : fieldOf(disk, "Name")),
    firmware: fieldOf(disk, "Revision"),
  };
}

function pathOf(identifier: unknown): string | undefined {
  const format = textAt(identifier, "DurableNameFormat");
  const digits = (textAt(identifier, "DurableName") ?? "").toLowerCase().replace(/^0x|[:-]/g, "");
  if (/^0*$/.test(digits)) return undefined;
  if ((format === "EUI" || format === "NGUID") && /^([\da-f]{16}){1,2}$/.test(digits))
    return `/dev/disk/by-id/nvme-eui.${digits}`;
  // iLO calls a volume's name a UUID. For a SATA drive it gives the bay's address, which starts with 3.
  const isWwn = /^6[\da-f]{31}$/.test(digits) || (format === "NAA" && /^[25][\da-f]{15}$/.test(digits));
  return isWwn ? `/dev/disk/by-id/wwn-0x${digits}` : undefined;
}

async function readNics({ client, system }: Server): Promise<Nic[]> {
  const own = (await membersOf(client, system, "EthernetInterfaces")).flatMap((nic) =>
    nicsOf(fieldOf(nic, "Id"), [textAt(nic, "PermanentMACAddress"), textAt(nic, "MACAddress")]),
  );
  // Lenovo shows only its USB link to the host there, and the cards under the chassis.
  const ports: Nic[] = [];
  for (const chassis of await readEach(client, linksAt(system, "Links", "Chassis")))
    for (const adapter of await membersOf(client, chassis, "NetworkAdapters"))
      for (const port of await membersOf(client, adapter, linkAt(adapter, "Ports") ? "Ports" : "NetworkPorts")) {
        const addresses = [
          ...listAt(port, "Ethernet", "AssociatedMACAddresses"),
          ...listAt(port, "AssociatedNetworkAddresses"),
        ];
        ports.push(...nicsOf(`${fieldOf(adapter, "Id")}/${fieldOf(port, "Id")}`, addresses.map(String)));
      }
  const all = [...own, ...ports];
  return all.filter(({ mac }, index) => all.findIndex((other) => other.mac === mac) === index);
}

function nicsOf(name: string | undefined, addresses: (string | undefined)[]): Nic[] {
  const mac = addresses.map(normalMac).find(Boolean);
  return mac ? [{ name: name ?? mac, mac }] : [];
}

async function membersOf(client: Client, owner: unknown, collection: string): Promise<unknown[]> {
  return readEach(client, await client.members(linkAt(owner, collection)));
}

/** One at a time, as BMCs are small. */
async function readEach(client: Client, links: string[]): Promise<unknown[]> {
  const resources: unknown[] = [];
  for (const link of links.slice(0, MOST_MEMBERS)) resources.push(await client.readOptional(link));
  return resources;
}

function fieldOf(resource: unknown, field: string): string | undefined {
  const text = textAt(resource, field)?.trim();
  return text && !/^(n\/?a|not available|unknown)$/i.test(text) ? text : undefined;
}
