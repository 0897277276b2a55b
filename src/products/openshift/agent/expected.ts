import { parseAddress } from "../../../checks/addresses.ts";
import type { Host } from "../../../model/plan.ts";
import { type Replicas, replicasOf } from "../config/cluster.ts";
import type { Configs } from "../config/files.ts";
import { nodeEntries, UNNAMED_RENDEZVOUS } from "../config/nodes.ts";
import type { AgentHost } from "./state.ts";

export interface ExpectedHost {
  host: Host;
  /** Its MAC and IP addresses, in lower case. */
  addresses: string[];
}

/** What the install waits for, by the plan and the configs. */
export interface Expected {
  hosts: ExpectedHost[];
  replicas?: Replicas;
}

export function expectedOf(known: Host[], configs: Configs): Expected {
  const entries = nodeEntries(configs);
  const hosts: ExpectedHost[] = [];
  for (const host of known) {
    if (host.role === "bootstrap" || host.local || (host.name === UNNAMED_RENDEZVOUS && !host.bmc)) continue;
    const address = parseAddress(host.address)?.text;
    const entry = entries.find(
      (one, index) =>
        (one.nameField.text || `host-${index}`) === host.name ||
        one.addresses.some((own) => own.address.text === address),
    );
    const addresses = [
      ...(address ? [address] : []),
      ...(entry?.addresses.map((own) => own.address.text) ?? []),
      ...(entry?.macs.map(({ text }) => text.toLowerCase().replaceAll("-", ":")) ?? []),
    ].filter(Boolean);
    // The plan and agent-config may call one server by two names. The plan's comes first.
    if (!hosts.some((other) => other.addresses.some((own) => addresses.includes(own)))) hosts.push({ host, addresses });
  }
  return { hosts, replicas: configs.install && replicasOf(configs.install) };
}

export function isSameHost({ host, addresses }: ExpectedHost, seen: AgentHost): boolean {
  const short = (name: string): string | undefined => name.toLowerCase().split(".")[0];
  return short(host.name) === short(seen.name) || addresses.some((own) => seen.addresses.includes(own));
}
