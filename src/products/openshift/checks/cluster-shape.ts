import { warn } from "../../../checks/verdicts.ts";
import { countOf } from "../../../formats/text.ts";
import type { Verdict } from "../../../model/check.ts";
import { expiryDates } from "../config/certificates.ts";
import { nodeCount, replicasOf } from "../config/cluster.ts";
import { nodeEntries } from "../config/nodes.ts";
import { parsePullSecret } from "../config/pull-secret.ts";
import { configCheck } from "./config-check.ts";
import type { Cluster } from "./install.ts";

export const topologyCheck = configCheck({
  id: "openshift-topology",
  summary: "The numbers of masters, workers and hosts, and the capabilities, make a cluster that can finish",
  passed: "The replicas and capabilities fit.",
  rules: [twoMasters, defaultWorkers, agentHostCount, ingressCapability],
});

export const accessCheck = configCheck({
  id: "openshift-credentials",
  summary: "There is an SSH key, the pull secret's entries can be decoded, and the trust bundle has not expired",
  passed: "The SSH key, pull secret and trust bundle can be used.",
  rules: [missingSshKey, undecodableAuths, expiredBundle],
});

function twoMasters({ config }: Cluster): Verdict[] {
  if (replicasOf(config).masters !== 2 || config.get("arbiter").isSet || config.get("controlPlane", "fencing").isSet)
    return [];
  return [
    warn(
      "With two masters, etcd stops when either does. Newer installers refuse that.",
      "Use 1 or 3 masters, or add an arbiter or fencing.",
      config.get("controlPlane", "replicas").place,
    ),
  ];
}

function defaultWorkers({ config, method }: Cluster): Verdict[] {
  const isWritten = config.get("compute").items.some((pool) => pool.get("replicas").isSet);
  if (isWritten || method === "ipi" || method === "single-node") return [];
  return [
    warn(
      "No compute replicas are set, so the installer counts on 3 workers. Without workers, Ingress has nowhere to run.",
      "Set compute[0].replicas: 0 lets the masters run it.",
      config.get("compute").place,
    ),
  ];
}

function agentHostCount({ config, configs, method }: Cluster): Verdict[] {
  const nodes = nodeCount(replicasOf(config));
  const entries = nodeEntries(configs);
  if (method !== "agent" || !entries[0] || entries.length >= nodes) return [];
  return [
    warn(
      `The configs list ${countOf(entries.length, "host")}, and the install waits until ${nodes} have booted.`,
      "List the others too, or boot them with DHCP, or lower the replicas.",
      entries[0].field.place,
    ),
  ];
}

function ingressCapability({ config }: Cluster): Verdict[] {
  const baseline = config.get("capabilities", "baselineCapabilitySet");
  const added = config.get("capabilities", "additionalEnabledCapabilities").items;
  if (baseline.text !== "None" || added.some(({ text }) => text === "Ingress")) return [];
  return [
    warn(
      "The capability set None leaves out Ingress, which newer installers require.",
      "From 4.16 on, add Ingress to additionalEnabledCapabilities.",
      baseline.place,
    ),
  ];
}

function missingSshKey({ config }: Cluster): Verdict[] {
  const { text, place } = config.get("sshKey");
  if (text.trim()) return [];
  return [
    warn(
      "There is no sshKey, so no log can be captured from a host that fails.",
      "Set sshKey to your public key.",
      place,
    ),
  ];
}

function undecodableAuths({ config }: Cluster): Verdict[] {
  const { text, place } = config.get("pullSecret");
  return (parsePullSecret(text) ?? [])
    .filter(({ auth, credentials }) => auth && !credentials)
    .map(({ scope }) =>
      warn(
        `The pull secret's "auth" for ${scope} is not base64 of USER:PASSWORD, so a login there fails.`,
        "Make it with `printf %s USER:PASSWORD | base64 -w0`.",
        place,
      ),
    );
}

function expiredBundle({ config }: Cluster): Verdict[] {
  const { text, place } = config.get("additionalTrustBundle");
  const expired = expiryDates(text).filter((at) => at.getTime() < Date.now());
  if (expired.length === 0) return [];
  const message = `additionalTrustBundle holds ${countOf(expired.length, "expired certificate")}.`;
  return [warn(message, "Put the current certificates in their place.", place)];
}
