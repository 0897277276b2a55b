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
import { componentIn } from "./release-component.ts";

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

type Wanted = "login" | "image" | "release";
type Tried = Source & { answer: RegistryAnswer };

export const releaseImageCheck = labCheck({
  id: "openshift-release-image",
  summary:
    "The registry or a mirror gives out the release image and one of its components, with the config's credentials, CA and proxy",
  refusesAssets: (cluster) => pullsHere(cluster) && !cluster.plan.wrapped,
  probes: (cluster, lab) => [
    {
      timeoutSeconds: installerSeconds(lab) + 2 * lab.plan.checkTimeoutSeconds,
      run: (signal) => judgeRelease(lab, cluster, signal),
    },
  ],
});

/** Where the config's mirrors hold an image, in the order in which they are tried. */
export function mirrorsOf(config: Field, image: ImageName): Source[] {
  const repository = `${image.registry}/${image.repository}`;
  return rulesFor(config, image).flatMap((rule) => {
    const source = rule.get("source").text;
    return rule.get("mirrors").items.flatMap((field) => {
      const mirror = parseImageName(field.text + repository.slice(source.length));
      return mirror ? [{ image: { ...mirror, reference: image.reference }, field }] : [];
    });
  });
}

async function judgeRelease(lab: Lab, cluster: Cluster, signal: AbortSignal): Promise<Verdict | Verdict[]> {
  const image = parseImageName((await releaseOf(lab, cluster)).image ?? "");
  if (!image) return judgeLogins(lab, cluster, signal);
  const release = await find(lab, cluster, image, "release", signal);
  const { found, verdicts } = release;
  if (!found) return verdicts;
  const verdict = judgeFound(cluster, found);
  if (verdict.status === "pass" && found.image !== image && !image.reference.includes(":")) {
    const message = `The mirror has the release, but it is named by the tag ${image.reference}, and the nodes use mirrors only for digests.`;
    return warn(message, "Name the release by its digest, or by its name in the mirror.", found.field.place);
  }
  const topLayer = found.answer.outcome === "ok" ? found.answer.topLayer : undefined;
  const component = topLayer && (await componentIn(topLayer));
  const ofComponent = component ? (await find(lab, cluster, component.image, "image", signal)).verdicts : [];
  const named = ofComponent.map((one) => ({
    ...one,
    message: `The release's ${component?.name} image: ${one.message}`,
  }));
  return [...(named.some(({ status }) => status === "fail") ? [] : [verdict]), ...verdicts, ...named];
}

/** Looks for an image as a node would: in the mirrors, and then at its source. Gives the faults met on the way. */
async function find(
  lab: Lab,
  cluster: Cluster,
  image: ImageName,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<{ found?: Tried; verdicts: Verdict[] }> {
  const { config } = cluster;
  const attempt = async (source: Source): Promise<Tried> => ({
    ...source,
    answer: await ask(lab, cluster, source.image, wanted, signal),
  });
  const judge = (tried: Tried): Verdict => judgeRefusal(tried, pullsHere(cluster));
  const mirrors = await Promise.all(mirrorsOf(config, image).map(attempt));
  const mirror = mirrors.find(({ answer }) => answer.outcome === "ok");
  if (mirror) return { found: mirror, verdicts: [] };

  const isBarred = rulesFor(config, image).some((rule) => rule.get("sourcePolicy").text === "NeverContactSource");
  const origin = isBarred && mirrors.length > 0 ? [] : [await attempt({ image, field: config.get("pullSecret") })];
  if (origin[0]?.answer.outcome === "ok") return { found: origin[0], verdicts: mirrors.map(judge).map(softened) };
  // A lab with a mirror is not expected to reach the origin. One mirror that cannot be asked from here may serve the nodes.
  const verdicts = (mirrors.length > 0 ? mirrors : origin).map(judge);
  return { verdicts: verdicts.every(({ status }) => status === "fail") ? verdicts : verdicts.map(softened) };
}

/** The agent installer takes its base ISO and its programs from the release. */
function pullsHere({ calls }: Cluster): boolean {
  return calls.some(({ isAgent, target }) => isAgent && (target === "image" || target === "pxe-files"));
}

function rulesFor(config: Field, { registry, repository }: ImageName): Field[] {
  return mirrorRules(config).filter((rule) => {
    const source = rule.get("source").text;
    return source && `${registry}/${repository}/`.startsWith(`${source}/`);
  });
}

/** Without the release's name, what is left to try is the login at each mirror. */
async function judgeLogins(lab: Lab, cluster: Cluster, signal: AbortSignal): Promise<Verdict[]> {
  const sources = mirrorRules(cluster.config)
    .flatMap((rule) => rule.get("mirrors").items)
    .flatMap((field) => [parseImageName(field.text) ?? []].flat().map((image) => ({ image, field })));
  const distinct = [...new Map(sources.toReversed().map((source) => [source.image.registry, source])).values()];
  const tried = await Promise.all(
    distinct.map(async (source) => ({ ...source, answer: await ask(lab, cluster, source.image, "login", signal) })),
  );
  const faults = tried.filter(({ answer }) => answer.outcome !== "ok").map((one) => judgeRefusal(one, false));
  const unknown = skip("No installer here names its release image, so only the mirrors' logins could be tried.");
  return [...faults.map(softened), unknown];
}

async function ask(
  lab: Lab,
  cluster: Cluster,
  image: ImageName,
  wanted: Wanted,
  outer: AbortSignal,
): Promise<RegistryAnswer> {
  const { config } = cluster;
  const logins = parsePullSecret(config.get("pullSecret").text) ?? [];
  const query = {
    registry: image.registry,
    image: wanted === "login" ? undefined : image,
    wantsTopLayer: wanted === "release",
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

function judgeRefusal({ image, field, answer }: Tried, isPulledHere: boolean): Verdict {
  if (answer.outcome === "ok") return pass(`${image.registry} accepts the login.`);
  const { outcome, reason } = answer;
  // What this machine cannot reach, the nodes may.
  const isCertain = outcome === "unreachable" ? isPulledHere && reason.includes("refused") : outcome !== "proxy";
  const judge = isCertain ? fail : warn;
  return judge(`Cannot pull from ${image.registry}/${image.repository}: ${reason}.`, FIXES[outcome], field.place);
}
