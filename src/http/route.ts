import type { Socket } from "node:net";

/** How a request reaches its server. By default: directly, trusting the authorities that Node does. */
export interface Route {
  /** PEM text, trusted beside the public authorities, for the server and its proxy. */
  ca?: string[];
  /** Trusted for the server in place of all other authorities. */
  onlyCa?: string | Buffer;
  /** Accept any certificate. */
  insecure?: boolean;
  /** Take no common name for the host's name, as Go programs since 1.17 do not. */
  needsAltName?: boolean;
  /** The name that the certificate must have, where it is not the URL's. */
  serverName?: string;
  /** A client certificate. */
  identity?: { cert?: Buffer; key?: Buffer };
  /** Its HTTPS_PROXY, HTTP_PROXY and NO_PROXY apply. */
  env?: Record<string, string | undefined>;
  /** The proxy for a host name, if any. It comes before the environment's. */
  proxyFor?(host: string): URL | undefined;
  /** The address to connect to for a host name, where this machine's resolver is not the one to ask. */
  addressOf?(host: string): Promise<string | undefined>;
  /** For a direct connection, with its TLS handshake. */
  connectSeconds?: number;
  /** Sees the connection before the first byte is sent, and may refuse it by throwing. */
  onConnect?(socket: Socket): void;
}
