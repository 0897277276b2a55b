import { asBoolean } from "../../../formats/schema-parts.ts";
import type { Bmc, Host, Role } from "../../../model/plan.ts";
import { isInMachineNetwork, type PlacedAddress, placedAddresses, replicasOf } from "./cluster.ts";
import type { Field } from "./field.ts";
import type { Configs } from "./files.ts";

type Documents = Pick<Configs, "install" | "agent">;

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
  const roles = rolesOf(entries, configs.install ? replicasOf(configs.install).masters : 0);
  const twins = new Map(baremetalEntries(configs).map((entry) => [entry.title, entry]));
  const hosts = entries.map((entry, index): Host => {
    const twin = configs.agent ? (twins.get(entry.title) ?? entry) : entry;
    const name = entry.nameField.text || `host-${index}`;
    return {
      ...coreHost(name, roles[index], mainAddress(entry, configs), entry.field),
      bmc: bmcOf(twin.field.get("bmc")),
    };
  });

  const [rendezvous] = placedAddresses(configs.agent ? [configs.agent.get("rendezvousIP")] : []);
  const isListed = entries.some(({ addresses }) =>
    addresses.some(({ address }) => address.text === rendezvous?.address.text),
  );
  if (rendezvous && !isListed) {
    const [only] = hosts;
    if (only && !only.address && hosts.length === 1 && configs.install && replicasOf(configs.install).masters === 1) {
      only.address = rendezvous.address.text;
    } else hosts.push(coreHost("rendezvous", "master", rendezvous.address.text, rendezvous.field));
  }
  const staticIp = configs.install?.get("platform", "baremetal", "bootstrapExternalStaticIP");
  const [bootstrap] = placedAddresses(staticIp && !configs.agent ? [staticIp] : []);
  if (bootstrap) hosts.push(coreHost("bootstrap", "bootstrap", bootstrap.address.text, bootstrap.field));
  return hosts;
}

function coreHost(name: string, role: Role | undefined, address: string | undefined, field: Field): Host {
  return { name, role, address, ssh: { user: "core" }, disks: [], place: field.place };
}

// Hosts without a role fill the control plane first.
function rolesOf(entries: NodeEntry[], masters: number): (Role | undefined)[] {
  const written = entries.map(({ field }) => field.get("role").text);
  let open = masters - written.filter((role) => role === "master").length;
  return written.map((role) => {
    if (role === "master" || role === "worker") return role;
    if (role !== "" || masters === 0) return undefined;
    return open-- > 0 ? "master" : "worker";
  });
}

function mainAddress({ addresses }: NodeEntry, { install }: Documents): string | undefined {
  const inside = install && addresses.find(({ address }) => isInMachineNetwork(install, address));
  return (inside ?? addresses[0])?.address.text;
}

function bmcOf(bmc: Field): Bmc | undefined {
  if (!bmc.get("address").text) return undefined;
  return {
    address: bmc.get("address").text,
    username: bmc.get("username").text || undefined,
    password: bmc.get("password").text || undefined,
    disableCertificateVerification: asBoolean(bmc.get("disableCertificateVerification").text),
  };
}
