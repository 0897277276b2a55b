// The release controller, which knows the streams of nightly, CI and OKD builds.
import * as z from "zod";
import { didYouMean } from "../../../formats/suggest.ts";
import { type Change, ReleaseError } from "../../../model/release.ts";
import { type Fetching, getJson, shown } from "./web.ts";

const tag = z.object({ name: z.string(), phase: z.string().optional(), pullSpec: z.string() });
type Tag = z.output<typeof tag>;

export interface Stream {
  stream: string;
  isOkd: boolean;
}

/** The one that is named, or else the newest that was accepted. */
export async function findBuild(name: Stream & { build?: string }, work: Fetching): Promise<Tag> {
  const stream = fullName(name, work);
  const latest = name.build
    ? undefined
    : await getJson(`${apiOf(name, work)}/releasestream/${stream}/latest`, tag, work);
  if (latest) return latest;
  const build = (await buildsOf(name, work)).find((one) => one.name === name.build);
  if (build) return build;
  if (!name.build)
    throw new ReleaseError(`${stream} has no accepted build just now. Name one of: rerack releases ${stream}`);
  throw new ReleaseError(
    `The stream ${stream} has no build ${name.build}: it has been pruned, or never was. See those that are left with: rerack releases ${stream}`,
    { isPermanent: true },
  );
}

/** Newest first. */
export async function buildsOf(name: Stream, work: Fetching): Promise<Tag[]> {
  const [api, stream] = [apiOf(name, work), fullName(name, work)];
  const found = await getJson(`${api}/releasestream/${stream}/tags`, z.object({ tags: z.array(tag).nullish() }), work);
  if (found) return found.tags ?? [];
  const all = await getJson(`${api}/releasestreams/all`, z.record(z.string(), z.unknown()), work).catch(
    () => undefined,
  );
  const hint = didYouMean(stream, Object.keys(all ?? {})) || " Check the name, and the architecture in install-config.";
  throw new ReleaseError(`There is no stream "${stream}" on ${shown(new URL(baseOf(name, work)))}.${hint}`, {
    isPermanent: true,
  });
}

export async function changelog(
  from: string,
  to: string,
  name: Pick<Stream, "isOkd">,
  work: Fetching,
): Promise<Change[]> {
  const commits = z.array(z.object({ subject: z.string().default(""), pullURL: z.string().optional() })).nullish();
  const schema = z.object({
    components: z
      .array(z.object({ name: z.string(), version: z.string().optional(), from: z.string().optional() }))
      .nullish(),
    updatedImages: z.array(z.object({ name: z.string(), commits })).nullish(),
  });
  const log = await getJson(
    `${baseOf(name, work)}/changelog?${new URLSearchParams({ from, to, format: "json" })}`,
    schema,
    work,
  );
  return [
    ...(log?.components ?? []).flatMap((one) =>
      one.from ? [{ component: one.name, subject: `${one.from} to ${one.version}` }] : [],
    ),
    ...(log?.updatedImages ?? []).flatMap((image) =>
      (image.commits ?? []).map(({ subject, pullURL }) => ({ component: image.name, subject, url: pullURL })),
    ),
  ];
}

function fullName({ stream }: Stream, { target }: Fetching): string {
  return target.cluster === "amd64" ? stream : `${stream}-${target.cluster}`;
}

function baseOf({ isOkd }: Pick<Stream, "isOkd">, { target }: Fetching): string {
  return (
    target.source.controller?.replace(/\/+$/, "") ||
    `https://${target.cluster}.${isOkd ? "origin" : "ocp"}.releases.ci.openshift.org`
  );
}

function apiOf(name: Stream, work: Fetching): string {
  return `${baseOf(name, work)}/api/v1`;
}
