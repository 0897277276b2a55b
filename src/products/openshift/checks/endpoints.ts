import { networkInterfaces } from "node:os";
import { parseAddress, rangeOf } from "../../../checks/addresses.ts";
import { probePort, speaksTls } from "../../../checks/tcp.ts";
import { fail, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import { hostAndPort } from "../../../http/urls.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { hasOwnLoadBalancer, isInMachineNetwork, isSingleNode, platformOf, vipsOf } from "../config/cluster.ts";
import { labDomain } from "./dns.ts";
import { boots, type Cluster, clusterOf } from "./install.ts";
import { ANY_LABEL, isEarly, labCheck, lookUp, patienceOf } from "./lab-check.ts";
import { mayYetChange, postponed } from "./schedule.ts";

const API_PORT = 6443;
const FRONTENDS = [
  { label: "api", port: API_PORT, use: "the API" },
  { label: "api-int", port: 22623, use: "Ignition", isInternal: true },
  { label: `${ANY_LABEL}.apps`, port: 443, use: "HTTPS routes" },
  { label: `${ANY_LABEL}.apps`, port: 80, use: "HTTP routes", isOptional: true },
];
const POWER_OFF =
  "Power off every host of the old cluster first, also those that the new one does not use. A plan's `cleanup` can do that.";

export const loadBalancerCheck = labCheck({
  id: "openshift-load-balancer",
  summary: "Your load balancer listens on 6443, 22623, 443 and 80",
  probes(cluster, lab) {
    const domain = labDomain(cluster);
    if (!domain || !needsLoadBalancer(cluster)) return [];
    return FRONTENDS.map((frontend) => ({ run: (signal) => judgeFrontend(lab, cluster, frontend, domain, signal) }));
  },
});

export const oldClusterCheck: Check = {
  id: "openshift-old-cluster",
  summary: "Nothing answers on the VIPs or at the API's address yet",
  stage: "leftover",
  async probes(lab, trigger) {
    const cluster = await clusterOf(lab);
    const domain = cluster && labDomain(cluster);
    if (!cluster || !domain || isEarly(cluster)) return [];
    // Without a fresh config or a boot to come, the cluster that answers may be this very one.
    if (cluster.purpose === "wait" || (cluster.purpose === "inspect" && !cluster.configs.installFile)) return [];
    const weigh = (verdict: Verdict): Verdict => {
      if (cluster.purpose === "assets" || endsOldCluster(lab)) return softened(verdict);
      return mayYetChange(lab, trigger, cluster.labStep) && trigger.type === "start" ? postponed(verdict) : verdict;
    };
    const vips = hasOwnLoadBalancer(cluster.config) ? [] : vipsOf(cluster.config);
    if (vips.length === 0)
      return [{ run: async (signal) => weigh(await judgeApi(lab, cluster, `api.${domain}`, signal)) }];
    return vips.map(({ address, field }) => ({
      run: async (signal) => weigh({ ...(await judgeVip(cluster, address.text, signal)), ...field.place }),
    }));
  },
};

function needsLoadBalancer({ config }: Cluster): boolean {
  return hasOwnLoadBalancer(config) || (["none", "external"].includes(platformOf(config)) && !isSingleNode(config));
}

/** The plan's own steps restart hosts that its cleanup has left running. */
function endsOldCluster({ plan }: Lab): boolean {
  const restarts = plan.steps.some((step) => boots(step) || step.traits.switchesPower);
  return restarts && !plan.cleanup.some(({ traits }) => traits.switchesPower);
}

async function judgeFrontend(
  lab: Lab,
  cluster: Cluster,
  { label, port, use, isInternal, isOptional }: (typeof FRONTENDS)[number],
  domain: string,
  signal: AbortSignal,
): Promise<Verdict> {
  const name = `${label}.${domain}`;
  const vips = vipsOf(cluster.config, [label.endsWith("apps") ? "ingress" : "api"]).map(({ address }) => address.text);
  const addresses = vips.length > 0 ? vips : (await lookUp(lab, cluster, name)).records;
  const [address] = addresses;
  if (!address) return skip(`Port ${port} was not tried, as ${name.replace(ANY_LABEL, "*")} has no address.`);
  const isNode = lab.knownHosts.some((host) => host.role && addresses.includes(host.address ?? ""));
  if (isNode || addresses.filter((other) => other.includes(":") === address.includes(":")).length > 1) {
    return skip(
      `Port ${port} was not tried: ${name.replace(ANY_LABEL, "*")} points at the nodes themselves, or at several addresses.`,
    );
  }
  const states = await Promise.all(
    addresses.map((host) => probePort(host, port, { seconds: patienceOf(cluster), signal })),
  );
  const endpoint = hostAndPort(address, port);
  if (states.includes("open")) return pass(`The load balancer listens on port ${port}, for ${use}.`);
  const fix = `Start the load balancer with a TCP frontend on port ${port}, and open that port in its firewall.`;
  if (!states.includes("refused")) return warn(`${endpoint}, for ${use}, does not answer from this machine.`, fix);
  // A firewall rightly keeps the Ignition port from outside the machine network.
  const isCertain = !isOptional && (!isInternal || isInsideMachineNetwork(cluster));
  return (isCertain ? fail : warn)(`The load balancer refuses connections to ${endpoint}, for ${use}.`, fix);
}

function isInsideMachineNetwork({ config }: Cluster): boolean {
  const own = Object.values(networkInterfaces()).flatMap((entries = []) =>
    entries.flatMap(({ address }) => parseAddress(address) ?? []),
  );
  return own.some((address) => isInMachineNetwork(config, address));
}

async function judgeVip(cluster: Cluster, vip: string, signal: AbortSignal): Promise<Verdict> {
  const ports = [API_PORT, 443, 80, 22];
  const states = await Promise.all(ports.map((port) => probePort(vip, port, { seconds: patienceOf(cluster), signal })));
  const open = ports.filter((_, index) => states[index] === "open");
  if (open.length > 0) return fail(`The VIP ${vip} is in use: it answers on port ${open.join(", ")}.`, POWER_OFF);
  const address = parseAddress(vip);
  // Every loopback address refuses, whether or not anyone holds it.
  if (states.includes("refused") && address && rangeOf(address) !== "loopback") {
    return warn(`The VIP ${vip} refuses connections, so a host holds it, or a firewall answers for it.`, POWER_OFF);
  }
  return pass(`Nothing answers on the VIP ${vip}.`);
}

async function judgeApi(lab: Lab, cluster: Cluster, name: string, signal: AbortSignal): Promise<Verdict> {
  const { records } = await lookUp(lab, cluster, name);
  const vips = vipsOf(cluster.config, ["api"]).map(({ address }) => address.text);
  const rendezvous = isSingleNode(cluster.config) ? cluster.configs.agent?.get("rendezvousIP").text : undefined;
  const addresses = [
    ...new Set([...records, ...vips, ...(parseAddress(rendezvous) && rendezvous ? [rendezvous] : [])]),
  ];
  if (addresses.length === 0) return skip(`${name} has no address to try.`);
  const patience = { seconds: patienceOf(cluster), signal };
  const answers = await Promise.all(
    addresses.map(async (address) =>
      needsLoadBalancer(cluster)
        ? speaksTls(address, API_PORT, name, patience)
        : (await probePort(address, API_PORT, patience)) === "open",
    ),
  );
  const answering = addresses.find((_, index) => answers[index]);
  if (!answering) return pass(`No API server answers at ${name}.`);
  return fail(
    `An API server still answers at ${name} (${answering}). The installer would take it for the new cluster's.`,
    POWER_OFF,
  );
}
