import type { Finding } from "../../../model/diagnosis.ts";
import type { Validation } from "./state.ts";

export interface Topic extends Pick<Finding, "category" | "action" | "fix"> {
  name: string;
  /** Fits the validation's id, its complaint and its all-clear, as the log has only the last two. */
  words: RegExp;
}

function topic(name: string, words: RegExp, category: Topic["category"], action: Topic["action"], fix: string): Topic {
  return { name, words, category, action, fix };
}

const OTHER = topic("other", /$^/, "config", "unclear", "Mend what the validation names.");

/** Causes come before what they bring about. */
// biome-ignore format: a table
const TOPICS = [
  topic("media", /^media-connected|discovery media|Media device/i, "bmc", "restart", "Keep the ISO mounted and served until the host has rebooted."),
  topic("connection", /^connected|Host is (dis)?connected|stopped communicating/, "network", "unclear", "See on its console whether the host is still up, and check its link."),
  topic("memory", /\bRAM\b/, "resources", "stop", "Give the host more memory, or a role that needs less."),
  topic("cpu", /CPU cores/, "resources", "stop", "Give the host more cores, or a role that needs fewer."),
  topic("disk-speed", /disk.speed|Speed of installation disk/i, "disk", "stop", "Install on a faster disk: see rootDeviceHints."),
  topic("disk", /eligible disks|disk capacity|valid-disks/, "disk", "stop", "Give the host a disk of 100 GB or more that its rootDeviceHints match."),
  topic("hostname", /host ?name/i, "node-address", "stop", "Give each host a `hostname` of its own in agent-config, or a name by DHCP or reverse DNS."),
  topic("route", /default.route/, "network", "stop", "Add a default route to the host's networkConfig, or a router to its DHCP lease."),
  topic("vip-in-use", /vips? .*in use/i, "stale-state", "restart", "Power off the earlier cluster's hosts, or choose free addresses."),
  topic("address-conflict", /collisions/i, "node-address", "stop", "Find the other machine with that address, by the MACs named."),
  topic("machine-network", /machine.(network|cidr)/i, "config", "stop", "Make machineNetwork, the VIPs and the hosts' addresses fit each other."),
  topic("wildcard", /DNS.wildcard/i, "dns", "stop", "Remove the wildcard record above *.apps, in the cluster's domain and the hosts' search domains."),
  topic("dns", /domain.name/i, "dns", "stop", "Add that name to the DNS server that the hosts use."),
  topic("images", /container.images/, "image-pull", "unclear", "Check that the hosts reach the registry or its mirror, and that it has the whole release."),
  topic("mtu", /\bMTU\b/i, "network", "stop", "Give the hosts and their switch ports the same MTU."),
  topic("connectivity", /majority|packet.loss|latency/i, "network", "stop", "Check the host's cable, VLAN and bond, and any firewall between the hosts."),
  topic("clock", /clock/i, "clock", "stop", "Set the hosts' clocks, or name a time server in additionalNTPSources."),
  OTHER,
  topic("ntp", /\bNTP\b/i, "clock", "unclear", "Name a time server that the hosts reach in additionalNTPSources."),
  topic("host-count", /control plane nodes?|masters-count/, "config", "unclear", "Make the hosts' roles in agent-config fit the replicas in install-config."),
  topic("hosts-ready", /ready.to.install/, "unknown", "unclear", "Read each host's status in the saved hosts.json."),
];

export function topicOf({ id = "", message }: Validation): Topic {
  return TOPICS.find(({ words }) => words.test(`${id} ${message}`.trim())) ?? OTHER;
}

export function rankOf(validation: Validation): number {
  return TOPICS.indexOf(topicOf(validation));
}
