import { type Address, parseAddress } from "../../../checks/addresses.ts";
import { factsProbe, hostsAt } from "../../../checks/host-facts.ts";
import { runsOldSystem } from "../../../checks/hosts.ts";
import { fail, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { isInMachineNetwork, machineNetworkText, networksOf, vipsOf } from "../config/cluster.ts";
import { manifestHints, parseHints } from "../config/hint-manifests.ts";
import { nodeEntries } from "../config/nodes.ts";
import { settingsOf } from "../settings.ts";
import { goArchitecture, poolArchitectures } from "./architecture.ts";
import { clusterOf } from "./install.ts";
import { installerSeconds, releaseOf } from "./installer.ts";
import { isEarly } from "./lab-check.ts";
import { chooseAddress, parseAddresses, parseRoutes } from "./node-address.ts";
import { judgeSize, type Machine } from "./node-size.ts";

interface Node extends Machine {
  /** What answers is an OS that the install is going to replace. */
  isOld: boolean;
}

export const nodeChecks: Check[] = [
  nodeCheck("openshift-host-architecture", "Each host has the architecture that is to be installed", judgeArchitecture),
  nodeCheck("openshift-host-resources", "Each host has the cores, memory and disk that its role needs", judgeSize),
  nodeCheck(
    "openshift-node-address",
    "A host with several addresses will take the one in the machine network",
    judgeAddress,
  ),
];

function nodeCheck(id: string, summary: string, judge: (node: Node) => Verdict | Verdict[]): Check {
  async function probes(lab: Lab, trigger: CheckTrigger): Promise<Probe[]> {
    const cluster = await clusterOf(lab);
    if (!cluster || isEarly(cluster)) return [];
    const isAdvisory = trigger.type !== "check-step" && (cluster.purpose === "assets" || cluster.purpose === "wait");
    const usual = isAdvisory
      ? lab.plan.hosts
      : lab.knownHosts.filter((host) => host.address || lab.plan.hosts.includes(host));
    return hostsAt(trigger, usual)
      .filter((host) => host.role && !host.local && !(host.role === "bootstrap" && cluster.method === "ipi"))
      .map((host) => {
        const probe = factsProbe(lab, host, async ({ answers }) => {
          const isOld = runsOldSystem(lab.plan, host, trigger);
          const verdicts = [judge({ cluster, host, answers, release: await releaseOf(lab, cluster), isOld })].flat();
          return isAdvisory ? verdicts.map(softened) : verdicts;
        });
        return { ...probe, timeoutSeconds: (probe.timeoutSeconds ?? 0) + installerSeconds(lab) };
      });
  }
  return { id, summary, stage: "host", probes };
}

function judgeArchitecture({ cluster, host, answers, release }: Node): Verdict {
  const [control, compute] = poolArchitectures(cluster.config);
  const written = (host.role === "worker" ? compute?.text : "") || control?.text;
  const wanted = goArchitecture(written || (release.defaultArchitecture ?? ""));
  const found = goArchitecture(answers.architecture);
  if (!found) return skip("The host did not tell its architecture.");
  if (found === (wanted || "amd64")) return pass(`The host is ${found}.`);
  const fix = `Set the pools' architecture to ${found} and use that release's installer, or use another host.`;
  if (!wanted)
    return warn(`The host is ${found}, and the config names no architecture, which most often means amd64.`, fix);
  // An old 32-bit OS hides what the hardware can do.
  return (/^(i.86|armv.*)$/.test(found) ? warn : fail)(`The host is ${found}, but the install is for ${wanted}.`, fix);
}

function judgeAddress(node: Node): Verdict {
  const { cluster, host, answers, isOld } = node;
  const { config } = cluster;
  if (
    isOld &&
    nodeEntries(cluster.configs).some(({ title, addresses }) => title === host.name && addresses.length > 0)
  ) {
    return skip("The host gets its addresses from the config, so those of its old OS say nothing.");
  }
  const addresses = parseAddresses(answers.addresses);
  if (addresses.length === 0) return skip("The host lists no address that a node could use.");
  const machine = machineNetworkText(config);
  const wanted = addresses.find(({ address }) => isInMachineNetwork(config, address));
  if (!wanted) {
    const found = addresses.map(({ address }) => address.text).join(", ");
    return warn(
      `The host has no address in the machine network ${machine}, only ${found}.`,
      "Correct machineNetwork, unless the new OS gets other addresses.",
    );
  }
  const family = networksOf(config, "service")[0]?.network.family ?? 4;
  const chosen = chooseAddress(addresses, parseRoutes(answers.routes), hintsFor(node, wanted.subnet.first), family);
  if (chosen && isInMachineNetwork(config, chosen.address))
    return pass(`The node will take ${chosen.address.text} on ${chosen.device}.`);
  const fix = `Set \`openshift: { nodeIpHint: true }\` in the plan, or add a MachineConfig that writes NODEIP_HINT=${wanted.subnet.first.text} to /etc/default/nodeip-configuration.`;
  if (!chosen)
    return warn("The host has no default route, by which a node chooses its address.", `Give it one. Or: ${fix}`);
  return (isOld || host.role === "bootstrap" ? warn : fail)(
    `The node would take ${chosen.address.text} on ${chosen.device}, not ${wanted.address.text} in the machine network ${machine}. etcd's certificate would then not fit the address at which it is called.`,
    fix,
  );
}

function hintsFor({ cluster, host, answers, isOld }: Node, ownSubnet: Address): Address[] {
  const { config, configs, plan, method } = cluster;
  const vips = vipsOf(config).map(({ address }) => address);
  if (vips.length > 0) return vips;
  // The agent installer writes the hint itself.
  if (method === "agent") return [ownSubnet];
  const { nodeIpHint } = settingsOf(plan);
  const planned =
    nodeIpHint === true ? networksOf(config, "machine")[0]?.network.first : parseAddress(nodeIpHint || undefined);
  if (planned) return [planned];
  const written = manifestHints(configs, host.role === "worker" || host.role === "arbiter" ? host.role : "master");
  // A hint on the host counts only where that OS is the one being installed.
  return written.length > 0 || isOld || configs.installFile ? written : parseHints(answers.nodeIpHint);
}
