import { fail, pass, skip, warn } from "../../../checks/verdicts.ts";
import type { Check, Verdict } from "../../../model/check.ts";
import type { Field } from "../config/field.ts";
import { type Cluster, clusterOf, readsConfigs } from "./install.ts";
import { installerSeconds, type Release, releaseOf } from "./installer.ts";

export const ARCHITECTURES = ["amd64", "arm64", "ppc64le", "s390x"];

export const architectureCheck: Check = {
  id: "openshift-architecture",
  summary: "The installer's release is built for the config's architecture",
  stage: "input",
  async probes(lab) {
    const cluster = await clusterOf(lab);
    if (!cluster || !readsConfigs(cluster)) return [];
    const run = async (): Promise<Verdict> => judgeRelease(cluster, await releaseOf(lab, cluster));
    return [{ timeoutSeconds: installerSeconds(lab) + 1, run }];
  },
};

/** The installer's name for what `uname -m` prints. */
export function goArchitecture(machine: string): string {
  return machine === "x86_64" ? "amd64" : machine === "aarch64" ? "arm64" : machine;
}

/** The control plane's, then each compute pool's. */
export function poolArchitectures(config: Field): Field[] {
  const pools = config.get("compute").items;
  return [config.get("controlPlane"), ...(pools.length > 0 ? pools : [config.get("compute")])].map((pool) =>
    pool.get("architecture"),
  );
}

function judgeRelease({ config, purpose }: Cluster, { architecture, image = "", mayBeMulti }: Release): Verdict {
  const { text: wanted, place } = config.get("controlPlane", "architecture");
  if (architecture === "multi" || image.endsWith("-multi")) return pass("The release is built for every architecture.");
  if (!architecture) return skip("No installer here says which architecture its release is built for.");
  if (!wanted || goArchitecture(wanted) === architecture) return pass(`The release is built for ${architecture}.`);
  if (mayBeMulti) {
    const message = `The config asks for ${wanted}, and this installer names ${architecture}. That is right only if its release is the multi one.`;
    return warn(
      message,
      `Use the installer of the ${wanted} or multi release. openshift-release-image asks the registry.`,
      place,
    );
  }
  // Without a plan, the installer on PATH may not be the one that this config is for.
  return (purpose === "inspect" ? warn : fail)(
    `The config asks for ${wanted}, but this installer's release is built for ${architecture}. The hosts could not run its images.`,
    `Use the installer of the ${wanted} or multi release.`,
    place,
  );
}
