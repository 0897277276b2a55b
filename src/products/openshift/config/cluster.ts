// What an install-config means, with the installer's defaults and older spellings. Bad values are left out.
import { type Address, contains, type Network, parseAddress, parseNetwork } from "../../../checks/addresses.ts";
import type { Field } from "./field.ts";

export interface PlacedAddress {
  field: Field;
  address: Address;
}

interface PlacedNetwork {
  /** The list itself, where the network is a default. */
  field: Field;
  network: Network;
}

export type NetworkKind = "machine" | "cluster" | "service";
export const NETWORK_KINDS: NetworkKind[] = ["machine", "cluster", "service"];

export const DEFAULT_NETWORKS = { machine: "10.0.0.0/16", cluster: "10.128.0.0/14", service: "172.30.0.0/16" };
const DEFAULT_REPLICAS = 3;
const OLD_KEYS = { machine: "machineCIDR", cluster: "clusterNetworks", service: "serviceCIDR" };

/** The fields that hold the CIDRs of one kind. Empty where the default applies. */
export function networkFields(install: Field, kind: NetworkKind): Field[] {
  const list = install.get("networking", `${kind}Network`).or(install.get("networking", OLD_KEYS[kind]));
  if (list.text) return [list];
  return list.items.map((item) => (kind === "service" || item.text ? item : item.get("cidr")));
}

export function networksOf(install: Field, kind: NetworkKind): PlacedNetwork[] {
  const written = networkFields(install, kind).map((field) => ({ field, text: field.text }));
  const fallback = { field: install.get("networking", `${kind}Network`), text: DEFAULT_NETWORKS[kind] };
  return (written.length > 0 ? written : [fallback]).flatMap(({ field, text }) => {
    const network = parseNetwork(text);
    return network ? [{ field, network }] : [];
  });
}

export function placedAddresses(fields: Field[]): PlacedAddress[] {
  return fields.flatMap((field) => {
    const address = parseAddress(field.text);
    return address ? [{ field, address }] : [];
  });
}

/** In lower case, and empty where none is set. */
export function platformOf(install: Field): string {
  const platform = install.get("platform");
  return (platform.keys.find((key) => platform.get(key).isSet) ?? "").toLowerCase();
}

function platformSection(install: Field): Field {
  return install.get("platform", platformOf(install));
}

export function vipFields(install: Field, use: "api" | "ingress"): Field[] {
  const list = platformSection(install).get(`${use}VIPs`).items;
  return list.length > 0 ? list : [platformSection(install).get(`${use}VIP`)].filter((field) => field.isSet);
}

export function vipsOf(install: Field, uses: ("api" | "ingress")[] = ["api", "ingress"]): PlacedAddress[] {
  return placedAddresses(uses.flatMap((use) => vipFields(install, use)));
}

/** The VIPs belong to a load balancer of the user's, not to the nodes. */
export function hasOwnLoadBalancer(install: Field): boolean {
  return platformSection(install).get("loadBalancer", "type").text === "UserManaged";
}

export interface Replicas {
  masters: number;
  arbiters: number;
  workers: number;
}

export function nodeCount({ masters, arbiters, workers }: Replicas): number {
  return masters + arbiters + workers;
}

export function replicasOf(install: Field): Replicas {
  const pools = install.get("compute").items;
  const count = (pool: Field): number =>
    pool.get("replicas").number ?? (pool.get("name").text === "edge" ? 0 : DEFAULT_REPLICAS);
  const workers = pools.length === 0 ? DEFAULT_REPLICAS : pools.reduce((sum, pool) => sum + count(pool), 0);
  const arbiters = install.get("arbiter", "replicas").number ?? 0;
  return { masters: count(install.get("controlPlane")), arbiters, workers };
}

export function isSingleNode(install: Field): boolean {
  return (
    replicasOf(install).masters === 1 && (replicasOf(install).workers === 0 || install.get("bootstrapInPlace").isSet)
  );
}

/** Such as `lab.example.com`. */
export function clusterDomain(install: Field): string | undefined {
  const parts = [install.get("metadata", "name").text, install.get("baseDomain").text.replace(/\.$/, "")];
  return parts.every((part) => /^[a-z\d]([a-z\d.-]*[a-z\d])?$/.test(part)) ? parts.join(".") : undefined;
}

export function mirrorRules(install: Field): Field[] {
  return install.get("imageDigestSources").or(install.get("imageContentSources")).items;
}

/** Each certificate in a PEM text. */
export function pemCertificates(text: string): string[] {
  return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

export function isInMachineNetwork(install: Field, address: Address): boolean {
  return networksOf(install, "machine").some(({ network }) => contains(network, address));
}

export function machineNetworkText(install: Field): string {
  return networksOf(install, "machine")
    .map(({ network }) => network.text)
    .join(", ");
}
