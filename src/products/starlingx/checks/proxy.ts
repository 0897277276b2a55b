import { parseAddress, parseNetwork } from "../../../checks/addresses.ts";
import { fail, orPass, warn } from "../../../checks/verdicts.ts";
import { bypassesProxy } from "../../../http/proxy.ts";
import { hostOf, parseUrl } from "../../../http/urls.ts";
import type { Verdict } from "../../../model/check.ts";
import { isOpaque, type Overrides } from "../overrides.ts";
import { bootstrapCheck } from "./bootstrap-check.ts";

const PROXIES = ["docker_https_proxy", "docker_http_proxy"];
const NO_PROXY = "docker_no_proxy";
const ALWAYS_DIRECT = ["localhost", "127.0.0.1", "registry.local"];

export const proxyCheck = bootstrapCheck(
  {
    id: "starlingx-proxy",
    summary: "The Docker proxies are URLs, and docker_no_proxy is a list of domains and addresses",
    stage: "input",
  },
  ({ overrides }) => {
    const given = PROXIES.filter((name) => overrides.text(name) !== undefined && overrides.text(name) !== "undef");
    if (given.length === 0) return [];
    return orPass(
      [...given.flatMap((name) => judgeUrl(overrides, name)), ...judgeNoProxy(overrides)],
      "The proxy settings are well formed.",
    );
  },
);

/** The proxy through which the controller's container runtime reaches a registry. */
export function proxyFor(overrides: Overrides, host: string): URL | undefined {
  const listed = overrides.get(NO_PROXY);
  const direct = [...ALWAYS_DIRECT, ...(Array.isArray(listed) ? listed.map(String) : [])];
  return bypassesProxy(host, direct) ? undefined : proxyUrl(overrides, "docker_https_proxy");
}

function proxyUrl(overrides: Overrides, name: string): URL | undefined {
  const url = parseUrl(overrides.text(name));
  return url && /^https?:$/.test(url.protocol) && hostOf(url) !== "" ? url : undefined;
}

// The value is not quoted: it may hold a password.
function judgeUrl(overrides: Overrides, name: string): Verdict[] {
  if (proxyUrl(overrides, name)) return [];
  return [fail(`${name} is no URL.`, "Write it like http://proxy.example.com:3128.", overrides.placeOf(name))];
}

function judgeNoProxy(overrides: Overrides): Verdict[] {
  const entries = overrides.get(NO_PROXY);
  if (entries === undefined || isOpaque(entries)) return [];
  const fix = "List one domain or address an entry.";
  if (!Array.isArray(entries)) return [fail(`${NO_PROXY} is not a list.`, fix, overrides.placeOf(NO_PROXY))];
  return entries.flatMap((entry, index) => {
    const text = overrides.text(NO_PROXY, index) ?? "";
    if (isOpaque(entry) || isHostAndPort(text.replace(/^\*?\./, ""))) return [];
    const message = `Entry ${index + 1} of ${NO_PROXY} is no domain or address.`;
    // Releases differ on whether they take a subnet.
    return [(parseNetwork(text) ? warn : fail)(message, fix, overrides.placeOf(NO_PROXY, index))];
  });
}

export function isHostAndPort(text: string): boolean {
  return parseAddress(text) !== undefined || /^(\[[\da-f:.]+\]|\w[\w.-]*)(:\d{1,5})?$/i.test(text);
}
