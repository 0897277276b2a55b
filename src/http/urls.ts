import { unescape as decodePercents } from "node:querystring";

export function hostAndPort(host: string, port: number): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

/** A URL's host name as sockets take it. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

export function parseUrl(text: string | undefined): URL | undefined {
  return text && URL.canParse(text) ? new URL(text) : undefined;
}

/** The URL's user and password, as the value of an authorization header. */
export function basicLogin({ username, password }: URL): string {
  return `Basic ${Buffer.from(`${decodePercents(username)}:${decodePercents(password)}`).toString("base64")}`;
}
