import { BlockList, isIP } from "node:net";
import { codeOf, messageOf } from "../model/errors.ts";
import { hostOf, parseUrl } from "./urls.ts";

/** `login`: it wants other credentials. `denied`: it answered, but will not or cannot reach the target. */
type ProxyFailure = "refused" | "unreachable" | "login" | "denied";

export class ProxyError extends Error {
  readonly failure: ProxyFailure;

  constructor(failure: ProxyFailure, message: string) {
    super(message);
    this.failure = failure;
  }
}

export interface Target {
  host: string;
  port: number;
}

/** Whether a noProxy list exempts the host, as Go programs read it: `*`, addresses, networks and domain suffixes. */
export function bypassesProxy(host: string, noProxy: string[]): boolean {
  const name = host.toLowerCase();
  return noProxy.some((written) => {
    const entry = written.trim().toLowerCase();
    if (entry === "*") return true;
    if (isIP(host)) return coversAddress(entry, host);
    const domain = entry.replace(/^\*\./, ".").replace(/:\d+$/, "");
    return domain !== "" && (name === domain || name.endsWith(domain.startsWith(".") ? domain : `.${domain}`));
  });
}

function coversAddress(entry: string, address: string): boolean {
  const bits = isIP(address) === 4 ? 32 : 128;
  const [base = "", length = String(bits)] = entry.split("/");
  if (isIP(base) !== isIP(address) || !/^\d+$/.test(length) || Number(length) > bits) return false;
  const type = bits === 32 ? "ipv4" : "ipv6";
  const covered = new BlockList();
  covered.addSubnet(base, Number(length), type);
  return covered.check(address, type);
}

/** The proxy that a Go program would take for the URL. Loopback never goes through one. */
export function proxyFromEnvironment(url: URL, env: Record<string, string | undefined>): URL | undefined {
  const setting = (name: string): string => env[name.toUpperCase()] || env[name] || "";
  const proxy = setting(url.protocol === "https:" ? "https_proxy" : "http_proxy");
  const noProxy = ["127.0.0.0/8", "::1", ...setting("no_proxy").split(",")];
  if (!proxy || url.hostname === "localhost" || bypassesProxy(hostOf(url), noProxy)) return undefined;
  return parseUrl(proxy.includes("://") ? proxy : `http://${proxy}`);
}

/** The proxy's address without its credentials. */
export function proxyTitle(proxy: URL): string {
  return `${proxy.protocol}//${proxy.host}`;
}

/** A network error in a few words. */
export function reasonOf(error: unknown): string {
  const reasons: Record<string, string> = {
    ABORT_ERR: "timed out",
    ETIMEDOUT: "timed out",
    ECONNREFUSED: "connection refused",
    ECONNRESET: "connection closed",
    UND_ERR_SOCKET: "connection closed",
    ENOTFOUND: "no such name",
    EAI_AGAIN: "no answer from DNS",
    ENETUNREACH: "no route",
    EHOSTUNREACH: "no route",
    EPROTO: "it does not speak TLS",
    ERR_SSL_WRONG_VERSION_NUMBER: "it does not speak TLS",
    ERR_SSL_PACKET_LENGTH_TOO_LONG: "it does not speak TLS",
  };
  return reasons[codeOf(error) ?? ""] ?? messageOf(error);
}
