import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseAddress } from "../../../checks/addresses.ts";
import { fail, warn } from "../../../checks/verdicts.ts";
import { asBoolean } from "../../../formats/schema-parts.ts";
import type { Verdict } from "../../../model/check.ts";
import {
  hasOwnLoadBalancer,
  isInMachineNetwork,
  machineNetworkText,
  networksOf,
  nodeCount,
  type PlacedAddress,
  placedAddresses,
  replicasOf,
  vipsOf,
} from "../config/cluster.ts";
import { baremetalEntries, type NodeEntry, nodeEntries } from "../config/nodes.ts";
import { configCheck, repeats } from "./config-check.ts";
import type { Cluster } from "./install.ts";

interface OwnedAddress extends PlacedAddress {
  /** Such as `master-0` or `the rendezvous host`. */
  owner: string;
}

export const addressesCheck = configCheck({
  id: "openshift-addresses",
  summary: "The VIPs, the rendezvous address and the static addresses lie in the machine network and differ",
  passed: "The addresses fit the machine network and each other.",
  rules: [edgeAddresses, takenVips, staticAddresses, sharedAddresses, rendezvousAddress],
});

function entriesOf({ configs, method }: Cluster): NodeEntry[] {
  return method === "agent" ? nodeEntries(configs) : baremetalEntries(configs);
}

function rendezvousOf({ configs, method }: Cluster): PlacedAddress | undefined {
  return placedAddresses(method === "agent" && configs.agent ? [configs.agent.get("rendezvousIP")] : [])[0];
}

function staticsOf(cluster: Cluster): OwnedAddress[] {
  const bootstrap = cluster.config.get("platform", "baremetal", "bootstrapExternalStaticIP");
  return [
    ...entriesOf(cluster).flatMap(({ addresses, title }) => addresses.map((placed) => ({ ...placed, owner: title }))),
    ...placedAddresses(cluster.method === "ipi" ? [bootstrap] : []).map((placed) => ({
      ...placed,
      owner: "the bootstrap host",
    })),
  ];
}

function hostAddresses(cluster: Cluster): OwnedAddress[] {
  const rendezvous = rendezvousOf(cluster);
  return [...staticsOf(cluster), ...(rendezvous ? [{ ...rendezvous, owner: "the rendezvous host" }] : [])];
}

function edgeAddresses(cluster: Cluster): Verdict[] {
  const { config } = cluster;
  const subnets = networksOf(config, "machine").filter(({ network }) => network.family === 4 && network.prefix < 31);
  return [...vipsOf(config), ...hostAddresses(cluster)].flatMap(({ address, field }) =>
    subnets.flatMap(({ network }) => {
      const edge = address.text === network.last.text ? "broadcast" : address.text === network.first.text && "network";
      const message = `${address.text} is the ${edge} address of ${network.text}, which no host can hold.`;
      return edge ? [fail(message, "Choose a free address inside the subnet.", field.place)] : [];
    }),
  );
}

function takenVips(cluster: Cluster): Verdict[] {
  if (hasOwnLoadBalancer(cluster.config)) return [];
  const vips = vipsOf(cluster.config).map(({ address }) => address.text);
  const inConfigs = hostAddresses(cluster).map(({ address, owner, field }) => ({ address, owner, place: field.place }));
  const inPlan = cluster.plan.hosts
    .map(({ address, name, place }) => ({ address: parseAddress(address), owner: name, place }))
    .filter(({ address }) => !inConfigs.some((known) => known.address.text === address?.text));
  return [...inConfigs, ...inPlan]
    .filter(({ address }) => address && vips.includes(address.text))
    .map(({ address, owner, place }) =>
      fail(
        `${address?.text} is both a VIP and the address of ${owner}.`,
        "A VIP moves between hosts, so give it an address that none has.",
        place,
      ),
    );
}

function usesDhcp({ field }: NodeEntry): boolean {
  const switches = field
    .get("networkConfig")
    .descendants.filter(({ path }) => ["dhcp", "autoconf"].includes(String(path.at(-1))));
  return switches.some(({ text }) => asBoolean(text));
}

/** Whether every host must be in it. The agent installer leaves that to the user where the nodes hold no VIPs. */
function needsMachineNetwork({ config, method }: Cluster): boolean {
  return method === "agent" && (vipsOf(config).length > 0 || replicasOf(config).workers === 0);
}

function staticAddresses(cluster: Cluster): Verdict[] {
  const { config } = cluster;
  return entriesOf(cluster).flatMap((entry) => {
    const { addressFields, addresses, title, field } = entry;
    const invalid = addressFields.filter(({ text }) => !parseAddress(text.replace(/\/\d+$/, "")));
    if (invalid.length > 0) {
      return invalid.map(({ text, place }) => fail(`"${text}" is no address.`, "Correct it.", place));
    }
    const [first] = addresses;
    if (!first || addresses.some(({ address }) => isInMachineNetwork(config, address))) return [];
    // DHCP may bring the right address, and workers may live in a routed subnet.
    const isCertain = !usesDhcp(entry) && (field.get("role").text === "master" || needsMachineNetwork(cluster));
    return [
      (isCertain ? fail : warn)(
        `${title} has no static address in the machine network ${machineNetworkText(config)}, only ${first.address.text}.`,
        "Correct the address, or add its subnet to machineNetwork.",
        first.field.place,
      ),
    ];
  });
}

function sharedAddresses(cluster: Cluster): Verdict[] {
  return repeats(staticsOf(cluster), ({ address }) => address.text).map(([{ address, owner, field }, first]) =>
    // Separate side networks may use the same addresses.
    (isInMachineNetwork(cluster.config, address) ? fail : warn)(
      `${first.owner} and ${owner} both have the address ${address.text}.`,
      "Give each its own.",
      field.place,
    ),
  );
}

function rendezvousAddress(cluster: Cluster): Verdict[] {
  const { config, configs, method } = cluster;
  if (method !== "agent") return [];
  const entries = entriesOf(cluster);
  const fix = "Set rendezvousIP in agent-config.yaml to the address of one master.";
  const rendezvous = rendezvousOf(cluster);
  if (!rendezvous) {
    const field = configs.agent?.get("rendezvousIP");
    const hasOtherSource =
      entries.some(({ addressFields }) => addressFields.length > 0) ||
      (configs.folder !== undefined && existsSync(join(configs.folder, "cluster-manifests/nmstateconfig.yaml")));
    // A malformed address and an unreadable agent-config are reported as such.
    if (field?.isSet || hasOtherSource || configs.problems.length > 0 || (!field && !configs.installFile)) return [];
    return [
      fail("There is no rendezvousIP, and no host has a static address to take it from.", fix, (field ?? config).place),
    ];
  }
  const { address, field } = rendezvous;
  if (!isInMachineNetwork(config, address)) {
    const message = `rendezvousIP ${address.text} is outside the machine network ${machineNetworkText(config)}.`;
    return [fail(message, `${fix} Or correct machineNetwork.`, field.place)];
  }
  const holder = entries.find(({ addresses }) => addresses.some((own) => own.address.text === address.text));
  if (holder?.field.get("role").text === "worker") {
    return [fail(`rendezvousIP ${address.text} belongs to the worker ${holder.title}.`, fix, field.place)];
  }
  const areAllStatic =
    entries.length >= nodeCount(replicasOf(config)) &&
    entries.every((entry) => entry.addresses.length > 0 && !usesDhcp(entry));
  if (holder || !areAllStatic) return [];
  return [fail(`Every host has a static address, and none has the rendezvousIP ${address.text}.`, fix, field.place)];
}
