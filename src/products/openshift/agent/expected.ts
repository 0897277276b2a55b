import { type Address, parseAddress } from "../../../checks/addresses.ts";
import { normalMac } from "../../../model/inventory.ts";
import type { Host } from "../../../model/plan.ts";
import { isInMachineNetwork, type Replicas, replicasOf, vipsOf } from "../config/cluster.ts";
import type { Configs } from "../config/files.ts";
import { nodeEntries, UNNAMED_RENDEZVOUS } from "../config/nodes.ts";
import { rendezvousOf } from "./service.ts";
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
  rendezvous?: string;
  vips?: string[];
  isInCluster?(address: Address): boolean;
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
      ...(entry?.macs.map(({ text }) => normalMac(text) ?? text.toLowerCase()) ?? []),
    ].filter(Boolean);
    // The plan and agent-config may call one server by two names. The plan's comes first.
    if (!hosts.some((other) => other.addresses.some((own) => addresses.includes(own)))) hosts.push({ host, addresses });
  }
  const { install } = configs;
  return {
    hosts,
    rendezvous: rendezvousOf(configs),
    replicas: install && replicasOf(install),
    vips: install && vipsOf(install).map(({ address }) => address.text),
    isInCluster: (address) => install !== undefined && isInMachineNetwork(install, address),
  };
}

export function isSameHost({ host, addresses }: ExpectedHost, seen: AgentHost): boolean {
  return isSameName(host.name, seen.name) || addresses.some((own) => seen.addresses.includes(own));
}

export function isSameName(one: string, other: string): boolean {
  const short = (name: string): string | undefined => name.toLowerCase().split(".")[0];
  return short(one) === short(other);
}
