// Causes before consequences.
import type { Category, FailedTask } from "../../model/diagnosis.ts";
import { isSymptom, isVague, LAYERS, type Layer } from "../matching/signature.ts";
import type { TaskFailure } from "../reading/hits.ts";
import { type Candidate, isWaiting, type ReadLog, SELF_EVIDENT } from "./candidates.ts";

/** The other categories are inputs of an install, and follow from no layer. */
const LAYER_OF: Partial<Record<Category, Layer>> = {
  disk: "host",
  resources: "host",
  clock: "host",
  "node-address": "host",
  "container-runtime": "runtime",
  etcd: "etcd",
  operator: "rest",
  scheduling: "rest",
};

function depthOf({ signature, course }: Candidate): number {
  // No pod runs without the kubelet, whatever it died of.
  const ofKubelet = course?.death?.unit === "kubelet.service" && !isSymptom(signature) ? "runtime" : undefined;
  const layer = signature.layer ?? LAYER_OF[signature.category] ?? ofKubelet;
  return layer ? LAYERS.indexOf(layer) : Number.NaN;
}

/** Without the waits that a symptom in a layer under them explains, such as those of operators that lack their nodes. */
export function withoutConsequences(candidates: Candidate[]): Candidate[] {
  const depth = Math.min(...candidates.filter(({ signature }) => isSymptom(signature) && signature.layer).map(depthOf));
  const onlyWaits = (one: Candidate): boolean => isWaiting(one) || one.signature.action === "repeat";
  return candidates.filter((one) => !(depthOf(one) > depth && onlyWaits(one)));
}

/** Of causes in order of score, the best one, unless a solid fault in a layer under it explains it. */
export function rootCause(causes: Candidate[]): Candidate | undefined {
  let [best] = causes;
  for (const cause of causes) {
    const isSolid = cause.score >= SELF_EVIDENT && !isVague(cause.signature);
    if (best && isSolid && depthOf(cause) < depthOf(best)) best = cause;
  }
  return best;
}

/** A list of failures alone does not show that a host went on, while the playbook's output does. */
export function shareSurvivals(logs: ReadLog[]): void {
  const failuresOf = ({ tallies }: ReadLog): TaskFailure[] => tallies.flatMap(({ failure }) => failure ?? []);
  const survived = new Set<string>();
  for (const failures of logs.map(failuresOf)) {
    const unrescued = new Set(failures.filter(({ wasSurvived }) => !wasSurvived).map(keyOf));
    for (const key of failures.map(keyOf)) if (!unrescued.has(key)) survived.add(key);
  }
  for (const failure of logs.flatMap(failuresOf)) failure.wasSurvived ||= survived.has(keyOf(failure));
}

function keyOf({ host, task }: TaskFailure): string {
  return `${host} ${task}`;
}

/** In the order in which they happened. `candidates` must be in the order of their logs. */
function unrescuedFailures(candidates: Candidate[]): TaskFailure[] {
  return [...new Set(candidates.flatMap(({ failure }) => failure ?? []))].filter(({ wasSurvived }) => !wasSurvived);
}

/**
 * Leaves of a playbook's failures the one that ended it, or else the first that was not rescued. A rescued one stays
 * where the failure after it names no cause, as that of a rescue which only gives up, only misses a file, or tries again
 * and meets what the first try left.
 */
export function withDecidingFailure(candidates: Candidate[]): Candidate[] {
  const unrescued = unrescuedFailures(candidates);
  const first = unrescued.find(({ kind }) => kind === "abort") ?? unrescued.find(({ kind }) => kind === "task");
  if (!first) return candidates;
  const isDeciding = ({ kind, task, wasSurvived }: TaskFailure): boolean =>
    !wasSurvived && (kind === "summary" || (kind === first.kind && task === first.task));
  const deciding = candidates.filter(({ failure }) => !failure || isDeciding(failure));
  const isNamed = ({ signature }: Candidate): boolean => !isSymptom(signature) && !isVague(signature);
  const isAftermath = ({ signature, failure }: Candidate): boolean =>
    Boolean(failure) && (signature.means === "missing" || signature.category === "stale-state");
  if (deciding.some((one) => one.failure && isNamed(one) && !isAftermath(one))) return deciding;
  const before = new Set(deciding.flatMap(({ failure }) => failure?.follows ?? []));
  const earlier = candidates.filter((one) => one.failure && before.has(one.failure) && isNamed(one));
  const explains = earlier.some((one) => !isAftermath(one) && one.score >= SELF_EVIDENT);
  return [...deciding.filter((one) => !(explains && isAftermath(one))), ...earlier];
}

const MAX_TASKS = 10;

/** Each failed task with its hosts, where hosts failed in different ones. */
export function failedTasks(candidates: Candidate[]): FailedTask[] | undefined {
  const tasks = new Map<string, Set<string>>();
  const seen = new Set<string>();
  for (const { task, host } of unrescuedFailures(candidates)) {
    if (!host || seen.has(host)) continue;
    seen.add(host);
    tasks.set(task, (tasks.get(task) ?? new Set()).add(host));
  }
  const named = [...tasks].slice(0, MAX_TASKS).map(([task, hosts]) => ({ task, hosts: [...hosts] }));
  return named.length > 1 ? named : undefined;
}
