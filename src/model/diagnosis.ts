export const CAUSE_CATEGORIES = [
  "config",
  "dns",
  "load-balancer",
  "network",
  "node-address",
  "proxy",
  "registry-auth",
  "image-pull",
  "certificate",
  "clock",
  "disk",
  "resources",
  "ignition",
  "container-runtime",
  "etcd",
  "csr",
  "operator",
  "scheduling",
  "api-conflict",
  "bmc",
  "ssh",
  "privilege",
  "package",
  "stale-state",
  "tooling",
] as const;

/** `unknown`: the logs hold only symptoms. `none`: they show no failure. */
export type Category = (typeof CAUSE_CATEGORIES)[number] | "unknown" | "none";

/** Those that a failed step can have. */
export const FAILURE_CATEGORIES: readonly string[] = [...CAUSE_CATEGORIES, "unknown"];

export const ACTIONS = ["repeat", "restart", "stop", "unclear"] as const;
export type Action = (typeof ACTIONS)[number];

/** The id of the finding that the cluster which answered is an earlier install's, and so worth nothing. */
export const EARLIER_CLUSTER = "earlier-cluster-answered";

/** `low` is a guess: its action is always `unclear`. So is every `unknown`. */
export type Confidence = "high" | "medium" | "low";

export interface EvidenceLine {
  file: string;
  line: number;
  text: string;
  host?: string;
}

export interface Finding {
  category: Category;
  id: string;
  summary: string;
  fix: string;
  action: Action;
  /** A step that saw the cause for itself need not say. Runs of the first release do not either. */
  confidence?: Confidence;
  evidence: EvidenceLine[];
}

/** A symptom without a cause is one too. */
export function isGuess({ category, confidence }: Finding): boolean {
  return confidence === "low" || category === "unknown";
}

export type MissingLine = Pick<EvidenceLine, "file" | "text">;

export interface FailedTask {
  task: string;
  hosts: string[];
}

export interface Diagnosis extends Finding {
  /** Weaker candidates, best first. */
  others: Finding[];
  /** Faults that the hosts logged before the attempt began. */
  history?: Finding[];
  /** Where hosts failed in different Ansible tasks, in the order in which they did. */
  tasks?: FailedTask[];
  /** With a baseline: what no passing run printed, most telling first. */
  unusual?: EvidenceLine[];
  /** With a baseline: what every passing run printed and this one did not. */
  missing?: MissingLine[];
  /** What could not be read in full. */
  warnings?: string[];
}
