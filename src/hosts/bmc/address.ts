import { isIPv6 } from "node:net";
import { didYouMean } from "../../formats/suggest.ts";
import { hostOf } from "../../http/urls.ts";
import { HardwareError } from "../failure.ts";

const IPMI_SCHEMES = ["ipmi", "libvirt"];
const REDFISH_SCHEMES = [
  "redfish",
  "redfish-virtualmedia",
  "redfish-uefihttp",
  "idrac-redfish",
  "idrac-virtualmedia",
  "ilo5-redfish",
  "ilo5-virtualmedia",
  // These name a vendor's own protocol in older releases. The same BMCs speak Redfish.
  "idrac",
  "ilo4",
  "ilo4-virtualmedia",
  "ilo5",
  "irmc",
  "ibmc",
];
const IPMI_PRIVILEGES = ["ADMINISTRATOR", "OPERATOR", "USER", "CALLBACK"];
const EXAMPLES = "Write it as redfish-virtualmedia://HOST/redfish/v1/Systems/1 or ipmi://HOST[:PORT].";

interface Endpoint {
  /** An IPv6 address has no brackets here. */
  hostname: string;
  port: number;
}

export interface IpmiAddress extends Endpoint {
  protocol: "ipmi";
  privilege: string;
}

export interface RedfishAddress extends Endpoint {
  protocol: "redfish";
  tls: boolean;
  /** Absent where the system is to be discovered. */
  systemPath?: string;
  /** The host's firmware fetches an ISO itself, in place of virtual media. */
  httpBoot: boolean;
}

export type BmcAddress = IpmiAddress | RedfishAddress;

/** Reads an address as install-config spells it. No message quotes it whole, as it might hold a password. */
export function parseBmcAddress(address: string): BmcAddress {
  const trimmed = address.trim();
  const bare = isIPv6(trimmed) ? `[${trimmed}]` : trimmed;
  const url = readUrl(bare.includes("://") ? bare : `ipmi://${bare}`);
  const [, scheme = "", transport] = /^(.*?)(?:\+(https?))?:$/.exec(url.protocol) ?? [];
  const hostname = hostOf(url);
  if (IPMI_SCHEMES.includes(scheme) && !transport) {
    if (!bare.includes("://") && url.pathname.length > 1) throw invalid("has a path but no scheme");
    const privilege = (url.searchParams.get("privilegelevel") ?? "ADMINISTRATOR").toUpperCase();
    if (!IPMI_PRIVILEGES.includes(privilege))
      throw invalid("has an unknown privilegelevel", `Use one of ${IPMI_PRIVILEGES.join(", ")}.`);
    return { protocol: "ipmi", hostname, port: Number(url.port || 623), privilege };
  }
  if (!REDFISH_SCHEMES.includes(scheme)) {
    const hint = didYouMean(scheme, [...IPMI_SCHEMES, ...REDFISH_SCHEMES]);
    throw invalid(`has the unknown scheme "${url.protocol.slice(0, -1)}"`, `${EXAMPLES}${hint}`);
  }
  const tls = transport !== "http";
  const path = url.pathname.replace(/\/+$/, "");
  return {
    protocol: "redfish",
    hostname,
    port: Number(url.port || (tls ? 443 : 80)),
    tls,
    systemPath: /^(\/wsman|\/redfish(\/v1(\/Systems)?)?)?$/i.test(path) ? undefined : path,
    httpBoot: scheme === "redfish-uefihttp",
  };
}

function readUrl(text: string): URL {
  if (!URL.canParse(text)) throw invalid("cannot be read");
  const url = new URL(text);
  if (url.username || url.password) throw invalid("holds a login", "Move it to bmc.username and bmc.password.");
  if (!/^(\w[\w.-]*|\[.+\])$/.test(url.hostname)) throw invalid("names no valid host");
  if (url.port === "0") throw invalid("has port 0");
  return url;
}

function invalid(problem: string, fix: string = EXAMPLES): HardwareError {
  return new HardwareError("bmc-misconfigured", `the BMC address ${problem}`, fix);
}
