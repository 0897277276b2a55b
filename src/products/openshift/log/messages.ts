// What single messages of the installer say.
import { parseDuration } from "../../../formats/units.ts";
import type { LogEntry } from "./entries.ts";

const NAMES = "([a-z][a-z\\d-]*(?:, [a-z][a-z\\d-]*)*)";
const OPERATOR_LISTS = [
  new RegExp(`waiting (?:up to \\d+ minutes |more than \\d+ minutes )?on ${NAMES}`, "g"),
  new RegExp(`Cluster operators? ${NAMES} (?:is|are|has|have) `, "g"),
  new RegExp(`Some cluster operators are still updating: ${NAMES}`, "g"),
];

/** The ClusterVersion's own message carries the only percentage there is. */
export function clusterStatusIn(message: string): { text: string; percent?: number; operators: string[] } | undefined {
  if (message === "Cluster is initialized") return { text: message, percent: 100, operators: [] };
  const text = /^Still waiting for the cluster to initialize: (.*)/s.exec(message)?.[1];
  if (text === undefined) return undefined;
  const percent = /\b(100|\d\d?)% complete/.exec(text)?.[1];
  const lists = OPERATOR_LISTS.flatMap((pattern) => [...text.matchAll(pattern)]);
  const operators = [...new Set(lists.flatMap(([, names = ""]) => names.split(", ")))].sort();
  return { text, percent: percent === undefined ? undefined : Number(percent), operators };
}

export function operatorStateIn(message: string): { name: string; isStable: boolean } | undefined {
  const [, name, state] = /^Cluster Operator (\S+) is (stable|Progressing=)/.exec(message) ?? [];
  return name === undefined ? undefined : { name, isStable: state === "stable" };
}

/** A failing validation is a warning. One that passes from the start is a debug line, and a recovery an info line. */
export function validationIn({
  level,
  message,
}: LogEntry): { host?: string; text: string; fails: boolean } | undefined {
  const [, host, text] = /^(?:Host (\S+)|Cluster) validation: (.*)/s.exec(message) ?? [];
  return text === undefined ? undefined : { host, text, fails: level === "warning" };
}

export function waitSecondsIn(message: string): number | undefined {
  return parseDuration(/^Waiting up to (\S+) /.exec(message)?.[1] ?? "");
}

const MILESTONES = [
  /^Host:? \S+ (reached installation stage (?!Failed)|Successfully registered)/,
  /^\s*baremetalhost: \S+ (registering|inspecting|preparing|available|provisioning|provisioned)$/,
  /^\S+: Creation complete after/,
];

/** Whether a host or a resource has come a step further. */
export function isMilestone(message: string): boolean {
  return MILESTONES.some((pattern) => pattern.test(message));
}

const EXPIRY =
  /^Failed (waiting for Kubernetes API|to wait for bootstrapping)|bootstrap process timed out|^failed to initialize the cluster|^Cluster installation timed out|^These cluster operators were not stable/;

/** Whether the installer gave up because its own deadline passed. */
export function isExpiry({ level, message }: LogEntry): boolean {
  return (level === "error" || level === "fatal") && EXPIRY.test(message);
}

const BOILERPLATE =
  /^(Failed waiting for Kubernetes API|Failed to wait for bootstrapping|Cluster initialization failed because|Cluster operator \S+ \w+ is |Attempted to |failed to gather VM console)/;

/** The reason for a failure, without the chain of assets that leads to it. Of several, the last counts. */
export function reasonIn({ level, message }: LogEntry): string | undefined {
  const isError = level === "error" || level === "fatal" || message.startsWith("Failed to gather bootstrap logs");
  if (!isError || message === "" || BOILERPLATE.test(message)) return undefined;
  return message.replace(/^(failed to (fetch|load asset|create install config)[^:]*: )+/, "").replace(": : ", ": ");
}
