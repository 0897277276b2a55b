// Mistakes in the hosts and the agent config that the installer rejects, for when there is none to ask.
import { parseAddress } from "../../../checks/addresses.ts";
import { fail, warn } from "../../../checks/verdicts.ts";
import { countOf } from "../../../formats/text.ts";
import type { Verdict } from "../../../model/check.ts";
import { platformOf, replicasOf } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import { agentEntries, baremetalEntries, nodeEntries } from "../config/nodes.ts";
import type { Rule } from "./config-check.ts";
import type { Cluster } from "./install.ts";
import { AGENT_FIELDS, unknownFields } from "./unknown-fields.ts";

export const plainHostRules: Rule[] = [enoughHosts, agentTopology, agentFields, rootDevices];

function enoughHosts({ config, configs, method, purpose }: Cluster): Verdict[] {
  const { masters, arbiters, workers } = replicasOf(config);
  const entries = method === "agent" ? nodeEntries(configs) : baremetalEntries(configs);
  if (method === "agent") {
    return Object.entries({ master: masters, arbiter: arbiters, worker: workers }).flatMap(([role, replicas]) => {
      const surplus = entries.filter(({ field }) => field.get("role").text === role)[replicas];
      const message = `More hosts have the role ${role} than the ${countOf(replicas, "replica")} in install-config.`;
      return surplus ? [fail(message, "Remove the host, or raise the replicas.", surplus.field.place)] : [];
    });
  }
  if (platformOf(config) !== "baremetal" || entries.length >= masters + arbiters + workers) return [];
  const { place } = config.get("platform", "baremetal", "hosts");
  if (entries.length === 0 && lacksMachineApi(config)) {
    const message =
      "platform.baremetal lists no hosts. With MachineAPI off, only installers from late 2024 on accept that.";
    return [warn(message, "Use such an installer, or add the hosts.", place)];
  }
  // A lone install-config without hosts may be one half of an agent install.
  const judge = entries.length === 0 && purpose === "inspect" ? warn : fail;
  return [
    judge(
      `platform.baremetal lists ${countOf(entries.length, "host")}, for ${countOf(masters, "master")}${arbiters > 0 ? `, ${countOf(arbiters, "arbiter")}` : ""} and ${countOf(workers, "worker")}.`,
      "Add the hosts, or lower the replicas.",
      place,
    ),
  ];
}

function lacksMachineApi(config: Field): boolean {
  const added = config.get("capabilities", "additionalEnabledCapabilities").items;
  return (
    config.get("capabilities", "baselineCapabilitySet").text === "None" &&
    !added.some(({ text }) => text === "MachineAPI")
  );
}

function agentTopology({ config, method }: Cluster): Verdict[] {
  if (method !== "agent") return [];
  const { masters, workers } = replicasOf(config);
  const { place } = config.get("controlPlane", "replicas");
  const faults: Verdict[] = [];
  if (platformOf(config) === "baremetal") {
    const needsNone =
      masters === 1 ? "a single node" : config.get("controlPlane", "architecture").text === "s390x" && "s390x";
    const message = `The agent installer supports ${needsNone} on platform none, not on baremetal.`;
    if (needsNone) faults.push(fail(message, "Write `platform: { none: {} }`.", config.get("platform").place));
  }
  const isTwoNode = config.get("arbiter").isSet || config.get("controlPlane", "fencing").isSet;
  if (masters > 5 || (masters === 2 && !isTwoNode)) {
    faults.push(fail(`The agent installer cannot install ${masters} masters.`, "Set it to 1 or 3.", place));
  }
  if (masters === 1 && workers > 0) {
    faults.push(
      fail(
        "The agent installer cannot install workers beside a single master.",
        "Set the compute replicas to 0.",
        config.get("compute").place,
      ),
    );
  }
  return faults;
}

export function agentFields({ configs, method }: Cluster): Verdict[] {
  const { agent, agentFile } = configs;
  if (method !== "agent" || !agent || !agentFile) return [];
  // A field that is like no known one may be newer than this list.
  const faults = unknownFields(agent, AGENT_FIELDS).map(({ field, suggestion }) =>
    (suggestion ? fail : warn)(
      `The installer refuses the unknown field ${field.name}.${suggestion}`,
      "Correct or remove it.",
      field.place,
    ),
  );
  const { text, place } = agent.get("rendezvousIP");
  if (text && !parseAddress(text)) {
    faults.push(fail(`rendezvousIP "${text}" is no address.`, "Write it without a prefix length.", place));
  }
  const roles = agentEntries(configs).map(({ field }) => field.get("role"));
  for (const role of roles.filter((field) => !["", "master", "worker", "arbiter"].includes(field.text))) {
    faults.push(fail(`There is no role "${role.text}".`, "Write master, arbiter or worker.", role.place));
  }
  return faults;
}

export function rootDevices({ configs, method }: Cluster): Verdict[] {
  return (method === "agent" ? nodeEntries(configs) : baremetalEntries(configs))
    .map(({ field }) => field.get("rootDeviceHints", "deviceName"))
    .filter(({ text }) => text !== "" && !/^\/dev\/(disk\/by-path\/.+|[^/]+)$/.test(text))
    .map(({ text, place }) =>
      (method === "agent" ? fail : warn)(
        `deviceName takes only names in /dev or /dev/disk/by-path, not ${text}.`,
        "Use a by-path name, or the hint wwn or serialNumber.",
        place,
      ),
    );
}
