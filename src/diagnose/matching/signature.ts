import type { Action, Category, Confidence, EvidenceLine, Finding } from "../../model/diagnosis.ts";

/**
 * `harmless` silences the line, `progress` and `success` also all before it. `waiting` lets the hosts' own logs explain
 * the failure. `failure` is any error, which only its text tells from others. After `collecting`, debug lines are the
 * output of a script that gathers logs. What is `missing` may be what a failed task just before should have made.
 */
export const MEANINGS = {
  none: ["harmless", "progress", "success", "collecting"],
  unknown: ["waiting", "failure"],
  cause: ["waiting", "missing"],
} as const;
type Meaning = (typeof MEANINGS)[keyof typeof MEANINGS][number];

/** What depends on what in a cluster: a fault in one layer shows as errors in the later ones. */
export const LAYERS = ["host", "runtime", "network-operator", "cluster-dns", "etcd", "rest"] as const;
export type Layer = (typeof LAYERS)[number];

/** One entry of a signature file. docs/diagnosis.md explains each field. */
export interface Signature {
  id: string;
  category: Category;
  summary: string;
  fix?: string;
  action?: Action;
  weight?: number;
  match: string[];
  /** Names of Ansible tasks whose failure counts as a match. */
  tasks?: string[];
  unless?: string[];
  /** One of these must stand somewhere in the same file. */
  needs?: string[];
  clearedBy?: string[];
  watch?: "final" | "lasting";
  means?: Meaning;
  layer?: Layer;
  /** `later-commands`: the fault outlives the command that printed it, and explains a later one's wait. */
  lendsTo?: "later-commands";
  examples: string[];
  counterexamples: string[];
}

export const DEFAULT_WEIGHT = 70;

/** A cause must score this much to be named. */
export const NAMED = 30;

/** A hint is mere vocabulary. It counts only within an error message, and with a weight up to 11 is never named. */
export function isHint({ category, weight = DEFAULT_WEIGHT }: Signature): boolean {
  return category !== "unknown" && category !== "none" && weight < NAMED;
}

export function isSymptom({ category }: Signature): boolean {
  return category === "unknown";
}

/** It says only that there is an error, or what the error is about. */
export function isVague(signature: Signature): boolean {
  return isHint(signature) || signature.means === "failure";
}

export function clearsAll({ means }: Signature): boolean {
  return means === "progress" || means === "success";
}

export function findingOf(signature: Signature, evidence: EvidenceLine[], certainty: Confidence): Finding {
  const { category, id, summary, fix = "", action = "unclear" } = signature;
  const confidence = isSymptom(signature) || isHint(signature) ? "low" : certainty;
  return { category, id, summary, fix, action: confidence === "low" ? "unclear" : action, confidence, evidence };
}
