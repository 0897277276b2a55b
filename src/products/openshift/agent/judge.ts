import type { Finding } from "../../../model/diagnosis.ts";
import type { Host } from "../../../model/plan.ts";
import { nodeCount } from "../config/cluster.ts";
import { type Expected, isSameHost } from "./expected.ts";
import { type AgentHost, type AgentState, isValidating, WRONG_BOOT_ORDER } from "./state.ts";
import { rankOf, topicOf } from "./topics.ts";

export interface Trouble extends Omit<Finding, "evidence"> {
  /** The names of the hosts that it is about. */
  hosts: string[];
  /** `lost`: it cannot clear. `blocks`: the install waits until it has. `spared`: the cluster can do without the host. */
  effect: "lost" | "blocks" | "spared";
  /** Those of its hosts that only their BMCs can tell of. */
  silent?: Host[];
}

const DRAGGED_ALONG = "Host is part of a cluster that failed to install";
/** With as many workers planned, the masters run no workloads, and the cluster needs that many. */
const WORKERS_NEEDED = 2;
const UNHEARD = {
  category: "network",
  action: "unclear",
  confidence: "medium",
  fix: "Look at its console. Check that it booted the agent ISO, and its cable, MAC and networkConfig in agent-config.",
} as const;

/** All that is wrong now, the likeliest cause first. */
export function troublesOf(state: AgentState, expected: Expected): Trouble[] {
  const rendezvous = rendezvousHost(expected);
  // The image holds the service, so only a boot from it starts a second one.
  if (state.hasStartedOver) return [wrongBootOrder(rendezvous ? [rendezvous.name] : [], "blocks")];
  const troubles = isValidating(state.status)
    ? [...absence(state, expected), ...failedValidations(state)]
    : stoppedHosts(state, expected);
  if (state.status !== "error" || troubles.some(({ effect }) => effect === "lost")) return troubles;
  const summary = `assisted-service has given up the install${state.info ? `: ${state.info}` : "."}`;
  return [inError(summary, [], "lost"), ...troubles];
}

export function absentHosts({ hosts }: AgentState, expected: Expected): Host[] {
  if (!expected.replicas || hosts.length >= nodeCount(expected.replicas)) return [];
  return expected.hosts.filter((one) => !hosts.some((seen) => isSameHost(one, seen))).map(({ host }) => host);
}

function rendezvousHost({ hosts, rendezvous = "" }: Expected): Host | undefined {
  return hosts.find(({ addresses }) => addresses.includes(rendezvous))?.host;
}

export function silentRendezvous(expected: Expected): Trouble {
  const [host, address] = [rendezvousHost(expected), expected.rendezvous];
  return {
    id: "agent-rendezvous-silent",
    ...UNHEARD,
    summary: `The rendezvous host ${host ? `${host.name} (${address})` : address} has never answered.`,
    hosts: host ? [host.name] : [],
    silent: host && [host],
    effect: "blocks",
  };
}

/** Over a slow link its images take long to pull, so this is no reason to end the wait. */
export function serviceNotStarted(expected: Expected): Trouble {
  const host = rendezvousHost(expected);
  return {
    id: "agent-service-not-started",
    category: "unknown",
    action: "unclear",
    confidence: "low",
    summary: `The rendezvous address ${expected.rendezvous} answers, but assisted-service has not started there.`,
    fix: "Read that host's journal for images that it cannot pull, and check that no other machine has the address.",
    hosts: host ? [host.name] : [],
    effect: "blocks",
  };
}

function absence(state: AgentState, expected: Expected): Trouble[] {
  const wanted = expected.replicas ? nodeCount(expected.replicas) : 0;
  const missing = wanted - state.hosts.length;
  if (missing <= 0) return [];
  const silent = absentHosts(state, expected);
  const names = silent.map(({ name }) => name);
  const which = names.length > missing ? `: it is among ${names.join(", ")}` : "";
  const who = names.length === missing ? names.join(", ") : missing === 1 ? "A host" : `${missing} hosts`;
  const summary = `${who} never registered with assisted-service, which has ${state.hosts.length} of ${wanted} hosts${which}.`;
  const id = "agent-host-absent";
  return [{ id, ...UNHEARD, summary, hosts: names, silent, effect: "blocks" }];
}

function failedValidations(state: AgentState): Trouble[] {
  const ofHosts = state.hosts
    .filter(({ status }) => isValidating(status))
    .flatMap(({ name, failing }) => failing.map((validation) => ({ validation, hosts: [name] })));
  return [...ofHosts, ...state.failing.map((validation) => ({ validation, hosts: [] }))]
    .sort((one, other) => rankOf(one.validation) - rankOf(other.validation))
    .map(({ validation, hosts }) => {
      const { name, category, action, fix } = topicOf(validation);
      const summary = `${hosts[0] ?? "The cluster"} fails a validation: ${validation.message}`;
      return { id: `agent-validation-${name}`, category, action, summary, fix, hosts, effect: "blocks" };
    });
}

function stoppedHosts(state: AgentState, expected: Expected): Trouble[] {
  const failed = state.hosts.filter(({ status, info }) => status === "error" && info !== DRAGGED_ALONG);
  const stuck = state.hosts.filter(({ status }) => status === WRONG_BOOT_ORDER);
  const roleOf = (host: AgentHost): string | undefined =>
    host.role || expected.hosts.find((one) => isSameHost(one, host))?.host.role;
  const isNeeded = (host: AgentHost, gone: AgentHost[]): boolean => {
    const role = roleOf(host);
    const { workers = 0, arbiters = 0 } = expected.replicas ?? {};
    const lost = gone.filter((other) => roleOf(other) === role).length;
    if (role === "worker") return workers >= WORKERS_NEEDED && workers - lost < WORKERS_NEEDED;
    return role === "arbiter" ? lost >= arbiters : role !== undefined;
  };
  const troubles = [
    ...failed.map((host) => {
      const isLost = state.status === "error" || isNeeded(host, failed);
      return inError(`${host.name} failed to install: ${host.info}`, [host.name], isLost ? "lost" : "spared");
    }),
    ...stuck.map((host) =>
      wrongBootOrder([host.name], !roleOf(host) || isNeeded(host, [...failed, ...stuck]) ? "blocks" : "spared"),
    ),
    ...(state.status === WRONG_BOOT_ORDER && stuck.length === 0 ? [wrongBootOrder([], "blocks")] : []),
  ];
  // A spare worker may have failed long before the host that sank the cluster.
  const weight = ({ effect, hosts: [name] }: Trouble): number =>
    ["lost", "blocks", "spared"].indexOf(effect) * 2 +
    Number(state.hosts.some((host) => host.name === name && roleOf(host) === "worker"));
  return troubles.sort((one, other) => weight(one) - weight(other));
}

/** Its category is left to the signatures, which know the words of many programs. */
function inError(summary: string, hosts: string[], effect: Trouble["effect"]): Trouble {
  const fix = "Read that host's agent journal in the bundle, and the saved events of assisted-service.";
  return { id: "agent-host-in-error", category: "unknown", action: "unclear", summary, fix, hosts, effect };
}

function wrongBootOrder(hosts: string[], effect: Trouble["effect"]): Trouble {
  const summary = `${hosts[0] ?? "A host"} booted the installation image again instead of its disk.`;
  const fix = "Eject the virtual media or put the disk first in the boot order, and restart that host.";
  return { id: "wrong-boot-order", category: "bmc", action: "stop", summary, fix, hosts, effect };
}
