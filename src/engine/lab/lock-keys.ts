import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import type { Lab } from "../../model/lab.ts";
import { type Host, type Plan, type Step, selectHosts, stepsOfRun } from "../../model/plan.ts";
import { withDeadline } from "../../process/timers.ts";
import { type Endpoint, resolveEndpoint } from "../../ssh/endpoint.ts";
import type { Keys } from "../../store/locks/claim.ts";

const LOOKUP_SECONDS = 5;
const USUAL_BMC_PORTS = ["", "80", "443", "623"];

/** Whether a run of it may have hosts to lock, as far as can be told before its configs are read. */
export function mayLockHosts(plan: Plan): boolean {
  return !plan.wrapped || plan.steps.some(({ reinstalls, traits }) => reinstalls.length > 0 || traits.bootsNodes);
}

/** A plan's own hosts, and those that only its configs name but a step reinstalls. A wrapped call has only the latter. */
export function lockedHosts(lab: Lab): Host[] {
  const { plan, knownHosts } = lab;
  const reinstalled = stepsOfRun(plan).flatMap((step) => [
    ...reinstalledBy(step, lab),
    ...knownHosts.filter(({ bmc }) => bmc && step.traits.bootsNodes),
  ]);
  // One that is left out is switched off.
  const own = plan.wrapped ? [] : [...plan.hosts, ...(plan.leftOut ?? [])];
  return [...new Set([...own, ...reinstalled])].filter(({ local }) => !local);
}

export function reinstalledBy({ reinstalls }: Step, { plan, knownHosts }: Lab): Host[] {
  const named = reinstalls.filter((word) => word !== "all");
  const own = plan.hosts.length > 0 ? plan.hosts : knownHosts;
  return [...selectHosts(knownHosts, named), ...selectHosts(own, reinstalls)];
}

/** Two plans mean the same server if they reach it, or its BMC, at the same address, however they spell that. */
export async function lockKeys(lab: Lab, hosts: Host[] = lockedHosts(lab)): Promise<Keys> {
  const entries = hosts.map(async (host) => {
    const keys = [...writtenKeys(host), ...(await loginKeys(host, lab)), ...(await bmcKeys(host, lab))];
    return keys.map((key) => [key.toLowerCase(), host.name]);
  });
  return Object.fromEntries((await Promise.all(entries)).flat());
}

/** What a run works on. A plan without hosts is taken to work on one lab for each set of values. */
export function usedKeys(lab: Lab, vars: Record<string, string>): Keys {
  const { plan } = lab;
  if (plan.wrapped || plan.hosts.length > 0) return mayLockHosts(plan) ? keysAsWritten(lockedHosts(lab)) : {};
  return { [`plan ${plan.file} ${JSON.stringify(Object.entries(vars).sort())}`]: "this plan's lab" };
}

export function keysAsWritten(hosts: Host[]): Keys {
  const remote = hosts.filter(({ local }) => !local);
  return Object.fromEntries(remote.flatMap((host) => writtenKeys(host).map((key) => [key.toLowerCase(), host.name])));
}

/** These need no look-up, and are all that release 0.1.0 locks. */
function writtenKeys(host: Host): string[] {
  const { name, address, ssh, bmc } = host;
  const login = `ssh ${ssh.jump ?? ""} ${address ?? name} ${ssh.port ?? 22}`;
  if (!bmc?.address) return [login];
  // One BMC can be spelt with several schemes, and can manage several systems.
  const place = bmc.address.replace(/^[\w+-]+:\/\/|\?.*$/g, "").replace(/:(443|623)\b/, "");
  const key = `bmc ${place.replace(/\/+$/, "").replace(/\/redfish\/v1(\/Systems\/(1|System\.Embedded\.1))?$/i, "")}`;
  return isKnownOnlyByBmc(host) ? [key] : [login, key];
}

/** A bare name such as master-0 is in many labs. */
function isKnownOnlyByBmc({ name, address, bmc }: Host): boolean {
  return Boolean(bmc?.address) && address === undefined && !name.includes(".");
}

/** Where ssh would connect to, by the user's ssh config and the resolver. */
async function loginKeys(host: Host, lab: Lab): Promise<string[]> {
  if (isKnownOnlyByBmc(host)) return [];
  const { name, address = name, ssh } = host;
  const written: Pick<Endpoint, "hostname" | "port"> & Partial<Endpoint> = { hostname: address, port: ssh.port ?? 22 };
  const isPlain = isIP(address) && !ssh.jump;
  const { hostname, port, jump } = isPlain
    ? written
    : await resolveEndpoint(address, ssh, lab.env).catch(() => written);
  if (!jump && ssh.jump) return [];
  if (!jump) return (await addressesOf(hostname, lab)).map((one) => `ssh  ${one} ${port}`);
  // Behind a jump host, names and private addresses are that host's own.
  return (await addressesOf(jump.hostname, lab)).map((one) => `ssh ${one}:${jump.port} ${plain(hostname)} ${port}`);
}

/** An address without a system, as IPMI's is, may mean any system of that BMC. */
async function bmcKeys({ bmc }: Host, lab: Lab): Promise<string[]> {
  const place = bmc?.address?.trim().replace(/^[\w+-]+:\/\//, "") ?? "";
  // In a scheme of its own, no port is dropped as the default.
  const text = `bmc://${isIP(place) === 6 ? `[${place}]` : place}`;
  if (!place || !URL.canParse(text)) return [];
  const { hostname, port, pathname } = new URL(text);
  const [, system = "*"] = /\/Systems\/([^/]+)/i.exec(pathname) ?? [];
  const suffix = USUAL_BMC_PORTS.includes(port) ? "" : `:${port}`;
  return (await addressesOf(hostname, lab)).map((one) => `system ${one}${suffix} ${system}`);
}

async function addressesOf(host: string, lab: Lab): Promise<string[]> {
  const name = plain(host);
  if (isIP(name) || lab.offline) return [name];
  const found = await lab.oncePerRun(`addresses:${name}`, () =>
    withDeadline(LOOKUP_SECONDS, () => lookup(name, { all: true })).catch(() => []),
  );
  return [name, ...found.map(({ address }) => plain(address))];
}

function plain(host: string): string {
  const bare = host.replace(/^\[|\]$|\.$/g, "");
  const url = `http://[${bare}]`;
  return URL.canParse(url) ? new URL(url).hostname.slice(1, -1) : bare;
}
