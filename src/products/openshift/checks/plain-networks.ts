// Network mistakes that every installer rejects, for when there is none to ask.
import { contains, overlaps, parseAddress, parseNetwork } from "../../../checks/addresses.ts";
import { fail, warn } from "../../../checks/verdicts.ts";
import { hostOf, parseUrl } from "../../../http/urls.ts";
import type { Verdict } from "../../../model/check.ts";
import {
  hasOwnLoadBalancer,
  isInMachineNetwork,
  NETWORK_KINDS,
  networkFields,
  networksOf,
  platformOf,
  vipFields,
  vipsOf,
} from "../config/cluster.ts";
import { type Rule, repeats } from "./config-check.ts";
import type { Cluster } from "./install.ts";
import { podNetworks, usesHostPrefix } from "./networks.ts";

export const plainNetworkRules: Rule[] = [cidrs, overlapping, hostPrefixes, services, familyOrder, proxy, vips];

function cidrs({ config }: Cluster): Verdict[] {
  return NETWORK_KINDS.flatMap((kind) => networkFields(config, kind)).flatMap(({ name, text, place }) => {
    const network = parseNetwork(text);
    if (!network) return [fail(`${name} "${text}" is no network.`, "Write it like 10.1.0.0/24.", place)];
    return network.hasHostBits
      ? [fail(`${text} is a host's address, not a network's.`, `Write ${network.text}.`, place)]
      : [];
  });
}

function overlapping({ config }: Cluster): Verdict[] {
  const all = NETWORK_KINDS.flatMap((kind) => networksOf(config, kind).map((entry) => ({ ...entry, kind })));
  return all.flatMap(({ kind, network, field }, index) =>
    all
      .slice(0, index)
      .filter((other) => kind !== "machine" && overlaps(network, other.network))
      .map((other) =>
        fail(
          `The ${kind} network ${network.text} overlaps the ${other.kind} network ${other.network.text}.`,
          `Move the ${kind} network to a range that the lab does not use.`,
          field.place,
        ),
      ),
  );
}

function hostPrefixes({ config }: Cluster): Verdict[] {
  if (!usesHostPrefix(config)) return [];
  return podNetworks(config).flatMap(({ hostPrefix: { number, isSet, place }, family, prefix }) => {
    const fix = `Set it to ${family === 4 ? Math.max(23, prefix + 2) : 64}.`;
    if (!isSet) return [fail("The cluster network has no hostPrefix.", fix, place)];
    if (number === undefined) return [];
    if (number < prefix) return [fail(`A node's subnet of /${number} does not fit in a /${prefix}.`, fix, place)];
    return family === 6 && number !== 64 ? [fail("An IPv6 hostPrefix must be 64.", fix, place)] : [];
  });
}

function services({ config }: Cluster): Verdict[] {
  const networks = networksOf(config, "service");
  const type = config.get("networking", "networkType");
  return [
    ...repeats(networks, ({ network }) => `IPv${network.family}`).map(([{ field }]) =>
      fail("There can be only one service network of each address family.", "Remove this one.", field.place),
    ),
    ...networks
      .filter(({ network }) => network.family === 6 && network.prefix < 112)
      .map(({ field, network }) =>
        // Kubernetes itself allows up to a /108.
        (network.prefix < 108 ? fail : warn)(
          `The service network ${network.text} is too large.`,
          "Make it a /112.",
          field.place,
        ),
      ),
    ...(type.text === "OpenShiftSDN"
      ? [warn("OpenShiftSDN cannot be installed from 4.15 on.", "Set it to OVNKubernetes.", type.place)]
      : []),
  ];
}

function familyOrder({ config }: Cluster): Verdict[] {
  const dualStack = NETWORK_KINDS.map((kind) => networksOf(config, kind)).filter(
    (list) => new Set(list.map(({ network }) => network.family)).size === 2,
  );
  const v6First = dualStack.flatMap(([first]) => (first?.network.family === 6 ? [first] : []));
  if (networksOf(config, "service").length < 2) return [];
  if (v6First.length === dualStack.length) {
    if (!["none", "external"].includes(platformOf(config))) return [];
    const message = `IPv6 stands before IPv4, which installers up to 4.19 refuse on platform ${platformOf(config)}.`;
    return v6First.slice(0, 1).map(({ field }) => warn(message, "Use 4.21 or later, or list IPv4 first.", field.place));
  }
  const fix = "List the same address family first in all three networks.";
  return v6First.map(({ field }) => fail(`${field.name} is IPv6, and stands before IPv4.`, fix, field.place));
}

function proxy({ config }: Cluster): Verdict[] {
  const inner = [...networksOf(config, "cluster"), ...networksOf(config, "service")];
  const faults = Object.entries({ httpProxy: ["http:"], httpsProxy: ["http:", "https:"] }).flatMap(([key, schemes]) => {
    const { name, text, place } = config.get("proxy", key);
    const url = parseUrl(text);
    if (!text) return [];
    if (!url || !schemes.includes(url.protocol)) {
      return [
        fail(`${name} is no http:// URL.`, "Write http://HOST:PORT, and percent-encode a password in it.", place),
      ];
    }
    const address = parseAddress(hostOf(url));
    if (!address || !inner.some(({ network }) => contains(network, address))) return [];
    return [fail(`The proxy ${address.text} lies in the cluster or service network.`, "Move that network.", place)];
  });
  const { text, place } = config.get("proxy", "noProxy");
  if (text.includes(" ") || (text.includes("*") && text !== "*")) {
    faults.push(fail("noProxy holds a space or a wildcard.", "Write it like .example.com,10.1.0.0/24.", place));
  }
  return faults;
}

function vips({ config }: Cluster): Verdict[] {
  if (platformOf(config) !== "baremetal") return [];
  const uses = ["api", "ingress"] as const;
  const faults = uses.flatMap((use) => {
    const fields = vipFields(config, use);
    if (fields.length === 0) {
      const message = `${use}VIPs is not set. The installer refuses that unless it finds the address in DNS.`;
      return [
        warn(message, "Set it to a free address in the machine network.", config.get("platform", "baremetal").place),
      ];
    }
    return fields
      .filter(({ text }) => !parseAddress(text))
      .map(({ text, place }) => fail(`The VIP "${text}" is no address.`, "Write it without a prefix length.", place));
  });
  if (hasOwnLoadBalancer(config)) return faults;
  const fix = "Give the API and Ingress each a free address in the machine network.";
  return [
    ...faults,
    ...vipsOf(config)
      .filter(({ address }) => !isInMachineNetwork(config, address))
      .map(({ address, field }) => fail(`The VIP ${address.text} is outside the machine network.`, fix, field.place)),
    ...repeats(vipsOf(config), ({ address }) => address.text).map(([{ address }, first]) =>
      fail(`The VIP ${address.text} is given twice.`, fix, first.field.place),
    ),
  ];
}
