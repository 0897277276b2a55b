import { pauses, RESET_BMC, restartPauses } from "../bmc/confirm.ts";
import { HardwareError } from "../failure.ts";
import type { Client } from "./client.ts";
import { at, linkAt, linksAt, textAt } from "./json.ts";
import { expectOk } from "./reply.ts";
import { SERVICE_ROOT } from "./session.ts";

const LISTED_SYSTEMS = 4;

/** One server, as its resources stood at login. */
export interface Server {
  client: Client;
  path: string;
  root: unknown;
  system: unknown;
  managers: unknown[];
}

export async function discover(client: Client, systemPath: string | undefined): Promise<Server> {
  const root = await client.readOptional(SERVICE_ROOT);
  const collection = linkAt(root, "Systems");
  const path = systemPath ?? (await onlySystem(client, collection));
  let system = await readSystem(client, path);
  if (system === undefined) {
    const systems = await systemsOf(client, collection);
    // It may have come back during that wait.
    system = await readSystem(client, path);
    if (system === undefined) throw chooseSystem(`the BMC has no system at ${path}`, systems);
  }
  const managers: unknown[] = [];
  for (const link of await managerLinks(client, root, system)) managers.push(await client.readOptional(link));
  return { client, path: linkAt(system) ?? path, root, system, managers };
}

async function readSystem(client: Client, path: string): Promise<unknown> {
  const reply = await client.get(path);
  const system = reply.status === 404 ? undefined : expectOk(`read ${path}`, reply).body;
  return isSystem(system) ? system : undefined;
}

function isSystem(resource: unknown): boolean {
  return at(resource, "PowerState") !== undefined || at(resource, "Boot") !== undefined;
}

async function onlySystem(client: Client, collection: string | undefined): Promise<string> {
  const systems = await systemsOf(client, collection);
  if (systems.length === 1 && systems[0]) return systems[0];
  throw chooseSystem(`the BMC manages ${systems.length} systems, and its address names none`, systems);
}

/** The collection is empty for a while after a BMC has been reset. */
async function systemsOf(client: Client, collection: string | undefined): Promise<string[]> {
  if (!collection) {
    const fix = "Check bmc.address and turn on Redfish in the BMC, or use an ipmi:// address.";
    throw new HardwareError("bmc-misconfigured", `no Redfish service answers at ${SERVICE_ROOT}`, fix);
  }
  const pause = pauses(client.patience.confirmSeconds, client.patience.signal);
  const awaitRestart = restartPauses(client.patience);
  do {
    const systems = linksAt(await client.read(collection), "Members");
    if (systems.length > 0) return systems;
  } while ((await pause()) || (await awaitRestart("the BMC lists no system")));
  throw new HardwareError("bmc-busy", "the BMC lists no system", RESET_BMC);
}

export async function managerLinks(client: Client, root: unknown, system: unknown): Promise<string[]> {
  const own = linksAt(system, "Links", "ManagedBy");
  if (own.length > 0) return own;
  const all = await client.members(linkAt(root, "Managers"));
  if (all.length === 1) return all;
  // On a Cray blade only the manager knows of the link.
  const managing: string[] = [];
  for (const link of all) {
    const servers = linksAt(await client.readOptional(link), "Links", "ManagerForServers");
    if (servers.some((server) => server === linkAt(system))) managing.push(link);
  }
  return managing;
}

function chooseSystem(message: string, systems: string[]): HardwareError {
  const listed = `${systems.slice(0, LISTED_SYSTEMS).join(", ")}${systems.length > LISTED_SYSTEMS ? ", ..." : ""}`;
  return new HardwareError("bmc-misconfigured", message, `End bmc.address with the system's path: ${listed}`);
}

export function isMadeBy({ system, root }: Pick<Server, "system" | "root">, vendor: RegExp): boolean {
  return vendor.test(`${textAt(system, "Manufacturer") ?? ""} ${textAt(root, "Vendor") ?? ""}`);
}

/** The number that starts an iDRAC's model: 14 to 16 are iDRAC9, and 17 on iDRAC10. */
export function dellGeneration(manager: unknown): number | undefined {
  return Number(/^(\d+)G\b/.exec(textAt(manager, "Model") ?? "")?.[1]) || undefined;
}
