import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { codeOf } from "../model/errors.ts";
import type { Route } from "./route.ts";
import { basicLogin } from "./urls.ts";

const CREDENTIAL_HEADERS = /^(authorization|cookie|x-auth-token)$/i;

export interface HttpRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** How many redirects to follow. Credentials go to the first server only. */
  redirects?: number;
  /** The only limit on time. It also ends the body. */
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  statusText: string;
  headers: IncomingHttpHeaders;
  /** Read it to its end, or destroy it: the connection stays open until then. It fails if it is cut short. */
  body: Readable;
}

/** Each request has a connection of its own. A proxy's failure is a `ProxyError`, and any other has Node's own code. */
export async function httpRequest(url: URL, request: HttpRequest, route: Route = {}): Promise<HttpResponse> {
  const { headers = {}, redirects = 0 } = request;
  const response = await requestOnce(url, request, route);
  const { location } = response.headers;
  if (response.status < 300 || response.status >= 400 || !location || redirects === 0) return response;
  response.body.destroy();
  const next = new URL(location, url);
  const rest = { ...request, redirects: redirects - 1 };
  if (next.origin === url.origin) return httpRequest(next, rest, route);
  const open = Object.fromEntries(Object.entries(headers).filter(([name]) => !CREDENTIAL_HEADERS.test(name)));
  return httpRequest(next, { ...rest, headers: open }, { ...route, identity: undefined, serverName: undefined });
}

/** Stops after the chunk that passes `maxBytes`, so a longer result means that the body may have had more. */
export async function readBody({ body }: HttpResponse, maxBytes: number = Number.POSITIVE_INFINITY): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxBytes) break;
    }
  } catch (error) {
    throw withNodeCode(error);
  }
  return Buffer.concat(chunks);
}

async function requestOnce(url: URL, request: HttpRequest, route: Route): Promise<HttpResponse> {
  const { method = "GET", headers, body, signal } = request;
  const { dispatcherFor } = await import("./dispatcher.ts");
  // The sockets get a signal of their own, as they never take their listeners off one.
  const ending = new AbortController();
  const dispatcher = await dispatcherFor(url, route, ending.signal);
  const close = (): void => {
    signal.removeEventListener("abort", close);
    void dispatcher.destroy(signal.reason);
    ending.abort();
  };
  signal.addEventListener("abort", close);
  try {
    signal.throwIfAborted();
    const hasLogin = Object.keys(headers ?? {}).some((name) => name.toLowerCase() === "authorization");
    const login = url.username && !hasLogin ? { authorization: basicLogin(url) } : {};
    const path = url.pathname + url.search;
    const answer = await dispatcher.request({
      origin: url.origin,
      path,
      method,
      headers: { ...login, ...headers },
      body,
      signal,
      reset: true,
    });
    answer.body.on("error", () => {}).once("close", close);
    return {
      status: answer.statusCode,
      statusText: answer.statusText,
      headers: asText(answer.headers),
      body: answer.body,
    };
  } catch (error) {
    close();
    throw withNodeCode(error);
  }
}

/** A header that is sent twice comes as a list, where callers expect text. Challenges and the like add up. */
function asText(headers: Record<string, string | string[] | undefined>): IncomingHttpHeaders {
  const single = /^(location|etag|retry-after|content-(length|type)|last-modified)$/;
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [
      name,
      Array.isArray(value) ? (single.test(name) ? value[0] : value.join(", ")) : value,
    ]),
  );
}

function withNodeCode(error: unknown): unknown {
  const codes: Record<string, string> = {
    UND_ERR_SOCKET: "ECONNRESET",
    UND_ERR_RES_CONTENT_LENGTH_MISMATCH: "ECONNRESET",
    UND_ERR_CONNECT_TIMEOUT: "ETIMEDOUT",
  };
  const code = codes[codeOf(error) ?? ""];
  return code ? Object.assign(error as Error, { code }) : error;
}
