// Faults that show in what was captured of the hosts' state, rather than in any log.
import { formatDuration } from "../../formats/units.ts";
import type { EvidenceLine, Finding } from "../../model/diagnosis.ts";

export interface HostFile {
  file: string;
  host: string;
  text: string;
}

export interface Fault {
  finding: Finding;
  /** Many hosts work well enough with it, so it explains only a wait that ran out. */
  needsWait: boolean;
}

function linesOf({ file, host, text }: HostFile): EvidenceLine[] {
  return text
    .split("\n")
    .map((line, index) => ({ file, line: index + 1, text: line.trim().replace(/\s+/g, " "), host }));
}

function fault(needsWait: boolean, finding: Omit<Finding, "action" | "confidence">): Fault[] {
  const evidence = finding.evidence.slice(0, 3);
  return evidence.length > 0
    ? [{ needsWait, finding: { ...finding, action: "stop", confidence: "medium", evidence } }]
    : [];
}

/** A row of `df -h` or `df -i` with under 100 MB left, for a file system that an install writes to. */
const FULL =
  /^\S+ \S+ \S+ (?:\d+|[\d.,]+K|\d\d?(?:[.,]\d)?M) 100% \/(?:var|var\/(?:lib|log|tmp)(?:\/\S+)?|tmp|sysroot|boot)?$/;
/** Images that are full by their nature. */
const READ_ONLY =
  /^(?:composefs |\/dev\/sr|(?:\/dev\/loop\d+|overlay \S+[KM]) .* \/(?:sysroot)?$|\/dev\/loop\d+ .*snap)/;

export function fullDisks(usages: HostFile[]): Fault[] {
  const evidence = usages.flatMap(linesOf).filter(({ text }) => FULL.test(text) && !READ_ONLY.test(text));
  return fault(false, {
    category: "disk",
    id: "disk-full",
    summary: `${evidence[0]?.text.split(" ").at(-1)} is full on ${evidence[0]?.host}.`,
    fix: "Find what fills it with `du -x` and `df -i` on that host. Free space, or give it a larger disk.",
    evidence,
  });
}

interface Address {
  address: string;
  subnet: string;
  mac?: string;
  mtu?: string;
  at: EvidenceLine;
}

/** Interfaces that every host has for itself, with the same addresses. */
const PRIVATE_LINK =
  /^(?:lo|docker|virbr|cni|podman|br-[\da-f]{12}|flannel|tun|ovn-|kube-|nodelocal|vxlan|cali|veth|idrac|usb|enp\w+u\d)/;

/** From the output of `ip address`. */
function addressesIn(listing: HostFile): Address[] {
  let link: { name: string; mtu?: string; mac?: string } = { name: "lo" };
  return listing.text.includes("inet ")
    ? linesOf(listing).flatMap((at) => {
        const [, name, mtu] = /^\d+: (\S+): .* mtu (\d+)/.exec(at.text) ?? [];
        if (name) link = { name, mtu };
        link.mac ??= /^link\/ether (\S+)/.exec(at.text)?.[1];
        const [, address, bits] = /^inet (?!169\.254\.)([\d.]+)\/(\d+) .*scope global/.exec(at.text) ?? [];
        if (!address || PRIVATE_LINK.test(link.name)) return [];
        const number = address.split(".").reduce((sum, part) => sum * 256 + Number(part), 0);
        const subnet = `${Math.floor(number / 2 ** (32 - Number(bits)))}/${bits}`;
        return [{ address, subnet, mac: link.mac, mtu: link.mtu, at }];
      })
    : [];
}

/** Two addresses on different hosts that are alike in one thing and differ in another. */
function clash(addresses: Address[], alike: keyof Address, differs: keyof Address): Address[] {
  const firstWith = new Map<unknown, Address>();
  for (const one of addresses) {
    const other = firstWith.get(one[alike]) ?? one;
    firstWith.set(one[alike], other);
    if (other.at.host !== one.at.host && other[differs] !== one[differs]) return [other, one];
  }
  return [];
}

export function addressFaults(listings: HostFile[]): Fault[] {
  const addresses = listings.flatMap(addressesIn);
  const [twice, uneven] = [clash(addresses, "address", "mac"), clash(addresses, "subnet", "mtu")];
  return [
    ...fault(true, {
      category: "node-address",
      id: "address-conflict",
      summary: `${twice.map(({ at }) => at.host).join(" and ")} both have the address ${twice[0]?.address}.`,
      fix: "Give each host its own address. If it is a virtual one, open the way for VRRP between the hosts.",
      evidence: twice.map(({ at }) => at),
    }),
    ...fault(true, {
      category: "network",
      id: "mtu-mismatch",
      summary: `Hosts in one subnet have different MTUs: ${uneven.map(({ at, mtu }) => `${mtu} on ${at.host}`).join(", ")}.`,
      fix: "Set one MTU on all hosts and their switch ports, and test it with `ping -M do -s SIZE`.",
      evidence: uneven.map(({ at }) => at),
    }),
  ];
}

/** The assisted installer refuses hosts that are further apart than this. */
const MOST_SKEW_SECONDS = 4 * 60;

/** Certificates are made on this machine, and a host that is behind it takes them for not yet valid. */
export function clockFaults(clocks: HostFile[], offsetOf: (clock: HostFile) => number | undefined): Fault[] {
  const behind = clocks.filter((clock) => (offsetOf(clock) ?? 0) < -MOST_SKEW_SECONDS);
  const [first] = behind;
  return fault(true, {
    category: "clock",
    id: "clock-skew",
    summary: `The clock of ${first?.host} is ${formatDuration(first ? -(offsetOf(first) ?? 0) : 0)} behind this machine's.`,
    fix: "Set the hardware clocks to UTC, give every host a reachable NTP server, and check with `chronyc tracking`.",
    evidence: behind.flatMap((clock) => linesOf(clock).slice(0, 1)),
  });
}
