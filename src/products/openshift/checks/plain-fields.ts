// Mistakes that every installer rejects, for when there is none to ask.
import { fail, warn } from "../../../checks/verdicts.ts";
import { asBoolean } from "../../../formats/schema-parts.ts";
import type { Verdict } from "../../../model/check.ts";
import { mirrorRules, pemCertificates, platformOf, replicasOf } from "../config/cluster.ts";
import { parsePullSecret } from "../config/pull-secret.ts";
import { ARCHITECTURES, goArchitecture, poolArchitectures } from "./architecture.ts";
import type { Rule } from "./config-check.ts";
import type { Cluster } from "./install.ts";

const DNS_NAME = /^[a-z\d]([a-z\d-]*[a-z\d])?$/;
const LISTS = [
  ["compute"],
  ["networking", "machineNetwork"],
  ["networking", "clusterNetwork"],
  ["networking", "serviceNetwork"],
  ["platform", "baremetal", "hosts"],
  ["platform", "baremetal", "apiVIPs"],
  ["platform", "baremetal", "ingressVIPs"],
  ["imageDigestSources"],
  ["imageContentSources"],
];

export const plainFieldRules: Rule[] = [identity, types, pools, architectures, pullSecret, sshKey, mirrors, singleNode];

export function isDnsName(name: string): boolean {
  return name.length <= 253 && name.split(".").every((label) => DNS_NAME.test(label));
}

function identity({ config }: Cluster): Verdict[] {
  const faults = [config.get("metadata", "name"), config.get("baseDomain")]
    .filter(({ text }) => !isDnsName(text.replace(/\.$/, "")))
    .map(({ name, text, place }) =>
      fail(
        text ? `${name} "${text}" is no DNS name.` : `${name} is missing.`,
        "Set it to a name of lower-case letters, digits, dots and hyphens.",
        place,
      ),
    );
  const version = config.get("apiVersion");
  if (!/^v1(beta[34])?$/.test(version.text)) {
    faults.push(fail("apiVersion is missing or unknown.", "Start the file with `apiVersion: v1`.", version.place));
  }
  if (!platformOf(config)) {
    faults.push(
      fail("No platform is set.", "Set one. For none, write `none: {}` with the braces.", config.get("platform").place),
    );
  }
  return faults;
}

function types({ config }: Cluster): Verdict[] {
  const numbers = [
    ...[config.get("controlPlane"), ...config.get("compute").items].map((pool) => pool.get("replicas")),
    ...config.get("networking", "clusterNetwork").items.map((entry) => entry.get("hostPrefix")),
  ];
  const lists = LISTS.map(([key = "", ...deeper]) => config.get(key, ...deeper));
  return [
    ...numbers
      .filter((field) => field.isSet && (field.isQuoted || !Number.isInteger(Number(field.text || Number.NaN))))
      .map(({ name, place }) => fail(`${name} must be a whole number.`, "Write it without quotes.", place)),
    ...lists
      .filter((field) => field.isSet && !Array.isArray(field.value))
      .map(({ name, place }) => fail(`${name} must be a list.`, "Start each entry with `- `.", place)),
  ];
}

function pools({ config }: Cluster): Verdict[] {
  const faults = config
    .get("compute")
    .items.map((pool) => pool.get("name"))
    .filter(({ text }) => text !== "worker" && text !== "edge")
    .map(({ name, place }) => fail(`${name} must be "worker".`, "Set it to worker.", place));
  if (replicasOf(config).masters < 1) {
    faults.push(
      fail("The control plane has no replicas.", "Set it to 1 or 3.", config.get("controlPlane", "replicas").place),
    );
  }
  return faults;
}

function architectures({ config }: Cluster): Verdict[] {
  const fields = poolArchitectures(config);
  const unknown = fields.filter(({ text }) => text !== "" && !ARCHITECTURES.includes(text));
  if (unknown.length > 0) {
    return unknown.map(({ text, place }) => {
      const meant = ARCHITECTURES.includes(goArchitecture(text)) ? goArchitecture(text) : ARCHITECTURES.join(", ");
      return fail(`The installer knows no architecture "${text}".`, `Write ${meant}.`, place);
    });
  }
  const [control] = fields;
  const other = fields.find(({ text }) => (text || "amd64") !== (control?.text || "amd64"));
  if (!control || !other || !["none", "baremetal"].includes(platformOf(config))) return [];
  const fix = "Set the same architecture for controlPlane and for each compute pool.";
  const hasArmWorkers =
    (control.text || "amd64") === "amd64" && fields.every(({ text }) => /^(a(md|rm)64)?$/.test(text));
  if (hasArmWorkers && platformOf(config) === "baremetal") {
    const message = "Installers up to 4.19 refuse arm64 workers beside amd64 masters.";
    return [warn(message, "Use the multi release of 4.21 or later.", other.place)];
  }
  if (control.text && other.text) return [fail(`The pools mix ${control.text} and ${other.text}.`, fix, other.place)];
  const message = `Only one pool is ${control.text || other.text}. The other gets the installer's default, which may differ.`;
  return [warn(message, fix, other.place)];
}

function pullSecret({ config }: Cluster): Verdict[] {
  const field = config.get("pullSecret");
  const refuse = (message: string): Verdict =>
    fail(message, "Paste the whole pull secret, on one line and in single quotes.", field.place);
  if (!field.isSet) return [refuse("pullSecret is missing.")];
  if (!field.text) return [refuse("pullSecret has no quotes, so YAML reads it as a map.")];
  const logins = parsePullSecret(field.text);
  if (!logins?.length) return [refuse('pullSecret is not JSON with an "auths" object that lists a registry.')];
  return logins
    .filter(({ auth, usesStore }) => auth === undefined && !usesStore)
    .map(({ scope }) => refuse(`The pull secret's entry for ${scope} has no "auth".`));
}

function sshKey({ config }: Cluster): Verdict[] {
  const { text, place } = config.get("sshKey");
  const [type] = text.split(/\s+/).flatMap((word) => keyTypeOf(word) ?? []);
  if (text && !type) {
    return [fail("sshKey holds no whole public key.", "Paste the content of the .pub file, not its path.", place)];
  }
  if (type?.includes("ed25519") && asBoolean(config.get("fips").text)) {
    return [fail("FIPS mode does not allow an ed25519 key.", "Use an RSA or ECDSA key.", place)];
  }
  return [];
}

// A key is a row of length-prefixed parts, the first of which is its type.
function keyTypeOf(word: string): string | undefined {
  const blob = Buffer.from(word, "base64");
  const type = /^(ssh|ecdsa|sk)-[\w@.-]+/.exec(blob.toString("latin1", 4, 64))?.[0];
  if (!type || type.includes("-cert-")) return type;
  let [offset, parts] = [0, 0];
  for (; offset + 4 <= blob.length; parts++) offset += 4 + blob.readUInt32BE(offset);
  return offset === blob.length && parts >= 2 ? type : undefined;
}

function mirrors({ config }: Cluster): Verdict[] {
  const faults = mirrorRules(config)
    .flatMap((rule) => [rule.get("source"), ...rule.get("mirrors").items])
    .filter(({ text }) => /:\/\/|@|\/.*:/.test(text))
    .map(({ name, place }) =>
      fail(`${name} must name a repository.`, "Leave out the scheme, the tag and the digest.", place),
    );
  const older = config.get("imageContentSources");
  if (older.items.length > 0 && config.get("imageDigestSources").items.length > 0) {
    faults.push(
      fail("Both imageContentSources and imageDigestSources are set.", "Keep imageDigestSources.", older.place),
    );
  }
  const bundle = config.get("additionalTrustBundle");
  if (bundle.isSet && pemCertificates(bundle.text).length === 0) {
    faults.push(
      fail("additionalTrustBundle holds no certificate.", "Paste the PEM text after `|`, not its path.", bundle.place),
    );
  }
  return faults;
}

function singleNode({ config, method }: Cluster): Verdict[] {
  const disk = config.get("bootstrapInPlace", "installationDisk");
  if (disk.isSet) return [];
  const message = "A single node that bootstraps in place needs bootstrapInPlace.installationDisk.";
  const fix = "Set it to the node's install disk.";
  if (method === "single-node") return [fail(message, fix, disk.place)];
  const mayBeMeant = method === "upi" && replicasOf(config).masters === 1;
  return mayBeMeant
    ? [warn(message, `${fix} With a bootstrap host it is not needed.`, config.get("controlPlane", "replicas").place)]
    : [];
}
