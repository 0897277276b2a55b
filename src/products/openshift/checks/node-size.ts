import type { HostFacts } from "../../../checks/host-facts.ts";
import { fail, orPass, skip, warn } from "../../../checks/verdicts.ts";
import { countOf } from "../../../formats/text.ts";
import { formatSize } from "../../../formats/units.ts";
import type { Verdict } from "../../../model/check.ts";
import type { Host } from "../../../model/plan.ts";
import { isSingleNode, replicasOf } from "../config/cluster.ts";
import { nodeEntries } from "../config/nodes.ts";
import type { Cluster } from "./install.ts";
import type { Release } from "./installer.ts";

export interface Machine {
  cluster: Cluster;
  host: Host;
  answers: HostFacts["answers"];
  release: Release;
}

const GIB = 2 ** 30;
const DISK_BYTES = 100e9;
/** The kernel keeps some memory, for itself and for crash dumps, out of MemTotal. */
const VISIBLE_MEMORY = 0.9;
const NEEDS = {
  bootstrap: { cores: 4, gibibytes: 16 },
  master: { cores: 4, gibibytes: 16 },
  arbiter: { cores: 2, gibibytes: 8 },
  worker: { cores: 2, gibibytes: 8 },
};
/** Before 4.22. From then on a single node needs what a master does. */
const SINGLE_NODE_CORES = 8;

/** The agent installer enforces these sizes. The other methods only ask for them. */
export function judgeSize({ cluster, host, answers, release }: Machine): Verdict[] {
  const role = mayBecomeWorker(cluster, host) ? "worker" : (host.role ?? "worker");
  const isAlone = role === "master" && isSingleNode(cluster.config);
  const title = isAlone ? "a single node" : `a ${role}`;
  const isEnforced = cluster.method === "agent";
  const short = (isCertain: boolean, has: string, needs: string): Verdict =>
    (isCertain ? fail : warn)(`The host has ${has}, and ${title} needs ${needs}.`, "Use a larger host.");

  const cores = Number(answers.cores);
  const memory = Number(/\d+/.exec(answers.memory)?.[0]) * 1024;
  const disk = largestDisk(answers.disks);
  const [major = 4, minor] = release.version ?? [];
  const needsMoreCores = isAlone && major === 4 && (minor ?? 0) < 22;
  const needs = { ...NEEDS[role], ...(needsMoreCores ? { cores: SINGLE_NODE_CORES } : {}) };

  const verdicts: Verdict[] = [];
  if (cores > 0 && cores < needs.cores) {
    const isKnown = cores < NEEDS[role].cores || minor !== undefined;
    verdicts.push(short(isEnforced && isKnown, countOf(cores, "core"), String(needs.cores)));
  }
  if (memory < needs.gibibytes * GIB * VISIBLE_MEMORY) {
    // With under half of it, a control plane runs out of memory under any method.
    const isHopeless = role !== "worker" && memory < (needs.gibibytes * GIB * VISIBLE_MEMORY) / 2;
    verdicts.push(
      short(isEnforced || isHopeless, `${(memory / GIB).toFixed(1)} GiB of memory`, `${needs.gibibytes} GiB`),
    );
  }
  if (disk > 0 && disk < DISK_BYTES) {
    // On s390x an OS sees only the disks that it has been told of.
    verdicts.push(
      short(
        isEnforced && answers.architecture !== "s390x",
        `no disk above ${formatSize(disk)}`,
        formatSize(DISK_BYTES),
      ),
    );
  }
  const unknown = Object.entries({ cores, memory, disks: disk }).flatMap(([name, value]) => (value > 0 ? [] : [name]));
  if (unknown.length > 0) verdicts.push(skip(`The host did not tell its ${unknown.join(" or ")}.`));
  return orPass(
    verdicts,
    `${countOf(cores, "core")}, ${Math.round(memory / GIB)} GiB and ${formatSize(disk)} are enough for ${title}.`,
  );
}

/** The agent installer picks the masters by their size among the hosts that its config gives no role. */
function mayBecomeWorker({ method, config, configs }: Cluster, host: Host): boolean {
  const entry = nodeEntries(configs).find(({ title }) => title === host.name);
  return method === "agent" && replicasOf(config).workers > 0 && entry?.field.get("role").isSet === false;
}

function largestDisk(listing: string): number {
  const sizes = [...listing.matchAll(/^\s*(\d+)\s+(?:disk|mpath)\b/gm)].map(([, bytes]) => Number(bytes));
  return Math.max(0, ...sizes);
}
