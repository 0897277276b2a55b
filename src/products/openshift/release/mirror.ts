// The download mirror: a folder for each version and alias, with release.txt, sha256sum.txt and the archives.
import * as z from "zod";
import type { Release } from "../../../model/plan.ts";
import { type ListedRelease, ReleaseError } from "../../../model/release.ts";
import { ARCHITECTURES, type Architecture, compareVersions } from "./names.ts";
import { type Fetching, getJson, getText, shown } from "./web.ts";

const PUBLIC_MIRROR = "https://mirror.openshift.com/pub/openshift-v4";
const PUBLIC_GRAPH = "https://api.openshift.com/api/upgrades_info/graph";

export interface Archive {
  url: string;
  sha256: string;
}

export async function releaseOnMirror(folder: string, work: Fetching): Promise<Release> {
  const found = await findFile(folder, "release.txt", work.target.cluster, work);
  const [version, image] = [/^Name:\s+(\S+)/m, /^Pull From:\s+(\S+)/m].map((line) => line.exec(found?.text ?? "")?.[1]);
  if (version && image) return { version, image, origin: "mirror" };
  const where = shown(new URL(work.target.source.mirror || PUBLIC_MIRROR));
  if (found)
    throw new ReleaseError(
      `The release.txt of ${folder} on ${where} names no release. Is a proxy answering in its place?`,
    );
  throw new ReleaseError(
    `There is no release "${folder}" for ${work.target.cluster} on ${where}. See which there are with: rerack releases stable-4.N`,
    { isPermanent: true },
  );
}

/** The archive of a program that runs on this machine. The mirror does not have one for every case. */
export async function archiveOf(command: string, version: string, work: Fetching): Promise<Archive | undefined> {
  const { cluster, own } = work.target;
  // An installer belongs to its cluster's release, but any architecture's folder has an `oc` that will do.
  for (const architecture of new Set(command.startsWith("oc") ? [cluster, own] : [cluster])) {
    const sums = await findFile(version, "sha256sum.txt", architecture, work);
    const listed = new Map(
      [...(sums?.text ?? "").matchAll(/^([\da-f]{64})\s+\*?(\S+)/gm)].map(([, sum, name]) => [name, sum]),
    );
    const name = namesOf(command, own, architecture === own || architecture === "multi")
      .flatMap((stem) => [`${stem}-${version}.tar.gz`, `${stem}.tar.gz`])
      .find((one) => listed.has(one));
    if (name) return { url: `${sums?.folder}/${name}`, sha256: listed.get(name) ?? "" };
  }
  return undefined;
}

/** The plain archives run on the folder's own architecture only. */
function namesOf(command: string, own: Architecture, isNative: boolean): string[] {
  const plain = (stem: string): string[] => [...(isNative ? [stem] : []), `${stem}-${own}`];
  const stems: Record<string, string[]> = {
    "openshift-install": plain("openshift-install-linux"),
    "openshift-install-fips": [`openshift-install-rhel9-${own}`],
    "openshift-baremetal-install": [`openshift-install-rhel8-${own}`],
    oc: [...plain("openshift-client-linux"), `openshift-client-linux-${own}-rhel9`],
    "oc.rhel8": [`openshift-client-linux-${own}-rhel8`],
  };
  return stems[command] ?? [];
}

/** A channel's versions of its own minor, newest first. */
export async function versionsIn(alias: string, work: Fetching): Promise<ListedRelease[]> {
  const { mirror, graph } = work.target.source;
  const newest = mirror && !graph ? (await releaseOnMirror(alias, work)).version : undefined;
  const minor =
    /\d+\.\d+/.exec(alias)?.[0] ?? /\d+\.\d+/.exec(newest ?? (await releaseOnMirror(alias, work)).version)?.[0];
  const channel = `${alias.replace(/-.*/, "").replace("latest", "fast")}-${minor}`;
  const all = newest ? [newest, ...(await versionsOnMirror(work))] : await versionsInGraph(channel, work);
  return [...new Set(all)]
    .filter((version) => version.startsWith(`${minor}.`) && (!newest || compareVersions(version, newest) <= 0))
    .filter((version) => alias.startsWith("candidate") || !version.includes("-"))
    .sort((one, other) => compareVersions(other, one))
    .map((version) => ({ version }));
}

async function versionsInGraph(channel: string, work: Fetching): Promise<string[]> {
  const { source, cluster } = work.target;
  const schema = z.object({ nodes: z.array(z.object({ version: z.string() })) });
  const graph = await getJson(`${source.graph ?? PUBLIC_GRAPH}?channel=${channel}&arch=${cluster}`, schema, work);
  return graph?.nodes.map(({ version }) => version) ?? [];
}

/** A lab's own mirror has only what was copied there, which its web server lists. */
async function versionsOnMirror(work: Fetching): Promise<string[]> {
  for (const clients of clientFolders(work.target.cluster, work)) {
    const page = await getText(`${clients}/ocp/`, work).catch(() => undefined);
    if (page)
      return [...page.matchAll(/href="(?:[^"]*\/)?(\d+\.\d+\.\d+[\w.-]*)\/?"/g)].flatMap(
        ([, version]) => version ?? [],
      );
  }
  return [];
}

async function findFile(
  name: string,
  file: string,
  architecture: Architecture,
  work: Fetching,
): Promise<{ folder: string; text: string } | undefined> {
  const kinds = name.includes("-ec.")
    ? ["ocp-dev-preview"]
    : ["ocp", ...(name.startsWith("candidate") ? ["ocp-dev-preview"] : [])];
  for (const clients of clientFolders(architecture, work))
    for (const kind of kinds) {
      const folder = `${clients}/${kind}/${name}${architecture === "multi" ? `/${work.target.own}` : ""}`;
      const text = await getText(`${folder}/${file}`, work);
      if (text !== undefined) return { folder, text };
    }
  return undefined;
}

/** A lab copies the mirror whole, from its OpenShift folder, or for one architecture. */
function clientFolders(architecture: Architecture, { target }: Fetching): string[] {
  const own = `/${ARCHITECTURES[architecture]}/clients`;
  const mirror = target.source.mirror?.replace(/\/+$/, "");
  if (!mirror) return [PUBLIC_MIRROR + own];
  return [own, `/pub/openshift-v4${own}`, ...(architecture === target.cluster ? ["/clients"] : [])].map(
    (path) => mirror + path,
  );
}
