import type { Disk, Role } from "../../model/plan.ts";
import { replicasOf } from "../../products/openshift/config/cluster.ts";
import type { Field } from "../../products/openshift/config/field.ts";
import type { Configs } from "../../products/openshift/config/files.ts";
import { hostsOf, nodeEntries, UNNAMED_RENDEZVOUS } from "../../products/openshift/config/nodes.ts";
import { type HostDraft, type HostField, replaceHosts, replaceText, scalar } from "./plan-text.ts";
import type { TemplateName } from "./templates.ts";

const ALL_FIELDS: HostField[] = ["address", "bmc", "disks"];
const MOST_PLACEHOLDERS = 100;
const ISO_ARCHITECTURES: Record<string, string> = { arm64: "aarch64", ppc64le: "ppc64le", s390x: "s390x" };

export const OWN_LIVE_ISO = "rhcos-live.iso";

/** Fits an OpenShift template to the configs in `assets`. */
export function fitToConfigs(template: TemplateName, text: string, assets: string, configs: Configs): string {
  let plan = withAssets(text, assets);
  const clusterName = configs.install?.get("metadata", "name").text ?? "";
  if (/^[a-z\d][a-z\d.-]*$/.test(clusterName)) {
    plan = replaceText(plan, "cluster_name=CHANGE-ME", `cluster_name=${clusterName}`);
  }
  const architecture = configs.install?.get("controlPlane", "architecture").text ?? "";
  if (Object.hasOwn(ISO_ARCHITECTURES, architecture)) {
    plan = replaceText(plan, "agent.x86_64.iso", `agent.${ISO_ARCHITECTURES[architecture]}.iso`);
  }
  const hosts = draftHosts(configs, template === "openshift-upi" || template === "openshift-zvm");
  if (hosts.length === 0) return plan;
  if (!hosts.some(({ role }) => role === "worker"))
    plan = plan.replace(/^ {2}- boot: \{ hosts: worker.*\n( {4}.*\n)*/m, "");
  return replaceHosts(plan, hosts, template === "openshift-zvm" ? ["address"] : ALL_FIELDS);
}

export function fitToNewNodes(text: string, assets: string, nodes: Field): string {
  const hosts = draftHosts({ agent: nodes, problems: [] }, false).map(
    (host): HostDraft => ({ ...host, role: "worker" }),
  );
  return withAssets(hosts.length > 0 ? replaceHosts(text, hosts, ALL_FIELDS) : text, assets);
}

/** Gives z/VM's list of guests a line for each of the plan's hosts. */
export function fitGuests(list: string, configs: Configs): string {
  const lines = draftHosts(configs, true).map(
    ({ name, role = "", address = "CHANGE-ME" }) =>
      `${name.padEnd(10)} ${role.padEnd(10)} ${address.padEnd(11)} rd.dasd=CHANGE-ME\n`,
  );
  return lines.length > 0 ? list.replace(/^[^#].*\n/gm, "") + lines.join("") : list;
}

/** A lab with a mirror has only the releases that it has copied, and often no way to the public sites. */
export function withoutDownloads(plan: string): string {
  return replaceText(plan.replace(/^openshift:/m, "# $&"), "${RERACK_LIVE_ISO}", OWN_LIVE_ISO);
}

function withAssets(plan: string, assets: string): string {
  return replaceText(plan, "assets: ./config", `assets: ${scalar(assets === "." ? assets : `./${assets}`)}`);
}

/** The hosts that the configs list, and placeholders for as many more as the cluster has. */
function draftHosts(configs: Configs, hasBootstrap: boolean): HostDraft[] {
  const entries = nodeEntries(configs);
  const found = hostsOf(configs);
  const hosts = found
    .filter(({ bmc }, index) => bmc || index < entries.length)
    .map(
      ({ name, role, address, bmc }, index): HostDraft => ({
        name,
        role,
        address,
        bmc: bmc && (bmc.address.includes("@") || bmc.address),
        disk: diskOf(entries[index]?.field.get("rootDeviceHints")),
      }),
    );
  const { masters = 0, arbiters = 0, workers = 0 } = configs.install ? replicasOf(configs.install) : {};
  const wanted: [Role, number][] = [
    ["master", masters],
    ["arbiter", arbiters],
    ["worker", configs.install?.get("bootstrapInPlace").isSet ? 0 : workers],
  ];
  for (const [role, count] of wanted) hosts.push(...placeholders(hosts, role, Math.min(count, MOST_PLACEHOLDERS)));

  const [first] = hosts;
  if (first && entries.length === 0 && !first.bmc) {
    first.address = found.find(({ name }) => name === UNNAMED_RENDEZVOUS)?.address;
    first.disk = stableDisk(configs.install?.get("bootstrapInPlace", "installationDisk").text ?? "");
  }
  return hasBootstrap && first ? [{ name: "bootstrap", role: "bootstrap" }, ...hosts] : hosts;
}

function placeholders(hosts: HostDraft[], role: Role, count: number): HostDraft[] {
  const missing = count - hosts.filter((host) => host.role === role).length;
  const names = Array.from({ length: Math.max(0, count) + hosts.length }, (_, index) => `${role}-${index}`);
  const free = names.filter((name) => !hosts.some((host) => host.name === name));
  return free.slice(0, Math.max(0, missing)).map((name) => ({ name, role }));
}

/** The disk that the install will overwrite in any case, where the hints leave no doubt which one that is. */
function diskOf(hints: Field | undefined): Disk | undefined {
  const [wwn, path = "", serial] = ["wwn", "deviceName", "serialNumber"].map((key) => hints?.get(key).text);
  if (wwn && /^0x[\da-f]+$/i.test(wwn)) return { path: `/dev/disk/by-id/wwn-${wwn.toLowerCase()}` };
  return path && serial ? { path, serial } : stableDisk(path);
}

function stableDisk(path: string): Disk | undefined {
  return /^\/dev\/disk\/by-(id|path)\//.test(path) ? { path } : undefined;
}
