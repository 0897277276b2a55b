import { ADDRESS_BITS, type Family, overlaps, parseNetwork } from "../../../checks/addresses.ts";
import { fail, warn } from "../../../checks/verdicts.ts";
import { didYouMean } from "../../../formats/suggest.ts";
import { countOf } from "../../../formats/text.ts";
import type { Verdict } from "../../../model/check.ts";
import {
  DEFAULT_NETWORKS,
  NETWORK_KINDS,
  type NetworkKind,
  networkFields,
  networksOf,
  nodeCount,
  replicasOf,
} from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import { configCheck } from "./config-check.ts";
import type { Cluster } from "./install.ts";

// The etcd operator compares text, not ranges: 192.0.0.0/16 passes.
const RESERVED_PREFIXES = ["192.0.2.", "2001:db8:"];
const OVN = "OVNKubernetes";
const NETWORK_TYPES = [OVN, "OpenShiftSDN", "Calico", "Cilium", "CiscoACI", "Contrail", "Kuryr", "antrea", "ncp"];
const OVN_SUBNETS = [
  { use: "join", cidr: "100.64.0.0/16", movedBy: ["ipv4", "internalJoinSubnet"] },
  { use: "transit", cidr: "100.88.0.0/16", movedBy: ["ipv4", "internalTransitSwitchSubnet"] },
  { use: "masquerade", cidr: "169.254.0.0/17" },
  { use: "join", cidr: "fd98::/64", movedBy: ["ipv6", "internalJoinSubnet"] },
  { use: "transit", cidr: "fd97::/64", movedBy: ["ipv6", "internalTransitSwitchSubnet"] },
  { use: "masquerade", cidr: "fd69::/112" },
];
/** The network, gateway, management port and broadcast addresses of a node's subnet. */
const RESERVED_PER_NODE = 4;
/** About what a control-plane node runs before any workload. */
const PLATFORM_PODS = 50;

export const reservedNetworkCheck = configCheck({
  id: "openshift-reserved-network",
  summary: "The machine network is not one of the documentation ranges that the etcd operator refuses",
  passed: "The machine network is not reserved.",
  rules: [reservedNetworks],
  applies: () => true,
});

export const networksCheck = configCheck({
  id: "openshift-networks",
  summary: "machineNetwork is set; hostPrefix, address families and networkType fit; OVN's own subnets are free",
  passed: "The networks fit the cluster.",
  rules: [defaultMachineNetwork, hostPrefixes, nodeSubnets, ovnOverlaps, mixedFamilies, networkType],
});

function reservedNetworks({ config }: Cluster): Verdict[] {
  const machine = networksOf(config, "machine");
  const family = networksOf(config, "service")[0]?.network.family;
  // The operator stops at the first entry of the cluster's main family.
  const lastTested = machine.findIndex(({ network }) => network.family === family);
  return machine.flatMap(({ field, network }, index) => {
    if (!RESERVED_PREFIXES.some((prefix) => network.first.text.startsWith(prefix))) return [];
    const found = `The machine network ${network.text} is reserved for documentation`;
    const fix = "Give the hosts a real subnet, such as one in 10.0.0.0/8 or fd00::/8, and set machineNetwork to it.";
    if (lastTested !== -1 && index > lastTested)
      return [warn(`${found}, and is not meant to be routed.`, fix, field.place)];
    return [fail(`${found}. The etcd operator refuses it, so the bootstrap would time out.`, fix, field.place)];
  });
}

function defaultMachineNetwork({ config }: Cluster): Verdict[] {
  const isOnPremises = ["none", "baremetal", "external"].some((name) => config.get("platform", name).isSet);
  if (!isOnPremises || networkFields(config, "machine").length > 0) return [];
  const message = `networking.machineNetwork is not set, so the installer takes ${DEFAULT_NETWORKS.machine}.`;
  return [warn(message, "Set it to the subnet of the hosts.", config.get("networking").place)];
}

/** Other plugins divide the cluster network by their own rules. */
export function usesHostPrefix(config: Field): boolean {
  return ["", "ovnkubernetes", "openshiftsdn"].includes(config.get("networking", "networkType").text.toLowerCase());
}

export function podNetworks(config: Field): { hostPrefix: Field; family: Family; prefix: number }[] {
  return config.get("networking", "clusterNetwork").items.flatMap((entry) => {
    const network = parseNetwork(entry.get("cidr").text);
    return network ? [{ ...network, hostPrefix: entry.get("hostPrefix").or(entry.get("hostSubnetLength")) }] : [];
  });
}

function hostPrefixes({ config }: Cluster): Verdict[] {
  return podNetworks(config).flatMap(({ hostPrefix, family }) => {
    const { number: length = 0, place } = hostPrefix;
    const fix = `Set it to ${family === 4 ? 23 : 64}.`;
    if (length > ADDRESS_BITS[family])
      return [fail(`hostPrefix ${length} is no IPv${family} prefix length.`, fix, place)];
    const pods = Math.max(0, 2 ** (ADDRESS_BITS[family] - length) - RESERVED_PER_NODE);
    if (pods >= PLATFORM_PODS || !usesHostPrefix(config)) return [];
    const message = `hostPrefix ${length} leaves a node room for ${countOf(pods, "pod")}, and OpenShift itself runs about ${PLATFORM_PODS}.`;
    return [(pods === 0 ? fail : warn)(message, fix, place)];
  });
}

function nodeSubnets({ config }: Cluster): Verdict[] {
  const replicas = replicasOf(config);
  const nodes = nodeCount(replicas);
  return [4, 6].flatMap((wanted) => {
    const entries = podNetworks(config).filter(({ family }) => family === wanted);
    const spareBits = entries.map(({ hostPrefix, prefix }) => (hostPrefix.number ?? -1) - prefix);
    const subnets = spareBits.reduce((sum, bits) => sum + 2 ** bits, 0);
    if (!entries[0] || !usesHostPrefix(config) || spareBits.some((bits) => bits < 0) || subnets >= nodes) return [];
    const message = `The IPv${wanted} cluster network splits into ${countOf(subnets, "node subnet")}, for ${nodes} nodes.`;
    // Without `compute`, the number of workers is only the installer's guess.
    const judge = subnets < replicas.masters || config.get("compute").isSet ? fail : warn;
    return [judge(message, "Make clusterNetwork larger, or raise hostPrefix.", entries[0].hostPrefix.place)];
  });
}

function ovnOverlaps({ config }: Cluster): Verdict[] {
  if (!["", OVN.toLowerCase()].includes(config.get("networking", "networkType").text.toLowerCase())) return [];
  return OVN_SUBNETS.flatMap(({ use, cidr, movedBy }) => {
    const moved = movedBy && config.get("networking", "ovnKubernetesConfig", ...movedBy).text;
    const internal = parseNetwork(moved || cidr);
    return NETWORK_KINDS.flatMap((kind) =>
      networksOf(config, kind)
        .filter(({ network }) => internal && overlaps(network, internal))
        .map(({ field, network }) =>
          warn(
            `The ${kind} network ${network.text} overlaps ${internal?.text}, the ${use} subnet of ${OVN}. Newer installers refuse that.`,
            `Choose another range, or move the ${use} subnet in the network operator's config.`,
            field.place,
          ),
        ),
    );
  });
}

function mixedFamilies({ config }: Cluster): Verdict[] {
  const familiesOf = (kind: NetworkKind): string =>
    [...new Set(networksOf(config, kind).map(({ network }) => `IPv${network.family}`))].sort().join(" and ");
  const [machine, cluster, service] = NETWORK_KINDS.map(familiesOf);
  // Hosts may have a family that the cluster does not use.
  if (!machine || !cluster || !service || (cluster === service && machine.includes(cluster))) return [];
  return [
    warn(
      `The machine network is ${machine}, the cluster network ${cluster} and the service network ${service}. The network operator needs them alike.`,
      "List the same address families in all three.",
      config.get("networking", cluster === service ? "machineNetwork" : "serviceNetwork").place,
    ),
  ];
}

function networkType({ config }: Cluster): Verdict[] {
  const { text, place } = config.get("networking", "networkType");
  if (text === "" || NETWORK_TYPES.includes(text)) return [];
  const message = `networkType "${text}" counts as a third-party plugin. Without its manifests the nodes stay NotReady.`;
  return [warn(message + didYouMean(text, NETWORK_TYPES), `Set it to ${OVN}, or add the plugin's manifests.`, place)];
}
