// Facts that are harmless alone, and name the cause once an install stalls.
import type { Expected } from "./expected.ts";
import type { Trouble } from "./judge.ts";
import type { AgentHost, AgentState } from "./state.ts";

const STALL = /took longer than expected/;

export interface Clue extends Omit<Trouble, "effect"> {
  /** The id of the failing validation that it brings about. */
  explains?: string;
}

/** The strongest first. */
export function cluesOf({ hosts }: AgentState, expected: Expected): Clue[] {
  const clues = [
    ...hosts.flatMap(changedAddress),
    ...hosts.flatMap((host) => heldVip(host, expected)),
    ...unevenMtu(hosts, expected),
    ...hosts.flatMap(slowDisk),
  ];
  return clues.map((clue) => ({ ...clue, confidence: "medium" }));
}

/** Puts the cause in place of a trouble that only says that something does not get on. */
export function sharpened(trouble: Trouble, clues: Clue[]): Trouble {
  const isStall = trouble.id === "agent-host-in-error" && STALL.test(trouble.summary);
  const clue = clues.find(({ explains, hosts }) =>
    isStall ? hosts.some((name) => trouble.hosts.includes(name)) : explains === trouble.id,
  );
  if (!clue) return trouble;
  const { explains, ...cause } = clue;
  return { ...cause, effect: trouble.effect, summary: `${clue.summary} ${trouble.summary}` };
}

function changedAddress({ name, links = [], nodeAddresses = [] }: AgentHost): Clue[] {
  const before = links.map(({ address }) => address.text);
  if (before.length === 0 || nodeAddresses.length === 0 || nodeAddresses.some((now) => before.includes(now))) return [];
  const summary = `${name} was installed with the address ${before.join(", ")}, and came back from its reboot with ${nodeAddresses.join(", ")}.`;
  const fix = "Reserve its address by MAC on the DHCP server, or give it a static one in agent-config.";
  return [{ id: "agent-address-changed", category: "node-address", action: "stop", summary, fix, hosts: [name] }];
}

function heldVip({ name, addresses }: AgentHost, { vips = [] }: Expected): Clue[] {
  const fix = "Take the VIPs out of the DHCP pool and of the hosts' networkConfig.";
  return vips
    .filter((vip) => addresses.includes(vip))
    .map((vip) => ({
      id: "address-conflict",
      category: "node-address",
      action: "stop",
      summary: `${name} has the VIP ${vip} as its own address.`,
      fix,
      hosts: [name],
      explains: "agent-validation-vip-in-use",
    }));
}

function unevenMtu(hosts: AgentHost[], { isInCluster }: Expected): Clue[] {
  const sized = hosts.flatMap(({ name, links = [] }) => {
    const mtu = links.find(({ address }) => isInCluster?.(address))?.mtu;
    return mtu ? [{ name, mtu }] : [];
  });
  const share = (mtu: number): number => sized.filter((one) => one.mtu === mtu).length;
  const usual = sized.toSorted((one, other) => share(other.mtu) - share(one.mtu))[0];
  const odd = sized.filter(({ mtu }) => mtu !== usual?.mtu);
  if (!usual || odd.length === 0) return [];
  return [
    {
      id: "mtu-mismatch",
      category: "network",
      action: "stop",
      summary: `The MTU is ${odd.map(({ name, mtu }) => `${mtu} on ${name}`).join(", ")}, but ${usual.mtu} on ${usual.name}.`,
      fix: "Set one MTU on all hosts and their switch ports, and test it with `ping -M do -s SIZE`.",
      hosts: odd.map(({ name }) => name),
      explains: "agent-validation-mtu",
    },
  ];
}

function slowDisk({ name, role, syncMilliseconds }: AgentHost): Clue[] {
  if (!syncMilliseconds || role === "worker") return [];
  const summary = `The disk of ${name} takes ${syncMilliseconds} ms to sync, and etcd needs 10 ms or less.`;
  const fix = "Install on a faster disk: see rootDeviceHints.";
  return [{ id: "disk-too-slow", category: "disk", action: "stop", summary, fix, hosts: [name] }];
}
