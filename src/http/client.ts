import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { checkServerIdentity, connect as connectTls, type PeerCertificate, rootCertificates } from "node:tls";
import { openTunnel } from "./proxy.ts";
import { hostOf } from "./urls.ts";

const MAX_BODY_BYTES = 4_000_000;
const MAX_REDIRECTS = 4;

/** How a request reaches its server. */
export interface Route {
  /** PEM text, trusted beside the public authorities. */
  ca?: string[];
  /** Accept any certificate. */
  insecure?: boolean;
  /** Take no common name for the host's name, as Go programs since 1.17 do not. */
  needsAltName?: boolean;
  /** The proxy for a host name, if any. */
  proxyFor?(host: string): URL | undefined;
  /** The address to connect to for a host name, where this machine's resolver is not the one to ask. */
  addressOf?(host: string): Promise<string | undefined>;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Follows redirects. The authorization header goes to the first server only. */
export async function httpGet(
  url: URL,
  headers: Record<string, string>,
  route: Route,
  signal: AbortSignal,
  redirects: number = MAX_REDIRECTS,
): Promise<Reply> {
  const reply = await getOnce(url, headers, route, signal);
  const { location } = reply.headers;
  if (reply.status < 300 || reply.status >= 400 || !location || redirects === 0) return reply;
  const next = new URL(location, url);
  const { authorization: _authorization, ...open } = headers;
  return httpGet(next, next.origin === url.origin ? headers : open, route, signal, redirects - 1);
}

async function getOnce(url: URL, headers: Record<string, string>, route: Route, signal: AbortSignal): Promise<Reply> {
  const socket = await openSocket(url, route, signal);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const path = url.pathname + url.search;
      request({ path, headers: { host: url.host, ...headers }, createConnection: () => socket, signal }, resolve)
        .on("error", reject)
        .end();
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) break;
    }
    return { status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks).toString() };
  } finally {
    socket.destroy();
  }
}

/** A connection to the URL's server, with TLS where the URL asks for it. Its errors come as events. */
async function openSocket(url: URL, route: Route, signal: AbortSignal): Promise<Socket> {
  const { ca = [], insecure } = route;
  const isSecure = url.protocol === "https:";
  const host = hostOf(url);
  const port = Number(url.port || (isSecure ? 443 : 80));
  const proxy = route.proxyFor?.(host);
  const address = proxy || isIP(host) ? host : ((await route.addressOf?.(host)) ?? host);
  const socket = proxy ? await openTunnel(proxy, { host, port }, { ca, signal }) : connect({ host: address, port });
  if (!isSecure) return socket;
  const servername = isIP(host) ? undefined : host;
  return connectTls({
    socket,
    host,
    servername,
    ca: [...rootCertificates, ...ca],
    // As in Go, an intermediate CA or the server's own certificate in the bundle is enough.
    allowPartialTrustChain: true,
    rejectUnauthorized: !insecure,
    checkServerIdentity: route.needsAltName ? checkAltName : checkServerIdentity,
  });
}

function checkAltName(host: string, certificate: PeerCertificate): Error | undefined {
  if (isIP(host) || certificate.subjectaltname?.includes("DNS:")) return checkServerIdentity(host, certificate);
  return Object.assign(new Error(`it has no subjectAltName for ${host}`), { code: "ERR_TLS_CERT_ALTNAME_INVALID" });
}
