import type { Finding } from "../../../model/diagnosis.ts";
import type { Candidate } from "../csr/judge.ts";
import type { ClusterState, Resource } from "./state.ts";

const LONGEST_QUOTE = 500;

export interface Ailment extends Pick<Finding, "id" | "category" | "fix"> {
  /** The operator, pool, node or host. */
  subject: string;
  text: string;
  host?: string;
}

const KINDS = {
  "cluster-node-missing": {
    category: "unknown",
    fix: "Look at the host's console and kubelet, and for its pending CSRs: oc get csr",
  },
  "cluster-node-not-ready": { category: "unknown", fix: "Read the node's kubelet and CRI-O journals in the bundle." },
  "cluster-operator-unhealthy": {
    category: "operator",
    fix: "Follow the operator's message, and read its pods' logs.",
  },
  "cluster-pool-unsettled": { category: "operator", fix: "See which node holds it up: oc describe machineconfigpool" },
  "cluster-version-incomplete": { category: "operator", fix: "See what it waits for: oc describe clusterversion" },
} as const;

/** All that keeps a cluster from being healthy, causes before their consequences. */
export function ailmentsOf({ versions, operators, pools, nodes }: ClusterState, hosts: Candidate[]): Ailment[] {
  const of = (id: keyof typeof KINDS, subject: string, text: string, host?: string): Ailment => ({
    id,
    ...KINDS[id],
    subject,
    text,
    host,
  });
  const isNodeOf = ({ names, address }: Candidate, { metadata, status }: Resource): boolean =>
    names.includes(metadata.name) || Boolean(status.addresses?.some((one) => one.address === address));
  const faults = (
    id: keyof typeof KINDS,
    noun: string,
    resources: Resource[],
    type: string,
    wanted: string,
    isOptional = false,
  ): Ailment[] =>
    resources.flatMap((resource) => {
      const { name } = resource.metadata;
      const wrong = wrongCondition(resource, type, wanted, isOptional);
      const host = noun === "Node" ? hosts.find((one) => isNodeOf(one, resource))?.host : undefined;
      return wrong ? [of(id, name, `${noun} ${name} ${wrong}`, host)] : [];
    });
  const [version] = versions;
  const latest = version?.status.history?.[0];
  const versionSays =
    version &&
    (wrongCondition(version, "Failing", "False", true) ?? wrongCondition(version, "Progressing", "False", true));
  return [
    ...hosts
      .filter((one) => !nodes.some((node) => isNodeOf(one, node)))
      .map(({ host }) => of("cluster-node-missing", host, `The host ${host} is not a node`, host)),
    ...(nodes.length + hosts.length === 0 ? [of("cluster-node-missing", "nodes", "The cluster has no nodes")] : []),
    ...faults("cluster-node-not-ready", "Node", nodes, "Ready", "True"),
    ...(operators.length === 0
      ? [of("cluster-operator-unhealthy", "operators", "The cluster has no operators at all")]
      : []),
    ...faults("cluster-operator-unhealthy", "Operator", operators, "Degraded", "False"),
    ...faults("cluster-operator-unhealthy", "Operator", operators, "Available", "True"),
    ...faults("cluster-pool-unsettled", "Pool", pools, "Degraded", "False", true),
    ...faults("cluster-operator-unhealthy", "Operator", operators, "Progressing", "False"),
    ...faults(
      "cluster-pool-unsettled",
      "Pool",
      pools.filter(({ spec }) => !spec.paused),
      "Updating",
      "False",
      true,
    ),
    ...(latest?.state === "Completed"
      ? []
      : [
          of(
            "cluster-version-incomplete",
            "version",
            `The version ${latest?.version ? `${latest.version} ` : ""}is not complete${versionSays ? `, and ${versionSays}` : ""}`,
          ),
        ]),
  ];
}

function wrongCondition({ status }: Resource, type: string, wanted: string, isOptional: boolean): string | undefined {
  const found = status.conditions?.find((condition) => condition.type === type);
  if (!found) return isOptional ? undefined : `does not say whether it is ${type}`;
  if (found.status === wanted) return undefined;
  const words = (found.message || found.reason || "").replace(/\s+/g, " ").trim();
  const quote = words.length > LONGEST_QUOTE ? words.slice(0, LONGEST_QUOTE).replace(/\S*$/, "...") : words;
  return `is ${found.status === "True" ? "" : "not "}${type}${quote && `: ${quote}`}`;
}
