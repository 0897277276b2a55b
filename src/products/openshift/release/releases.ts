import { join } from "node:path";
import type { Lab } from "../../../model/lab.ts";
import { type Release, usesVariable } from "../../../model/plan.ts";
import { ReleaseError, type Releases, type ReleaseWork } from "../../../model/release.ts";
import { INSTALLER, installerSteps } from "../call.ts";
import { installerVersion, parseVersion } from "../checks/installer.ts";
import { mirrorRules } from "../config/cluster.ts";
import { settingsOf } from "../settings.ts";
import { pruneCache, rememberedRelease } from "./cache.ts";
import { buildsOf, changelog, findBuild } from "./controller.ts";
import { releaseOnMirror, versionsIn } from "./mirror.ts";
import { ARCHITECTURES, type Architecture, parseReleaseName } from "./names.ts";
import { pin } from "./payload.ts";
import { targetOf } from "./target.ts";
import { anyOc, liveIsoOf, toolsOf } from "./tools.ts";
import type { Fetching } from "./web.ts";

const PUBLIC_RELEASES = "quay.io/openshift-release-dev/ocp-release";

export const openshiftReleases: Omit<Releases, "nameIn"> = {
  resolve,
  identify,

  async provide(release, given) {
    const work = await fetching(given, namedArchitecture(given.lab));
    const binDir = release.origin && (await toolsOf(release, work));
    const installer = binDir ? join(binDir, INSTALLER) : given.lab.findTool(INSTALLER);
    const variables: Record<string, string> = { RERACK_RELEASE: release.version, RERACK_RELEASE_IMAGE: release.image };
    if (usesVariable(given.lab.plan, "RERACK_LIVE_ISO"))
      variables.RERACK_LIVE_ISO = await liveIsoOf(installer ?? INSTALLER, work);
    pruneCache(given.lab);
    return { variables, binDir };
  },

  async list(text, given) {
    const name = parseReleaseName(text);
    const work = await fetching(given, name.architecture);
    if (name.kind === "image")
      throw new ReleaseError("A pull spec is one build. Name a stream, or a channel such as stable-4.19.", {
        isPermanent: true,
      });
    if (name.kind === "stream")
      return (await buildsOf(name, work)).map((build) => ({ version: build.name, phase: build.phase }));
    return versionsIn(name.kind === "alias" ? name.folder : `candidate-${name.folder.split(".", 2).join(".")}`, work);
  },

  async changes(from, to, given) {
    const name = parseReleaseName(to);
    return changelog(
      from,
      to,
      { isOkd: name.kind === "stream" && name.isOkd },
      await fetching(given, name.architecture),
    );
  },
};

async function resolve(text: string, given: ReleaseWork): Promise<Release> {
  const name = parseReleaseName(text);
  const work = await fetching(given, name.architecture);
  const { cluster, source } = work.target;
  const once = (exact: string, lookUp: () => Promise<Release>): Promise<Release> =>
    rememberedRelease(work.lab, [exact, cluster, source.mirror ?? "", source.controller ?? ""], lookUp);
  const byImage = async (spec: string): Promise<Release> => pin(spec, await anyOc(work), work);
  switch (name.kind) {
    case "image":
      return text.includes("@") ? once(text, () => byImage(text)) : byImage(text);
    case "alias": {
      const release = await releaseOnMirror(name.folder, work);
      return once(release.version, async () => release);
    }
    case "version":
      return once(name.folder, () =>
        releaseOnMirror(name.folder, work).catch((error) => {
          // A disconnected lab has the release in its registry, under the tag that it has in public.
          if (!work.target.install || mirrorRules(work.target.install).length === 0 || error.isPermanent) throw error;
          return byImage(`${PUBLIC_RELEASES}:${name.folder}-${ARCHITECTURES[cluster]}`);
        }),
      );
    case "stream": {
      const latest = name.build ? undefined : await findBuild(name, work);
      return once(latest?.name ?? text, async () => {
        const build = latest ?? (await findBuild(name, work));
        return { ...(await byImage(build.pullSpec)), version: build.name };
      });
    }
  }
}

async function identify(lab: Lab): Promise<Release | undefined> {
  const said = await installerVersion(lab);
  const override = { ...lab.env, ...installerSteps(lab.plan)[0]?.step.env }.OPENSHIFT_INSTALL_RELEASE_IMAGE_OVERRIDE;
  const [version, { image }] = [/^\S+ v?(\S+)/.exec(said)?.[1], parseVersion(said)];
  // The installer's own version says nothing of an image that overrides its own.
  if (override)
    return {
      version: /:([^:/@]+)$/.exec(override)?.[1]?.replace(/^([\da-f]{12})[\da-f]{52}$/, "$1") ?? override,
      image: override,
    };
  return version && image ? { version, image } : undefined;
}

function namedArchitecture({ plan }: Lab): Architecture | undefined {
  const name = plan.release ?? settingsOf(plan).release;
  return name ? parseReleaseName(name).architecture : undefined;
}

async function fetching(work: ReleaseWork, architecture: Architecture | undefined): Promise<Fetching> {
  return { ...work, target: await targetOf(work.lab, architecture) };
}
