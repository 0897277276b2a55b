import type { Account } from "../bmc/controller.ts";
import type { Server } from "./discover.ts";
import { at, linkAt, listAt, textAt } from "./json.ts";

const MOST_ACCOUNTS = 32;
const MOST_PAGES = 5;
const MOST_ENTRIES = 500;
const MOST_SINGLE_READS = 30;
const READ_ONLY_ROLES = ["ReadOnly", "ReadOnlyUser", "User", "Callback", "None", "NoAccess"];
const STATUS_FIELDS = ["Manufacturer", "Model", "BiosVersion", "PowerState", "Status", "BootProgress", "Boot"];
// Hardware events, and Dell's and HPE's logs of jobs and media, as opposed to audit trails and dumps.
const EVENT_LOG = /\/(sel|iml|log1?|eventlog|standardlog|platformlog|faultlist|lclog|iel)\/?$/i;

export async function readAccount(
  { client, root }: Server,
  username: string | undefined,
): Promise<Account | undefined> {
  const service = await client.readOptional(linkAt(root, "AccountService"));
  for (const path of (await client.members(linkAt(service, "Accounts"))).slice(0, MOST_ACCOUNTS)) {
    const account = await client.readOptional(path);
    const role = textAt(account, "RoleId");
    if (role && textAt(account, "UserName") === username) return { role, canOperate: !READ_ONLY_ROLES.includes(role) };
  }
  return undefined;
}

export function clockOf({ managers }: Server): Date | undefined {
  const shown = managers.map((manager) => textAt(manager, "DateTime")).find(Boolean) ?? "";
  const time = new Date(/(Z|[+-]\d\d:?\d\d)$/.test(shown) ? shown : `${shown}Z`);
  return Number.isNaN(time.getTime()) ? undefined : time;
}

export function statusOf({ system, managers }: Server): string {
  const fields = Object.fromEntries(STATUS_FIELDS.map((field) => [field, at(system, field)]));
  const firmware = managers.map((manager) => textAt(manager, "FirmwareVersion")).find(Boolean);
  return `${JSON.stringify({ ...fields, BmcFirmware: firmware }, null, 2)}\n`;
}

/** One line an entry, oldest first. */
export async function readEventLog(server: Server): Promise<string | undefined> {
  const { client, system, managers } = server;
  const services: string[] = [];
  for (const owner of [system, ...managers]) services.push(...(await client.members(linkAt(owner, "LogServices"))));
  const known = services.filter((path) => EVENT_LOG.test(path));
  let text: string | undefined;
  for (const path of new Set(known.length > 0 ? known : services)) {
    const entries = await readEntries(server, linkAt(await client.readOptional(path), "Entries"));
    const lines = (entries ?? []).map((entry) =>
      ["Created", "Severity", "Message"].map((field) => textAt(entry, field) ?? "-").join(" "),
    );
    text = `${text ?? ""}${[`# ${path}${entries ? "" : " (could not be read)"}`, ...lines.sort().slice(-MOST_ENTRIES)].join("\n")}\n`;
  }
  return text;
}

async function readEntries({ client }: Server, first: string | undefined): Promise<unknown[] | undefined> {
  if (!first) return undefined;
  const members: unknown[] = [];
  for (let path: string | undefined = first, pages = 0; path && pages < MOST_PAGES; pages += 1) {
    const page = await client.readOptional(path);
    if (page === undefined && pages === 0) return undefined;
    members.push(...listAt(page, "Members"));
    path = textAt(page, "Members@odata.nextLink");
  }
  // Old firmware lists links in place of the entries.
  const entries = members.filter((member) => textAt(member, "Message"));
  for (const member of members.filter((member) => !textAt(member, "Message")).slice(-MOST_SINGLE_READS))
    entries.push(await client.readOptional(linkAt(member)));
  return entries;
}
