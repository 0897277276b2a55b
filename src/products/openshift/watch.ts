import { join } from "node:path";
import { parseAddress } from "../../checks/addresses.ts";
import { readKubeconfig } from "../../http/kubeconfig.ts";
import type { WatchTarget } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host, Step } from "../../model/plan.ts";
import { agentTarget } from "./agent/board.ts";
import { callOf, installFolder, LOG_FILE } from "./call.ts";
import { kubeconfigIn } from "./cluster/kubeconfig.ts";
import { pemCertificates } from "./config/cluster.ts";
import { readConfigs } from "./config/files.ts";
import { readHistory } from "./log/history.ts";

// The kubelet and assisted-service are left out: they complain throughout a healthy install.
const BOOTSTRAP_UNITS = ["release-image", "node-image-pull", "bootkube", "crio", "install-to-disk"];
const AGENT_UNITS = [
  "agent",
  "agent-register-cluster",
  "agent-register-infraenv",
  "apply-host-config",
  "start-cluster-installation",
];

// Fails only on a host that is known to be old: one that was booted with another install's certificates, or a node.
const IS_INSTALLING = `
for dir in /opt/agent/tls /opt/openshift/tls; do
  if [ -d "$dir" ]; then
    [ -n "$1" ] || exit 0
    grep -rqsF --include='*.crt' -e "$1" "$dir"
    [ $? -ne 1 ]
    exit
  fi
done
[ ! -e /etc/machine-config-daemon/currentconfig ]`;

export async function watchTargets(step: Step, lab: Lab): Promise<WatchTarget[]> {
  const call = callOf(step);
  const folder = call && installFolder(call, lab.plan, lab.workDir);
  if (!folder || (call.action !== "wait" && call.action !== "create-cluster")) return [];
  const localFile = join(folder, LOG_FILE);
  const own = [{ localFile }, ...(call.isAgent ? [agentTarget(lab)] : [])];
  // Once the bootstrap host has done its job, its troubles are no longer the install's.
  if (call.action === "wait" && (await readHistory(localFile)).isBootstrapped) return own;
  const rendezvous = readConfigs(folder).agent?.get("rendezvousIP").text;
  const units = [...BOOTSTRAP_UNITS, ...(rendezvous ? AGENT_UNITS : [])];
  const journalUnits = units.map((unit) => `${unit}.service`);
  const onlyIf = ["sh", "-c", IS_INSTALLING, "sh", certificateMark(folder)];
  return [...own, ...bootstrapHosts(lab.knownHosts, rendezvous).map((host) => ({ host, journalUnits, onlyIf }))];
}

/** The bootstrap or rendezvous host, or the single node. Where none is known, any host without a role may be it. */
export function bootstrapHosts(hosts: Host[], rendezvous?: string): Host[] {
  const wanted = parseAddress(rendezvous)?.text;
  const masters = hosts.filter(({ role }) => role === "master");
  const choices = [
    hosts.filter(({ address, name }) => wanted !== undefined && parseAddress(address ?? name)?.text === wanted),
    hosts.filter(({ role }) => role === "bootstrap"),
    masters.length === 1 ? masters : [],
    hosts.filter(({ role, local }) => role === undefined && !local),
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** A line from the signature of one of this install's CAs. The first CA may be the ingress's, added later. */
function certificateMark(folder: string): string {
  try {
    const certificate = pemCertificates(String(readKubeconfig(kubeconfigIn(folder)).ca)).at(-1);
    return certificate?.split("\n").at(-3) ?? "";
  } catch {
    return "";
  }
}
