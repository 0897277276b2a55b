// The only file that loads undici, which is slow to load. Import it with `import()`.
import { isIP } from "node:net";
import { type ConnectionOptions, checkServerIdentity, type PeerCertificate, rootCertificates } from "node:tls";
import { buildConnector, Client, type Dispatcher, ProxyAgent } from "undici";
import { codeOf } from "../model/errors.ts";
import { ProxyError, proxyFromEnvironment, proxyTitle, reasonOf } from "./proxy.ts";
import type { Route } from "./route.ts";
import { basicLogin, hostOf } from "./urls.ts";

type Connector = buildConnector.connector;

/** Callers set their own limits, by a signal. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

/** For one request. `signal` ends its sockets, also those that are still connecting. */
export async function dispatcherFor(url: URL, route: Route, signal: AbortSignal): Promise<Dispatcher> {
  const host = hostOf(url);
  const proxy = route.proxyFor?.(host) ?? proxyFromEnvironment(url, route.env ?? {});
  const requestTls = { ...tlsOf(route.serverName ?? host, route), signal, timeout: 0 };
  const clientOn = (connect: Connector): Client =>
    new Client(url.origin, { ...NO_TIMEOUTS, connect: watched(connect, route) });
  if (proxy) {
    return new ProxyAgent({
      uri: proxy.origin,
      requestTls,
      clientFactory: () => proxyClient(proxy, { ca: route.ca, signal }),
      factory: (_, options) => clientOn((options as { connect: Connector }).connect),
    });
  }
  const hostname = (isIP(host) ? undefined : await route.addressOf?.(host)) ?? host;
  const connect = buildConnector({ ...requestTls, timeout: (route.connectSeconds ?? 0) * 1000 });
  return clientOn((options, callback) => connect({ ...options, hostname, servername: undefined }, callback));
}

/** Its `connect` logs in, and throws `ProxyError`: undici's own errors do not tell a proxy's fault from the server's. */
export function proxyClient(proxy: URL, { ca, signal }: { ca?: string[]; signal: AbortSignal }): Dispatcher {
  const options = { ...tlsOf(hostOf(proxy), { ca }), signal, timeout: 0 };
  const connector = buildConnector(options);
  // Else the name in the Host header, the target's, is expected in the proxy's certificate.
  const client = new Client(proxy.origin, {
    ...NO_TIMEOUTS,
    connect: (where, callback) => connector({ ...where, servername: undefined }, callback),
  });
  const openTunnel = client.connect.bind(client);
  const title = `the proxy ${proxyTitle(proxy)}`;
  const login = proxy.username ? { "proxy-authorization": basicLogin(proxy) } : {};
  async function connect({ path }: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    const tunnel = await openTunnel({ path, headers: { host: path, ...login } }).catch((error: unknown) => {
      if (codeOf(error) === "ECONNREFUSED") throw new ProxyError("refused", `${title} refuses connections`);
      throw new ProxyError("unreachable", `${title} does not answer (${reasonOf(error)})`);
    });
    tunnel.socket.on("error", () => {});
    if (tunnel.statusCode === 200) return tunnel;
    tunnel.socket.destroy();
    if (tunnel.statusCode !== 407) throw new ProxyError("denied", `${title} answers ${tunnel.statusCode} for ${path}`);
    throw new ProxyError("login", `${title} ${proxy.username ? "rejects the credentials" : "wants a login"}`);
  }
  return Object.assign(client, { connect });
}

function watched(connect: Connector, { onConnect }: Route): Connector {
  return (options, callback) =>
    connect(options, (...[error, socket]) => {
      if (error) return callback(error, null);
      try {
        onConnect?.(socket);
      } catch (refusal) {
        socket.destroy();
        return callback(refusal as Error, null);
      }
      callback(null, socket);
    });
}

function tlsOf(name: string, { ca, onlyCa, insecure, needsAltName, identity }: Route): ConnectionOptions {
  return {
    ...identity,
    servername: isIP(name) ? undefined : name,
    ca: onlyCa ?? (ca && [...rootCertificates, ...ca]),
    // As in Go, an intermediate CA or the server's own certificate in the bundle is enough. Without a bundle, the
    // option would make Node 20 forget NODE_EXTRA_CA_CERTS.
    allowPartialTrustChain: (onlyCa ?? ca) !== undefined,
    rejectUnauthorized: !insecure,
    checkServerIdentity: (_, certificate) => (needsAltName ? checkAltName : checkServerIdentity)(name, certificate),
  };
}

function checkAltName(host: string, certificate: PeerCertificate): Error | undefined {
  if (isIP(host) || certificate.subjectaltname?.includes("DNS:")) return checkServerIdentity(host, certificate);
  return Object.assign(new Error(`it has no subjectAltName for ${host}`), { code: "ERR_TLS_CERT_ALTNAME_INVALID" });
}
