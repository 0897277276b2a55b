import { type DnsAnswer, type NameService, nameService, REFUSED } from "../../../checks/dns.ts";
import { softened } from "../../../checks/verdicts.ts";
import type { Check, Probe, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { clusterDomain, placedAddresses } from "../config/cluster.ts";
import { staticResolvers } from "../config/nodes.ts";
import { settingsOf } from "../settings.ts";
import { type Cluster, clusterOf } from "./install.ts";
import { mayYetChange, postponed } from "./schedule.ts";

/** Only a wildcard record answers for this label. */
export const ANY_LABEL = "rerack-check";
/** After these, nothing can be booted yet. */
const EARLY_TARGETS = ["install-config", "manifests", "cluster-manifests"];

interface LabCheck {
  id: string;
  summary: string;
  /** The fault would also sink an install that is well under way. */
  refusesWaits?: boolean;
  /** The fault would also sink a plan that only makes files. */
  refusesAssets?(cluster: Cluster): boolean;
  probes(cluster: Cluster, lab: Lab): Probe[];
}

/** A check of the lab. Its faults refuse only what boots or waits. */
export function labCheck({ id, summary, refusesWaits, refusesAssets, probes }: LabCheck): Check {
  return {
    id,
    summary,
    stage: "lab",
    async probes(lab, trigger) {
      const cluster = await clusterOf(lab);
      if (!cluster || isEarly(cluster)) return [];
      const weigh = (verdict: Verdict): Verdict => {
        const isSpared =
          cluster.purpose === "assets" ? !refusesAssets?.(cluster) : cluster.purpose === "wait" && !refusesWaits;
        if (isSpared) return softened(verdict);
        // A cleanup does not set up a lab, and a refusal is worth most before it has run.
        return mayYetChange(lab, trigger, cluster.labStep ?? cluster.firstStep, lab.plan.cleanup)
          ? postponed(verdict)
          : verdict;
      };
      return probes(cluster, lab).map((probe) => ({
        ...probe,
        run: async (signal) => [await probe.run(signal)].flat().map(weigh),
      }));
    },
  };
}

export function isEarly({ purpose, calls }: Cluster): boolean {
  return purpose === "assets" && calls.every(({ target }) => EARLY_TARGETS.includes(target));
}

/** How long one lookup or connection may take, so that a probe can make several within its limit. */
export function patienceOf({ plan }: Cluster): number {
  return plan.checkTimeoutSeconds / 3.5;
}

/** The DNS servers that the nodes will use. Empty where neither the plan nor the configs say. */
export function nodeResolvers({ plan, configs, config }: Cluster): string[] {
  const bootstrap = placedAddresses([config.get("platform", "baremetal", "bootstrapExternalStaticDNS")]);
  const sources = [
    settingsOf(plan).resolver ?? [],
    staticResolvers(configs),
    bootstrap.map(({ address }) => address.text),
  ];
  return sources.find((servers) => servers.length > 0) ?? [];
}

/** The nodes' resolver, or else this machine's. */
export function nodeNameService(cluster: Cluster): NameService {
  return nameService(nodeResolvers(cluster), patienceOf(cluster));
}

export async function lookUp(lab: Lab, cluster: Cluster, name: string): Promise<DnsAnswer> {
  const ask = (wanted: string): Promise<DnsAnswer> =>
    lab.once(`dns ${wanted}`, () => nodeNameService(cluster).addresses(wanted));
  const answer = await ask(name);
  if (answer.problem !== REFUSED) return answer;
  // A server that tells this machine another of the cluster's names does not know the refused one.
  const others = await Promise.all(
    ["api", "api-int", `${ANY_LABEL}.apps`].map((label) => ask(`${label}.${clusterDomain(cluster.config)}`)),
  );
  return others.some(({ records }) => records.length > 0) ? { records: [] } : answer;
}
