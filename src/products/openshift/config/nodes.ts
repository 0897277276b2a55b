import { asBoolean } from "../../../formats/schema-parts.ts";
import { normalMac } from "../../../model/inventory.ts";
import type { Bmc, Host, Role } from "../../../model/plan.ts";
import { isInMachineNetwork, type PlacedAddress, placedAddresses, type Replicas, replicasOf } from "./cluster.ts";
import type { Field } from "./field.ts";
import type { Configs } from "./files.ts";

type Documents = Pick<Configs, "install" | "agent">;

/** Stands for whichever host DHCP gives the rendezvous address. */
export const UNNAMED_RENDEZVOUS = "rendezvous";

/** One host's entry in either config. */
export interface NodeEntry {
  field: Field;
  nameField: Field;
  /** Its name, or its position where it has none. */
  title: string;
  macs: Field[];
  /** The fields of its static addresses, valid or not. */
  addressFields: Field[];
  addresses: PlacedAddress[];
}

export function baremetalEntries({ install }: Documents): NodeEntry[] {
  const hosts = install?.get("platform", "baremetal", "hosts").items ?? [];
  return hosts.map((field) => entryOf(field, field.get("name"), [field.get("bootMACAddress")]));
}

export function agentEntries({ agent }: Documents): NodeEntry[] {
  const macsOf = (field: Field): Field[] => field.get("interfaces").items.map((nic) => nic.get("macAddress"));
  return (agent?.get("hosts").items ?? []).map((field) => entryOf(field, field.get("hostname"), macsOf(field)));
}

/** The agent installer reads install-config's hosts only where agent-config has none. */
export function nodeEntries(configs: Documents): NodeEntry[] {
  const entries = agentEntries(configs);
  return entries.length > 0 ? entries : baremetalEntries(configs);
}

function entryOf(field: Field, nameField: Field, macs: Field[]): NodeEntry {
  const addressFields = field
    .get("networkConfig", "interfaces")
    .items.filter((nic) => !["down", "absent"].includes(nic.get("state").text))
    .flatMap((nic) => [nic.get("ipv4"), nic.get("ipv6")])
    .filter((stack) => asBoolean(stack.get("enabled").text) !== false)
    .flatMap((stack) => stack.get("address").items.map((item) => item.get("ip")));
  const title = nameField.text || field.name;
  return { field, nameField, title, macs, addressFields, addresses: placedAddresses(addressFields) };
}

/** The DNS servers in the hosts' static network settings. */
export function staticResolvers(configs: Documents): string[] {
  const fields = nodeEntries(configs).flatMap(
    ({ field }) => field.get("networkConfig", "dns-resolver", "config", "server").items,
  );
  return [...new Set(placedAddresses(fields).map(({ address }) => address.text))];
}

/** The hosts that the configs name, with the bootstrap or rendezvous host where it is not one of them. */
export function hostsOf(configs: Documents): Host[] {
  const entries = nodeEntries(configs);
  const roles = rolesOf(entries, configs.install && replicasOf(configs.install));
  const twins = new Map(baremetalEntries(configs).map((entry) => [entry.title, entry]));
  const fencing = fencingBmcs(configs);
  const hosts = entries.map((entry, index): Host => {
    const twin = configs.agent ? (twins.get(entry.title) ?? entry) : entry;
    const name = entry.nameField.text || `host-${index}`;
    return {
      ...coreHost(name, roles[index], mainAddress(entry, configs), entry.field),
      macs: entry.macs.flatMap(({ text, place }) => (text ? { mac: normalMac(text) ?? text, place } : [])),
      bmc: bmcOf(twin.field.get("bmc")) ?? fencing.get(name),
    };
  });
  // With DHCP, the fencing entries may be all that names the two masters.
  for (const [name, bmc] of fencing) {
    const field = configs.install?.get("controlPlane", "fencing");
    if (field && entries.length === 0) hosts.push({ ...coreHost(name, "master", undefined, field), bmc });
  }

  const [rendezvous] = placedAddresses(configs.agent ? [configs.agent.get("rendezvousIP")] : []);
  const isListed = entries.some(({ addresses }) =>
    addresses.some(({ address }) => address.text === rendezvous?.address.text),
  );
  if (rendezvous && !isListed) {
    const [only] = hosts;
    if (only && !only.address && hosts.length === 1 && configs.install && replicasOf(configs.install).masters === 1) {
      only.address = rendezvous.address.text;
    } else hosts.push(coreHost(UNNAMED_RENDEZVOUS, "master", rendezvous.address.text, rendezvous.field));
  }
  const staticIp = configs.install?.get("platform", "baremetal", "bootstrapExternalStaticIP");
  const [bootstrap] = placedAddresses(staticIp && !configs.agent ? [staticIp] : []);
  if (bootstrap) hosts.push(coreHost("bootstrap", "bootstrap", bootstrap.address.text, bootstrap.field));
  return hosts;
}

function coreHost(name: string, role: Role | undefined, address: string | undefined, field: Field): Host {
  return { name, role, address, ssh: { user: "core" }, disks: [], place: field.place };
}

// Hosts without a role fill the masters first, and then the arbiters.
function rolesOf(entries: NodeEntry[], replicas: Replicas | undefined): (Role | undefined)[] {
  const written = entries.map(({ field }) => field.get("role").text);
  const named = (wanted: Role): number => written.filter((role) => role === wanted).length;
  let masters = (replicas?.masters ?? 0) - named("master");
  let arbiters = (replicas?.arbiters ?? 0) - named("arbiter");
  return written.map((role) => {
    if (role === "master" || role === "arbiter" || role === "worker") return role;
    if (role !== "" || !replicas?.masters) return undefined;
    return masters-- > 0 ? "master" : arbiters-- > 0 ? "arbiter" : "worker";
  });
}

function mainAddress({ addresses }: NodeEntry, { install }: Documents): string | undefined {
  const inside = install && addresses.find(({ address }) => isInMachineNetwork(install, address));
  return (inside ?? addresses[0])?.address.text;
}

/** The BMCs of a two-node cluster's masters, by host name. */
function fencingBmcs({ install }: Documents): Map<string, Bmc | undefined> {
  const entries = install?.get("controlPlane", "fencing", "credentials").items ?? [];
  const named = entries.filter((entry) => entry.get("hostname").text);
  return new Map(named.map((entry) => [entry.get("hostname").text, bmcOf(entry)]));
}

function bmcOf(bmc: Field): Bmc | undefined {
  if (!bmc.get("address").text) return undefined;
  return {
    address: bmc.get("address").text,
    username: bmc.get("username").text || undefined,
    password: bmc.get("password").text || undefined,
    disableCertificateVerification:
      bmc.get("certificateVerification").text === "Disabled" ||
      asBoolean(bmc.get("disableCertificateVerification").text),
  };
}
