import type { RedfishAddress } from "../bmc/address.ts";
import type { ConsoleAddress } from "../bmc/controller.ts";
import { isMadeBy, type Server } from "./discover.ts";
import { at, linkAt, numberAt, textAt } from "./json.ts";

/** What to type in the BMC's own shell, for the vendors whose Redfish does not say. */
const ENTRY_COMMANDS: [RegExp, string][] = [
  [/\bdell\b/i, "console com2"],
  [/\bhpe?\b/i, "vsp"],
  [/lenovo/i, "console 1"],
];

interface ConsoleFacts extends Pick<Server, "system" | "root"> {
  /** The manager's NetworkProtocol resource. */
  protocols: unknown;
}

export async function readConsoles(server: Server, address: RedfishAddress): Promise<ConsoleAddress[]> {
  const link = server.managers.map((manager) => linkAt(manager, "NetworkProtocol")).find(Boolean);
  return consolesOf({ ...server, protocols: await server.client.readOptional(link) }, address);
}

/** Best first. The manager's own `SerialConsole` is no guide: iDRAC lists none, and iLO lists IPMI while it is off. */
export function consolesOf(facts: ConsoleFacts, { hostname, port, tls }: RedfishAddress): ConsoleAddress[] {
  const { system, protocols } = facts;
  // Behind a forwarded port, the address's other ports are another machine's, which must not get the password.
  if ((numberAt(protocols, tls ? "HTTPS" : "HTTP", "Port") ?? port) !== port) return [];
  const portOf = (name: string, usual: number): number | undefined => {
    const switches = [at(system, "SerialConsole", name, "ServiceEnabled"), at(protocols, name, "ProtocolEnabled")];
    if (switches.includes(false) || !switches.includes(true)) return undefined;
    return numberAt(system, "SerialConsole", name, "Port") ?? numberAt(protocols, name, "Port") ?? usual;
  };
  const consoles: ConsoleAddress[] = [];
  const ipmiPort = portOf("IPMI", 623);
  if (ipmiPort) consoles.push({ protocol: "ipmi", hostname, port: ipmiPort, privilege: "ADMINISTRATOR" });

  const sshPort = portOf("SSH", 22);
  const ssh = at(system, "SerialConsole", "SSH");
  const hasOwnPort = at(ssh, "SharedWithManagerCLI") !== true && sshPort !== (numberAt(protocols, "SSH", "Port") ?? 22);
  // On a port of its own, whatever is typed would reach the host.
  const command = hasOwnPort
    ? undefined
    : (textAt(ssh, "ConsoleEntryCommand") ?? ENTRY_COMMANDS.find(([vendor]) => isMadeBy(facts, vendor))?.[1]);
  if (sshPort && (hasOwnPort || command)) consoles.push({ protocol: "ssh", hostname, port: sshPort, command });
  return consoles;
}
