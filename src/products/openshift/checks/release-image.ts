import { type ImageName, parseImageName, probeRegistry, type RegistryAnswer } from "../../../checks/registry.ts";
import { fail, pass, skip, softened, warn } from "../../../checks/verdicts.ts";
import type { Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { withDeadline } from "../../../process/timers.ts";
import { mirrorRules, pemCertificates } from "../config/cluster.ts";
import type { Field } from "../config/field.ts";
import { loginFor, parsePullSecret } from "../config/pull-secret.ts";
import { goArchitecture } from "./architecture.ts";
import type { Cluster } from "./install.ts";
import { installerSeconds, releaseOf } from "./installer.ts";
import { labCheck, lookUp, nodeResolvers } from "./lab-check.ts";
import { nodeProxyFor } from "./no-proxy.ts";

const FIXES = {
  certificate: "Put the registry's CA into additionalTrustBundle, and use a name that its certificate lists.",
  login: "Put a valid login for that registry into pullSecret.",
  missing: "Mirror this release, or correct the mirror's path, or use the installer of a release that is there.",
  proxy: "Correct the proxy, or add the registry to noProxy.",
  unreachable: "Check that the registry is up and that the nodes can reach it.",
};

interface Source {
  image: ImageName;
  /** The config's line that leads there. */
  field: Field;
}

type Tried = Source & { answer: RegistryAnswer };

export const releaseImageCheck = labCheck({
  id: "openshift-release-image",
  summary: "The registry or a mirror gives out the release image, with the config's credentials, CA and proxy",
  probes: (cluster, lab) => [
    {
      timeoutSeconds: installerSeconds(lab) + lab.plan.checkTimeoutSeconds,
      run: (signal) => judgeRelease(lab, cluster, signal),
    },
  ],
});

/** Where the config's mirrors hold an image, in the order in which they are tried. */
export function mirrorsOf(config: Field, image: ImageName): Source[] {
  const repository = `${image.registry}/${image.repository}`;
  return mirrorRules(config).flatMap((rule) => {
    const source = rule.get("source").text;
    if (!source || !`${repository}/`.startsWith(`${source}/`)) return [];
    return rule.get("mirrors").items.flatMap((field) => {
      const mirror = parseImageName(field.text + repository.slice(source.length));
      return mirror ? [{ image: { ...mirror, reference: image.reference }, field }] : [];
    });
  });
}

async function judgeRelease(lab: Lab, cluster: Cluster, signal: AbortSignal): Promise<Verdict | Verdict[]> {
  const { config } = cluster;
  const image = parseImageName((await releaseOf(lab, cluster)).image ?? "");
  if (!image) return judgeLogins(lab, cluster, signal);
  const attempt = async (source: Source): Promise<Tried> => ({
    ...source,
    answer: await ask(lab, cluster, source.image, true, signal),
  });
  const mirrors = await Promise.all(mirrorsOf(config, image).map(attempt));
  const mirror = mirrors.find(({ answer }) => answer.outcome === "ok");
  if (mirror && !image.reference.includes(":")) {
    const message = `The mirror has the release, but it is named by the tag ${image.reference}, and the nodes use mirrors only for digests.`;
    const found = judgeFound(cluster, mirror);
    return found.status === "pass"
      ? warn(message, "Name the release by its digest, or by its name in the mirror.", mirror.field.place)
      : found;
  }
  if (mirror) return judgeFound(cluster, mirror);

  const origin = await attempt({ image, field: config.get("pullSecret") });
  if (origin.answer.outcome === "ok") return [judgeFound(cluster, origin), ...mirrors.map(judgeRefusal).map(softened)];
  // A lab with a mirror is not expected to reach the origin. One mirror that cannot be asked from here may serve the nodes.
  const verdicts = (mirrors.length > 0 ? mirrors : [origin]).map(judgeRefusal);
  return verdicts.every(({ status }) => status === "fail") ? verdicts : verdicts.map(softened);
}

/** Without the release's name, what is left to try is the login at each mirror. */
async function judgeLogins(lab: Lab, cluster: Cluster, signal: AbortSignal): Promise<Verdict[]> {
  const sources = mirrorRules(cluster.config)
    .flatMap((rule) => rule.get("mirrors").items)
    .flatMap((field) => [parseImageName(field.text) ?? []].flat().map((image) => ({ image, field })));
  const distinct = [...new Map(sources.toReversed().map((source) => [source.image.registry, source])).values()];
  const tried = await Promise.all(
    distinct.map(async (source) => ({ ...source, answer: await ask(lab, cluster, source.image, false, signal) })),
  );
  const faults = tried.filter(({ answer }) => answer.outcome !== "ok").map(judgeRefusal);
  const unknown = skip("No installer here names its release image, so only the mirrors' logins could be tried.");
  return [...faults.map(softened), unknown];
}

async function ask(
  lab: Lab,
  cluster: Cluster,
  image: ImageName,
  wantsImage: boolean,
  outer: AbortSignal,
): Promise<RegistryAnswer> {
  const { config } = cluster;
  const logins = parsePullSecret(config.get("pullSecret").text) ?? [];
  const query = {
    registry: image.registry,
    image: wantsImage ? image : undefined,
    credentials: loginFor(logins, `${image.registry}/${image.repository}`)?.credentials,
    ca: pemCertificates(config.get("additionalTrustBundle").text),
    needsAltName: true,
    proxyFor: (host: string) => nodeProxyFor(config, host),
    addressOf: async (host: string) =>
      nodeResolvers(cluster).length > 0 ? (await lookUp(lab, cluster, host)).records[0] : undefined,
  };
  // The mirrors and then the origin share the time.
  return withDeadline(lab.plan.checkTimeoutSeconds / 2, (signal) => probeRegistry(query, signal), outer).catch(() => ({
    outcome: "unreachable",
    reason: "it does not answer in time",
  }));
}

function judgeFound({ config, purpose }: Cluster, { image, answer }: Tried): Verdict {
  const { text, place } = config.get("controlPlane", "architecture");
  const built = answer.outcome === "ok" ? answer.architectures : [];
  if (!text || built.length === 0 || built.includes(goArchitecture(text)))
    return pass(`${image.registry} gives out the release image.`);
  return (purpose === "inspect" ? warn : fail)(
    `The config asks for ${text}, but the release image in ${image.registry} is built for ${built.join(", ")}.`,
    `Use the ${text} or multi release.`,
    place,
  );
}

function judgeRefusal({ image, field, answer }: Tried): Verdict {
  if (answer.outcome === "ok") return pass(`${image.registry} accepts the login.`);
  const { outcome, reason } = answer;
  const judge = outcome === "unreachable" || outcome === "proxy" ? warn : fail;
  return judge(`Cannot pull from ${image.registry}/${image.repository}: ${reason}.`, FIXES[outcome], field.place);
}
