import { promises as dns } from "node:dns";
import { readFileSync } from "node:fs";
import { codeOf, messageOf } from "../model/errors.ts";
import type { Address } from "./addresses.ts";

/** No records means that the server said so. `problem` means that it gave no answer to go by. */
export interface DnsAnswer {
  records: string[];
  problem?: string;
}

export interface NameService {
  /** For messages: `the DNS server 10.0.0.1`, or `this machine's resolver`. */
  title: string;
  /** A and AAAA records. */
  addresses(name: string): Promise<DnsAnswer>;
  /** PTR records. */
  names(address: Address): Promise<DnsAnswer>;
}

/** The server does not serve this client or, like a dnsmasq without an upstream, does not know the name. */
export const REFUSED = "it refuses the query";
const SILENT = "no answer";
const TRIES = 2;
const NO_RECORD = ["ENOTFOUND", "ENODATA"];
const PROBLEMS: Record<string, string> = {
  ETIMEOUT: SILENT,
  ECANCELLED: SILENT,
  EAI_AGAIN: SILENT,
  ECONNREFUSED: "it cannot be reached",
  EREFUSED: REFUSED,
  ESERVFAIL: "it reports a failure",
};

/**
 * Asks `servers` (`ADDRESS` or `ADDRESS:PORT`). With none, names are looked up as this machine's programs do it, hosts
 * file included. Never throws.
 */
export function nameService(servers: string[], seconds: number): NameService {
  // The second try waits twice as long as the first.
  const timeout = Math.ceil((seconds * 1000) / (3 * Math.max(1, servers.length)));
  const ask = (query: (resolver: dns.Resolver) => Promise<string[]>): Promise<DnsAnswer> => {
    const resolver = new dns.Resolver({ timeout, tries: TRIES });
    const timer = setTimeout(() => resolver.cancel(), seconds * 1000);
    return answerOf(() => {
      if (servers.length > 0) resolver.setServers(servers);
      return query(resolver);
    }).finally(() => clearTimeout(timer));
  };
  return {
    title: servers.length > 0 ? `the DNS server ${servers.join(", ")}` : "this machine's resolver",
    async addresses(name) {
      const [v4, v6] = await Promise.all([ask((to) => to.resolve4(name)), ask((to) => to.resolve6(name))]);
      const records = [...v4.records, ...v6.records];
      // A server that knows no IPv4 address for a name may refuse only the IPv6 query.
      const problem = v4.problem ?? (v6.problem === REFUSED ? undefined : v6.problem);
      const answer = records.length > 0 ? { records } : { records, problem };
      return servers.length > 0 ? answer : lookUpHere(name, answer);
    },
    // `reverse()` would answer from the hosts file, and report a timeout as a missing record.
    names: (address) => ask((to) => to.resolvePtr(reverseName(address))),
  };
}

// The system's own lookup cannot be cancelled, and would hold up the exit for as long as a silent server makes it wait.
async function lookUpHere(name: string, fromDns: DnsAnswer): Promise<DnsAnswer> {
  if (fromDns.problem === SILENT && !isInHostsFile(name)) return fromDns;
  const answer = await answerOf(async () => (await dns.lookup(name, { all: true })).map(({ address }) => address));
  if (!answer.problem) return answer;
  return fromDns.problem === REFUSED ? { records: [] } : fromDns;
}

function isInHostsFile(name: string): boolean {
  try {
    return readFileSync("/etc/hosts", "utf8").replace(/#.*/g, "").split(/\s+/).includes(name);
  } catch {
    return false;
  }
}

async function answerOf(query: () => Promise<string[]>): Promise<DnsAnswer> {
  try {
    return { records: [...new Set(await query())] };
  } catch (error) {
    const code = codeOf(error) ?? "";
    return NO_RECORD.includes(code) ? { records: [] } : { records: [], problem: PROBLEMS[code] ?? messageOf(error) };
  }
}

function reverseName({ family, value, text }: Address): string {
  if (family === 4) return `${text.split(".").reverse().join(".")}.in-addr.arpa`;
  return `${[...value.toString(16).padStart(32, "0")].reverse().join(".")}.ip6.arpa`;
}
