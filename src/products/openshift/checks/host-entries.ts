import { overlaps, parseNetwork } from "../../../checks/addresses.ts";
import { fail, softened, warn } from "../../../checks/verdicts.ts";
import { didYouMean } from "../../../formats/suggest.ts";
import type { Verdict } from "../../../model/check.ts";
import { networksOf, platformOf } from "../config/cluster.ts";
import { agentEntries, baremetalEntries, type NodeEntry } from "../config/nodes.ts";
import { configCheck, type Rule, repeats } from "./config-check.ts";
import type { Cluster } from "./install.ts";
import { isDnsName } from "./plain-fields.ts";

/** These boot a host without PXE, so they need no provisioning network. */
const MEDIA_DRIVERS = ["redfish", "idrac", "ilo4", "ilo5"]
  .map((name) => `${name}-virtualmedia`)
  .concat("redfish-uefihttp");
const PXE_DRIVERS = [
  "ipmi",
  "redfish",
  "idrac",
  "idrac-redfish",
  "ilo4",
  "ilo5",
  "ilo5-redfish",
  "irmc",
  "ibmc",
  "libvirt",
];
const DEFAULT_PROVISIONING_NETWORK = "172.22.0.0/24";
const MAX_HOSTNAME = 63;

export const identityRules: Rule[] = [names, macs];

export const hostEntriesCheck = configCheck({
  id: "openshift-host-entries",
  summary: "Host names, MAC addresses and BMCs are well-formed and unique, and fit the provisioning network",
  passed: "The host entries are sound.",
  rules: [...identityRules, ...[bmcs, sharedBmcs, provisioningNetwork].map(certainForIpi)],
});

// The agent installer boots no host itself, so these settings matter only after the install.
function certainForIpi(rule: Rule): Rule {
  return (cluster) => (cluster.method === "ipi" ? rule(cluster) : rule(cluster).map(softened));
}

function listsOf({ configs, method }: Cluster): NodeEntry[][] {
  return [baremetalEntries(configs), method === "agent" ? agentEntries(configs) : []];
}

function names(cluster: Cluster): Verdict[] {
  return listsOf(cluster).flatMap((entries) => {
    const fields = entries.map(({ nameField }) => nameField);
    return [
      ...repeats(fields, ({ text }) => text.toLowerCase()).map(([{ text, place }]) =>
        fail(`Two hosts are named ${text}.`, "Give each its own name.", place),
      ),
      ...fields
        .filter(
          ({ text }) => text && (!isDnsName(text) || text.length > MAX_HOSTNAME || /^localhost\b(?!-)/.test(text)),
        )
        .map(({ text, place }) =>
          warn(
            `"${text}" cannot be a node's name.`,
            `Use up to ${MAX_HOSTNAME} lower-case letters, digits, dots and hyphens.`,
            place,
          ),
        ),
    ];
  });
}

/** The bare digits of a MAC that the installer accepts: it is stricter on spelling than `normalMac`, and takes InfiniBand's. */
function macDigits(text: string): string | undefined {
  const isSpelt = /^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2})+$|^[\da-f]{4}(\.[\da-f]{4})+$/i.test(text);
  const digits = text.replace(/[:.-]/g, "").toLowerCase();
  return isSpelt && [12, 16, 40].includes(digits.length) ? digits : undefined;
}

function macs(cluster: Cluster): Verdict[] {
  return listsOf(cluster).flatMap((entries) => {
    const all = entries.flatMap(({ macs: fields, title }) => fields.map((field) => ({ field, title })));
    return [
      ...all
        .filter(({ field }) => (field.isSet || cluster.method === "ipi") && !macDigits(field.text))
        .map(({ field, title }) =>
          fail(
            field.isSet ? `"${field.text}" of ${title} is no MAC address.` : `${title} has no bootMACAddress.`,
            "Write six pairs of hex digits, with colons between.",
            field.place,
          ),
        ),
      ...repeats(all, ({ field }) => macDigits(field.text)).map(([{ field, title }, first]) =>
        fail(
          `${first.title} and ${title} both have the MAC address ${field.text}.`,
          "Give each interface its own.",
          field.place,
        ),
      ),
    ];
  });
}

function bmcs({ config, configs, method }: Cluster): Verdict[] {
  const hasNoPxe = config.get("platform", "baremetal", "provisioningNetwork").text === "Disabled";
  return baremetalEntries(configs).flatMap(({ field, title }) => {
    const bmc = field.get("bmc");
    if (!bmc.isSet && method !== "ipi") return [];
    const faults = ["address", "username", "password"]
      .filter((key) => !bmc.get(key).isSet)
      .map((key) => fail(`The BMC of ${title} has no ${key}.`, `Set bmc.${key}.`, bmc.get(key).place));
    const { text, place } = bmc.get("address");
    const driver = (/^([^:/]*):\/\//.exec(text)?.[1] ?? "ipmi").toLowerCase().replace(/\+https?$/, "");
    const drivers = [...PXE_DRIVERS, ...MEDIA_DRIVERS];
    if (!drivers.includes(driver)) {
      const message = `The installer knows no BMC type "${driver}".${didYouMean(driver, drivers)}`;
      faults.push(fail(message, "Start the address with redfish-virtualmedia://, redfish:// or ipmi://.", place));
    } else if (text && hasNoPxe && PXE_DRIVERS.includes(driver)) {
      const message = `${title} would boot by PXE (${driver}), but provisioningNetwork is Disabled.`;
      faults.push(
        fail(message, "Use redfish-virtualmedia:// or idrac-virtualmedia://, or add a provisioning network.", place),
      );
    }
    return faults;
  });
}

function sharedBmcs({ configs }: Cluster): Verdict[] {
  const addressOf = ({ field }: NodeEntry): string =>
    field
      .get("bmc", "address")
      .text.replace(/^[^:/]*:\/\//, "")
      .replace(/\/$/, "")
      .toLowerCase();
  return repeats(baremetalEntries(configs), addressOf).map(([{ field, title }, first]) =>
    fail(
      `${first.title} and ${title} have the same BMC address.`,
      "Give each host its own.",
      field.get("bmc", "address").place,
    ),
  );
}

function provisioningNetwork({ config, method }: Cluster): Verdict[] {
  const section = config.get("platform", "baremetal");
  const cidr = section.get("provisioningNetworkCIDR");
  const isUsed = platformOf(config) === "baremetal" && section.get("provisioningNetwork").text !== "Disabled";
  const provisioning = parseNetwork(cidr.text || (method === "ipi" ? DEFAULT_PROVISIONING_NETWORK : ""));
  if (!isUsed || !provisioning) return [];
  return networksOf(config, "machine")
    .filter(({ network }) => overlaps(network, provisioning))
    .map(({ network }) =>
      fail(
        `The provisioning network ${provisioning.text} overlaps the machine network ${network.text}.`,
        "Set provisioningNetworkCIDR to a subnet of its own, or provisioningNetwork to Disabled.",
        cidr.place,
      ),
    );
}
