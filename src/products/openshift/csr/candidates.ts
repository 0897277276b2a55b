import { lookupService } from "node:dns/promises";
import { parseAddress, rangeOf } from "../../../checks/addresses.ts";
import type { Host } from "../../../model/plan.ts";
import { withDeadline } from "../../../process/timers.ts";
import type { Candidate } from "./judge.ts";

const LOOKUP_SECONDS = 5;

/** A node takes its name from its config, from DHCP or from the PTR record of its address, with or without a domain. */
export async function candidateFor(host: Host, apiHost: string, signal: AbortSignal): Promise<Candidate> {
  const written = [host.name, host.address ?? ""];
  const address = written.map(parseAddress).findLast((parsed) => parsed !== undefined);
  const reverse = address && rangeOf(address) !== "loopback" ? await nameOf(address.text, signal) : "";
  const own = [...written, reverse].filter((name) => name !== "" && !parseAddress(name));
  const clusterDomain = /^api(?:-int)?\.(.+)/.exec(apiHost)?.[1];
  const domains = clusterDomain ? [clusterDomain, clusterDomain.replace(/^[^.]+\./, "")] : [];
  const names = own.flatMap((name) => {
    const [short = name] = name.split(".");
    return name === short ? [name, ...domains.map((domain) => `${name}.${domain}`)] : [name.replace(/\.$/, ""), short];
  });
  return { host: host.name, names: names.map((name) => name.toLowerCase()), address: address?.text };
}

async function nameOf(address: string, signal: AbortSignal): Promise<string> {
  try {
    return (await withDeadline(LOOKUP_SECONDS, () => lookupService(address, 0), signal)).hostname;
  } catch {
    return "";
  }
}
