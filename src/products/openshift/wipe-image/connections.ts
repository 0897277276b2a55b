// From a host's `networkConfig` (nmstate) to NetworkManager's keyfiles: as much of it as SSH needs.
import { createHash } from "node:crypto";
import { parseAddress, parseNetwork } from "../../../checks/addresses.ts";
import { asBoolean } from "../../../formats/schema-parts.ts";
import { normalMac } from "../../../model/inventory.ts";
import type { Field } from "../config/field.ts";
import type { NodeEntry } from "../config/nodes.ts";

const KNOWN_TYPES = ["ethernet", "bond", "vlan", "linux-bridge"];

type Sections = Record<string, Record<string, string | undefined>>;

export interface HostNetwork {
  /** Any of these tells the host from the others. */
  macs: string[];
  keyfiles: string[];
  /** The interfaces that cannot be set up, each with its type. */
  leftOut: string[];
}

interface Link {
  name: string;
  type: string;
  /** Absent for a port or a VLAN's base that is only named by another interface. */
  field?: Field;
}

export function networkOf(entry: NodeEntry): HostNetwork {
  const config = entry.field.get("networkConfig");
  const links = linksOf(config);
  const usable = links.filter(({ type }) => KNOWN_TYPES.includes(type));
  const macs = [...entry.macs.map(({ text }) => normalMac(text)), ...usable.map((link) => portMac(link, entry))];
  return {
    macs: [...new Set(macs.flatMap((mac) => mac ?? []))],
    keyfiles: usable.map((link) => keyfileOf(sectionsOf(link, usable, entry))),
    leftOut: links.filter((link) => !usable.includes(link)).map(({ name, type }) => `${name} (${type})`),
  };
}

function linksOf(config: Field): Link[] {
  const listed = config
    .get("interfaces")
    .items.filter((field) => !["down", "absent", "ignore"].includes(field.get("state").text))
    .map((field) => ({ name: field.get("name").text, type: field.get("type").text || "ethernet", field }))
    .filter(({ type }) => type !== "loopback");
  const named = new Set(listed.flatMap(({ field }) => [...portsOf(field), field.get("vlan", "base-iface").text]));
  const unlisted = [...named].filter((name) => name && !listed.some((link) => link.name === name));
  return [...listed, ...unlisted.map((name) => ({ name, type: "ethernet" }))];
}

/** nmstate has had three names for a bond's ports. */
function portsOf(field: Field): string[] {
  const lists = [field.get("link-aggregation"), field.get("bridge")].flatMap((section) =>
    ["port", "ports", "slaves"].flatMap((key) => section.get(key).items),
  );
  return lists.map((port) => port.text || port.get("name").text);
}

function sectionsOf(link: Link, links: Link[], entry: NodeEntry): Sections {
  const { name, type, field } = link;
  const controller = links.find((other) => other.field && portsOf(other.field).includes(name));
  const mac = portMac(link, entry);
  const sections: Sections = {
    connection: {
      id: name,
      uuid: uuidOf(name),
      type: type.replace("linux-", ""),
      // agent-config's name for a port need not be the kernel's.
      "interface-name": mac ? undefined : name,
      master: controller && uuidOf(controller.name),
      "slave-type": controller?.type.replace("linux-", ""),
    },
    ethernet: {
      "mac-address": mac,
      "cloned-mac-address": type === "ethernet" ? undefined : normalMac(field?.get("mac-address").text),
      mtu: field?.get("mtu").text,
    },
  };
  if (field && type === "vlan")
    sections.vlan = { id: field.get("vlan", "id").text, parent: uuidOf(field.get("vlan", "base-iface").text) };
  if (field && type === "linux-bridge")
    sections.bridge = { stp: String(asBoolean(field.get("bridge", "options", "stp", "enabled").text) ?? "") };
  if (field && type === "bond") {
    const options = field.get("link-aggregation", "options");
    // `primary` names a port, and any port will do.
    const kept = options.keys.filter((key) => /^\w+$/.test(key) && key !== "primary").sort();
    const values = kept.map((key) => [
      key,
      options
        .get(key)
        .text.replace(/^true$/, "1")
        .replace(/^false$/, "0"),
    ]);
    sections.bond = { mode: field.get("link-aggregation", "mode").text, ...Object.fromEntries(values) };
  }
  if (controller) return sections;
  const routes = entry.field
    .get("networkConfig", "routes", "config")
    .items.filter((route) => route.get("next-hop-interface").text === name && route.get("state").text !== "absent");
  return { ...sections, ipv4: stackOf(4, field?.get("ipv4"), routes), ipv6: stackOf(6, field?.get("ipv6"), routes) };
}

function stackOf(family: 4 | 6, stack: Field | undefined, routes: Field[]): Record<string, string | undefined> {
  if (!stack?.isSet || asBoolean(stack.get("enabled").text) === false) return { method: "disabled" };
  const addresses = stack.get("address").items.flatMap((item) => {
    const address = parseAddress(item.get("ip").text);
    return address ? [`${address.text}/${item.get("prefix-length").text}`] : [];
  });
  const isAuto = ["dhcp", "autoconf"].some((key) => asBoolean(stack.get(key).text));
  if (!isAuto && addresses.length === 0) return { method: family === 6 ? "link-local" : "disabled" };
  const own = routes.filter((route) => parseNetwork(route.get("destination").text)?.family === family);
  const routeLines = own.flatMap((route, index) => {
    const via = route.get("next-hop-address").text || (family === 4 ? "0.0.0.0" : "::");
    const [metric, table] = [route.get("metric").number ?? -1, route.get("table-id").number];
    return [
      [`route${index + 1}`, [route.get("destination").text, via, ...(metric < 0 ? [] : [metric])].join(",")],
      [`route${index + 1}_options`, table ? `table=${table}` : undefined],
    ];
  });
  return {
    method: isAuto ? "auto" : "manual",
    // A lease that is reserved for the host is found by its MAC, as in the agent's own image.
    ...(isAuto && (family === 4 ? { "dhcp-client-id": "mac" } : { "dhcp-duid": "ll", "dhcp-iaid": "mac" })),
    ...Object.fromEntries([...addresses.map((address, index) => [`address${index + 1}`, address]), ...routeLines]),
  };
}

function portMac({ name, type, field }: Link, entry: NodeEntry): string | undefined {
  if (type !== "ethernet") return undefined;
  const mapped = entry.field.get("interfaces").items.find((nic) => nic.get("name").text === name);
  return normalMac(mapped?.get("macAddress").text ?? field?.get("mac-address").text);
}

/** Connections name each other by it. A host gets only its own, so the name makes it unique. */
function uuidOf(name: string): string {
  const digits = createHash("sha256").update(name).digest("hex");
  return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

function keyfileOf(sections: Sections): string {
  const lines = Object.entries(sections).flatMap(([section, values]) => [
    `[${section}]`,
    ...Object.entries(values).flatMap(([key, value]) => (value ? [`${key}=${value.replace(/\s+/g, " ")}`] : [])),
  ]);
  return `${lines.join("\n")}\n`;
}
