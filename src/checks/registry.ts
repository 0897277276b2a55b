import { type HttpResponse, httpRequest, readBody } from "../http/client.ts";
import { ProxyError, reasonOf } from "../http/proxy.ts";
import type { Route } from "../http/route.ts";
import { parseUrl } from "../http/urls.ts";
import { codeOf } from "../model/errors.ts";

export interface ImageName {
  /** `host[:port]`. */
  registry: string;
  repository: string;
  /** A tag, or a digest. */
  reference: string;
}

interface RegistryQuery extends Route {
  /** `host[:port]`. With `insecure`, plain HTTP is tried too. */
  registry: string;
  /** Without one, only the login is tried. */
  image?: Omit<ImageName, "registry">;
  credentials?: { username: string; password: string };
  /** Also fetch the image's top layer, if it is small. */
  wantsTopLayer?: boolean;
}

/** `certificate`, `login` and `missing` are the registry's own refusals. The other failures may be transient, or local. */
export type RegistryAnswer =
  | { outcome: "ok" /** Of the image, where they could be read. */; architectures: string[]; topLayer?: Buffer }
  | { outcome: "certificate" | "login" | "missing" | "proxy" | "unreachable"; reason: string };

type Reply = Omit<HttpResponse, "body"> & { body: Buffer };

const MAX_BODY_BYTES = 4_000_000;
const MAX_REDIRECTS = 4;
const MANIFEST_TYPES = [
  "application/vnd.docker.distribution.manifest.v2+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.oci.image.index.v1+json",
].join(", ");

interface Document {
  token?: string;
  access_token?: string;
  architecture?: string;
  config?: { digest?: string };
  layers?: { digest?: string; size?: number }[];
  manifests?: { digest?: string; platform?: { architecture?: string } }[];
}

/** Reads `host[:port]/path[:tag][@digest]`. */
export function parseImageName(text: string): ImageName | undefined {
  const [, registry, repository, tag, digest] =
    /^(\[[\da-f:]+\](?::\d+)?|[\w.-]+(?::\d+)?)\/([\w./-]+)(?::([\w.-]+))?(?:@(\w+:[\da-f]+))?$/i.exec(text) ?? [];
  return registry && repository ? { registry, repository, reference: digest ?? tag ?? "latest" } : undefined;
}

/** Logs in as a container runtime would, and asks for the image's manifest. Never throws. */
export async function probeRegistry(query: RegistryQuery, signal: AbortSignal): Promise<RegistryAnswer> {
  const secure = await ask("https", query, signal).catch(failureOf);
  if (secure.outcome !== "unreachable" || !query.insecure) return secure;
  return ask("http", query, signal).catch(failureOf);
}

async function ask(scheme: string, query: RegistryQuery, signal: AbortSignal): Promise<RegistryAnswer> {
  const { image, credentials } = query;
  const origin = `${scheme}://${query.registry === "docker.io" ? "registry-1.docker.io" : query.registry}`;
  const url = new URL(image ? `/v2/${image.repository}/manifests/${image.reference}` : "/v2/", origin);
  // The nodes know nothing of the further authorities that this machine trusts.
  const route = { ...query, ca: query.ca ?? [] };
  const get = async (target: URL, authorization?: string): Promise<Reply> => {
    const headers = { accept: MANIFEST_TYPES, ...(authorization ? { authorization } : {}) };
    const response = await httpRequest(target, { headers, redirects: MAX_REDIRECTS, signal }, route);
    return { ...response, body: await readBody(response, MAX_BODY_BYTES) };
  };

  let reply = await get(url);
  let authorization: string | undefined;
  if (reply.status === 401) {
    const basic =
      credentials && `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString("base64")}`;
    const realm = tokenUrl(reply.headers["www-authenticate"] ?? "", scheme);
    if (realm) {
      const grant = await get(realm, basic);
      if (grant.status !== 200) return refusalOf(grant.status === 404 ? 502 : grant.status, query);
      const { token, access_token } = documentOf(grant);
      authorization = `Bearer ${token ?? access_token}`;
    } else authorization = basic;
    if (authorization) reply = await get(url, authorization);
  }
  if (reply.status !== 200) return refusalOf(reply.status, query);

  const part = (path: string): Promise<Reply> =>
    get(new URL(`/v2/${image?.repository}/${path}`, origin), authorization);
  const { manifests, config } = documentOf(reply);
  const topLayer = query.wantsTopLayer ? await topLayerOf(documentOf(reply), part).catch(() => undefined) : undefined;
  if (Array.isArray(manifests)) {
    return {
      outcome: "ok",
      architectures: manifests.flatMap((entry) => entry?.platform?.architecture ?? []),
      topLayer,
    };
  }
  if (!image || !config?.digest) return { outcome: "ok", architectures: [] };
  const { architecture } = await part(`blobs/${config.digest}`).then(documentOf, (): Document => ({}));
  return { outcome: "ok", architectures: architecture ? [architecture] : [], topLayer };
}

async function topLayerOf(image: Document, part: (path: string) => Promise<Reply>): Promise<Buffer | undefined> {
  const listed = image.manifests?.[0]?.digest;
  const layer = (listed ? documentOf(await part(`manifests/${listed}`)) : image).layers?.at(-1);
  return layer?.size && layer.size <= MAX_BODY_BYTES ? (await part(`blobs/${layer.digest}`)).body : undefined;
}

function tokenUrl(challenge: string, scheme: string): URL | undefined {
  if (!/^bearer /i.test(challenge)) return undefined;
  const pairs = [...challenge.matchAll(/\b(realm|service|scope)="([^"]*)"/g)];
  const { realm, ...parameters }: Record<string, string> = Object.fromEntries(
    pairs.map(([, key, text]) => [key, text]),
  );
  const url = parseUrl(realm);
  // Credentials meant for a TLS registry never travel in the clear.
  if (!url || (url.protocol !== "https:" && scheme === "https")) return undefined;
  for (const [key, value] of Object.entries(parameters)) url.searchParams.set(key, value);
  return url;
}

function documentOf({ body }: Reply): Document {
  try {
    return JSON.parse(String(body)) ?? {};
  } catch {
    return {};
  }
}

function refusalOf(status: number, { credentials, image }: RegistryQuery): RegistryAnswer {
  if (status === 401 || status === 403) {
    return { outcome: "login", reason: credentials ? "it rejects the credentials" : "it wants a login" };
  }
  if (status === 404 && image) return { outcome: "missing", reason: "it does not have the image" };
  return { outcome: "unreachable", reason: `it answers HTTP ${status}` };
}

function failureOf(error: unknown): RegistryAnswer {
  if (error instanceof ProxyError) return { outcome: "proxy", reason: error.message };
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(codeOf(error) ?? "")) {
    return { outcome: "certificate", reason: `its certificate is not trusted (${reasonOf(error)})` };
  }
  return { outcome: "unreachable", reason: `it does not answer (${reasonOf(error)})` };
}
