import { type Address, parseAddress } from "../../../checks/addresses.ts";
import { nameService, REFUSED } from "../../../checks/dns.ts";
import { fail, pass, skip, warn } from "../../../checks/verdicts.ts";
import { readKubeconfig } from "../../../http/kubeconfig.ts";
import { proxyFromEnvironment } from "../../../http/proxy.ts";
import { hostOf } from "../../../http/urls.ts";
import type { Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import type { Host } from "../../../model/plan.ts";
import { kubeconfigIn } from "../cluster/kubeconfig.ts";
import {
  clusterDomain,
  hasOwnLoadBalancer,
  isInMachineNetwork,
  isSingleNode,
  platformOf,
  vipsOf,
} from "../config/cluster.ts";
import type { Cluster } from "./install.ts";
import { ANY_LABEL, labCheck, lookUp, nodeNameService, nodeResolvers, patienceOf } from "./lab-check.ts";

const NAME_THE_RESOLVER =
  "If the nodes use another DNS server, name it in the plan as `openshift: { resolver: ADDRESS }`.";

type Label = "api" | "api-int" | "*.apps";

export const dnsCheck = labCheck({
  id: "openshift-dns",
  summary: "`api`, `api-int` and `*.apps` resolve, as far as the install method needs them, and to the right addresses",
  refusesWaits: true,
  probes(cluster, lab) {
    const domain = labDomain(cluster);
    const labels: Label[] = dependsOnLabDns(cluster) ? ["api", "api-int", "*.apps"] : ["api", "*.apps"];
    return domain ? labels.map((label) => ({ run: () => judgeRecord(lab, cluster, label, domain) })) : [];
  },
});

export const wildcardCheck = labCheck({
  id: "openshift-dns-wildcard",
  summary: "No wildcard record stands directly under the cluster's domain",
  probes(cluster, lab) {
    const domain = labDomain(cluster);
    async function run(): Promise<Verdict> {
      const { records, problem } = await lookUp(lab, cluster, `${ANY_LABEL}.${domain}`);
      if (problem) return unanswered(cluster, `*.${domain}`, problem);
      if (records.length === 0) return pass(`There is no wildcard *.${domain}.`);
      const isCertain = cluster.method === "agent" && nodeResolvers(cluster).length > 0;
      return (isCertain ? fail : warn)(
        `Every name under ${domain} resolves to ${records.join(", ")}. Pods search that domain, so they would find outside names there, and the agent installer refuses it.`,
        `Remove the record *.${domain}, and keep *.apps.${domain}. In dnsmasq, write host-record= rather than address=/${domain}/.`,
      );
    }
    return domain ? [{ run }] : [];
  },
});

export const hostRecordsCheck = labCheck({
  id: "openshift-dns-hosts",
  summary: "Each node has an address record and a PTR record, where the install method takes names from DNS",
  probes(cluster, lab) {
    const domain = labDomain(cluster);
    if (!domain || (cluster.method === "agent" && !dependsOnLabDns(cluster))) return [];
    return lab.knownHosts.flatMap((host) => {
      const address = parseAddress(host.address);
      if (!host.role || !address || !isInMachineNetwork(cluster.config, address)) return [];
      return [{ host: host.name, run: () => judgeHost(lab, cluster, host, address, domain) }];
    });
  },
});

/** The cluster's domain, unless a cloud makes the records during the install. */
export function labDomain({ config }: Cluster): string | undefined {
  const isOnPremises = ["none", "external", "baremetal", "vsphere", "nutanix"].includes(platformOf(config));
  return isOnPremises ? clusterDomain(config) : undefined;
}

/** Otherwise the nodes serve the cluster's names to themselves, and only clients need the records. */
function dependsOnLabDns({ config, method }: Cluster): boolean {
  if (method === "agent" && isSingleNode(config)) return false;
  return (
    ["none", "external"].includes(platformOf(config)) || (hasOwnLoadBalancer(config) && vipsOf(config).length === 0)
  );
}

function unanswered(cluster: Cluster, name: string, problem: string): Verdict {
  return skip(`Cannot ask ${nodeNameService(cluster).title} for ${name}: ${problem}.`);
}

async function judgeRecord(lab: Lab, cluster: Cluster, label: Label, domain: string): Promise<Verdict> {
  const name = `${label}.${domain}`;
  const { records, problem } = await lookUp(lab, cluster, name.replace("*", ANY_LABEL));
  if (problem === REFUSED) {
    const message = `${name} is refused by ${nodeNameService(cluster).title}: it does not know the name, or does not serve this machine.`;
    return warn(message, "Add the record, if it is missing.");
  }
  if (problem) return unanswered(cluster, name, problem);
  const isNodesOwn = nodeResolvers(cluster).length > 0;
  const expected = expectedAddresses(lab, cluster, label);
  if (records.length === 0) {
    const target = expected.join(" and ") || (isSingleNode(cluster.config) ? "the node" : "the load balancer");
    const isNeededHere =
      label === "api" && resolvesApiHere(lab, cluster, name) && !(isNodesOwn && (await isKnownHere(cluster, name)));
    return ((isNodesOwn && dependsOnLabDns(cluster)) || isNeededHere ? fail : warn)(
      `${name} is unknown to ${nodeNameService(cluster).title}.`,
      `Add a record for it that points to ${target}.${isNodesOwn ? "" : ` ${NAME_THE_RESOLVER}`}`,
    );
  }
  const found = `${name} resolves to ${records.join(", ")}`;
  if (expected.length > 0 && !records.some((record) => expected.includes(record))) {
    // Any other address may be a proxy in front of the VIP.
    const isSwapped = vipsOf(cluster.config).some(({ address }) => records.includes(address.text));
    return (isSwapped && label === "api" ? fail : warn)(
      `${found}, not to ${expected.join(" or ")}.`,
      "Correct the record, unless that address passes the traffic on.",
    );
  }
  if (label === "api" && isNodesOwn && resolvesApiHere(lab, cluster, name) && !(await isKnownHere(cluster, name))) {
    return warn(
      `${found} for the nodes, but not on this machine, where the installer waits for it.`,
      "Use the nodes' DNS server here too, or add the name to /etc/hosts.",
    );
  }
  return pass(`${found}.`);
}

function expectedAddresses({ knownHosts }: Lab, { config }: Cluster, label: Label): string[] {
  if (!isSingleNode(config))
    return vipsOf(config, [label === "*.apps" ? "ingress" : "api"]).map(({ address }) => address.text);
  return knownHosts.flatMap((host) => {
    const address = parseAddress(host.address);
    return host.role === "master" && address && isInMachineNetwork(config, address) ? [address.text] : [];
  });
}

async function isKnownHere(cluster: Cluster, name: string): Promise<boolean> {
  return (await nameService([], patienceOf(cluster)).addresses(name)).records.length > 0;
}

/** Whether the installer itself is going to look the name up. */
function resolvesApiHere({ env }: Lab, { purpose, calls, configs }: Cluster, name: string): boolean {
  if (proxyFromEnvironment(new URL(`https://${name}`), env)) return false;
  if (purpose !== "inspect" && calls.every(({ action }) => action === "generate")) return false;
  try {
    return (
      configs.installFile !== undefined || hostOf(readKubeconfig(kubeconfigIn(configs.folder ?? "")).server) === name
    );
  } catch {
    return true;
  }
}

async function judgeHost(lab: Lab, cluster: Cluster, host: Host, address: Address, domain: string): Promise<Verdict> {
  const name = host.name.includes(".") ? host.name : `${host.name}.${domain}`;
  const [forward, reverse] = await Promise.all([lookUp(lab, cluster, name), nodeNameService(cluster).names(address)]);
  const problem = forward.problem ?? (reverse.problem === REFUSED ? undefined : reverse.problem);
  if (problem) return unanswered(cluster, name, problem);
  if (forward.records.length > 0 && !forward.records.includes(address.text)) {
    return warn(`${name} resolves to ${forward.records.join(", ")}, not to ${address.text}.`, "Correct the record.");
  }
  const [pointer] = reverse.records;
  if (!pointer) {
    return warn(
      `${address.text} has no PTR record. Unless DHCP or the config names the node, it calls itself localhost.`,
      `Add an address record and a PTR record for ${name}.`,
    );
  }
  const clusterName = reverse.records.find((record) => /^api(-int)?\./.test(record));
  if (clusterName)
    return warn(
      `${address.text} points back to ${clusterName}, which the node may take as its name.`,
      `Keep only a PTR record for ${name}.`,
    );
  if (forward.records.length > 0 || (await lookUp(lab, cluster, pointer)).records.includes(address.text)) {
    return pass(`${address.text} is ${pointer}.`);
  }
  return warn(
    `${address.text} points back to ${pointer}, which does not resolve to it.`,
    `Add an address record for ${pointer}.`,
  );
}
