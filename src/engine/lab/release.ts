import type { Lab } from "../../model/lab.ts";
import { type Release, usesVariable } from "../../model/plan.ts";
import { ReleaseError, type Releases, type ReleaseWork } from "../../model/release.ts";

export function releasesOf({ allProducts }: Pick<Lab, "allProducts">): Releases {
  const releases = allProducts.find((product) => product.releases)?.releases;
  if (!releases) throw new Error("no product has releases");
  return releases;
}

export function releaseNameOf({ plan, allProducts }: Lab): string | undefined {
  return plan.release ?? allProducts.map(({ releases }) => releases?.nameIn(plan)).find(Boolean);
}

/**
 * Gives the lab the tools of the release that its plan names, or of one that is `known` already. With the user's own
 * installer it does nothing, unless a step needs what only a release gives.
 */
export async function provideRelease(work: ReleaseWork, known?: Release): Promise<Release | undefined> {
  const { lab } = work;
  const isUsed = usesVariable(lab.plan, "RERACK_RELEASE") || usesVariable(lab.plan, "RERACK_LIVE_ISO");
  // A cleanup that needs nothing of the release must not wait for it.
  const name = lab.plan.steps.length > 0 || lab.plan.inspected || isUsed ? releaseNameOf(lab) : undefined;
  if (!isUsed && !(known ? known.origin : name)) return undefined;
  const releases = releasesOf(lab);
  const release = known ?? (name ? await releases.resolve(name, work) : await releases.identify(lab));
  if (!release) {
    const message =
      "A step uses a release's variables, but the plan names no release and no installer is here. Give --release.";
    throw new ReleaseError(message, { isPermanent: true });
  }
  lab.useRelease(await releases.provide(release, work));
  return release;
}
