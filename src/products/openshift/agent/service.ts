// assisted-service's REST API on the rendezvous host.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseAddress } from "../../../checks/addresses.ts";
import { httpRequest, readBody } from "../../../http/client.ts";
import { proxyFromEnvironment } from "../../../http/proxy.ts";
import { hostAndPort } from "../../../http/urls.ts";
import { withDeadline } from "../../../process/timers.ts";
import type { Configs } from "../config/files.ts";
import { serviceTokens } from "../config/secrets.ts";
import type { AgentHost, AgentState, Validation } from "./state.ts";

const PORT = 8090;
const ANSWER_SECONDS = 10;
const MAX_BODY_BYTES = 100_000_000;

const words = z.string().catch("");
const validations = z.record(z.string(), z.array(z.object({ id: words, status: words, message: words })));
const addresses = z.array(z.string()).catch([]);
const inventory = z.object({
  hostname: words,
  interfaces: z
    .array(
      z.object({
        mac_address: words,
        mtu: z.number().optional().catch(undefined),
        ipv4_addresses: addresses,
        ipv6_addresses: addresses,
      }),
    )
    .catch([]),
});
const judged = { id: z.string(), status: z.string(), status_info: words, validations_info: words };
const hostSchema = z.looseObject({
  ...judged,
  requested_hostname: words,
  role: words,
  suggested_role: words,
  inventory: words,
  progress: z.looseObject({ current_stage: words, progress_info: words }).nullish(),
});
const clusterSchema = z.looseObject({ ...judged, hosts: z.array(hostSchema).nullish() });

const eventsSchema = z.array(z.object({ host_id: words, message: words })).catch([]);

export type ServiceCluster = z.output<typeof clusterSchema>;

export interface Service {
  /** Undefined until the cluster is registered. */
  cluster(signal: AbortSignal): Promise<ServiceCluster | undefined>;
  events(cluster: ServiceCluster, signal: AbortSignal): Promise<unknown>;
}

/** The installer chooses one where agent-config names none, and notes it beside the image. */
export function rendezvousOf({ agent, folder }: Configs): string | undefined {
  try {
    const written = agent?.get("rendezvousIP").text || readFileSync(join(folder ?? "", "rendezvousIP"), "utf8");
    return parseAddress(written.trim())?.text;
  } catch {
    return undefined;
  }
}

/** It goes the way that the installer does, through the environment's proxy. */
export function openService(address: string, configs: Configs, env: Record<string, string>): Service {
  const { watcher, user } = serviceTokens(configs);
  const headers: Record<string, string> = {};
  if (watcher) headers["Watcher-Authorization"] = watcher;
  else if (user) headers.Authorization = user;
  const get = (path: string, outer: AbortSignal): Promise<unknown> => {
    const url = new URL(`http://${hostAndPort(address, PORT)}/api/assisted-install/v2/${path}`);
    const ask = async (signal: AbortSignal): Promise<unknown> => {
      const response = await httpRequest(url, { headers, signal }, { proxyFor: () => proxyFromEnvironment(url, env) });
      const body = await readBody(response, MAX_BODY_BYTES);
      if (response.status !== 200) throw new Error(`assisted-service answers HTTP ${response.status}`);
      return JSON.parse(String(body));
    };
    return withDeadline(ANSWER_SECONDS, ask, outer);
  };
  return {
    async cluster(signal) {
      const [listed] = z.array(z.object({ id: z.string() })).parse(await get("clusters", signal));
      return listed && clusterSchema.parse(await get(`clusters/${encodeURIComponent(listed.id)}`, signal));
    },
    events: ({ id }, signal) => get(`events?cluster_id=${encodeURIComponent(id)}`, signal),
  };
}

export function stateOf(cluster: ServiceCluster, events?: unknown): AgentState {
  const slow = eventsSchema.parse(events).flatMap(({ host_id, message }) => {
    const [, took] = /slower than the supported speed.*duration: (\d+) ms/.exec(message) ?? [];
    return took ? [[host_id, Number(took)] as const] : [];
  });
  const hosts = (cluster.hosts ?? []).map((host): AgentHost => {
    const found = inner(host.inventory, inventory);
    const nics = found?.interfaces ?? [];
    const links = nics.flatMap(({ ipv4_addresses, ipv6_addresses, mtu }) =>
      [...ipv4_addresses, ...ipv6_addresses]
        .flatMap((cidr) => parseAddress(cidr.split("/")[0]) ?? [])
        .map((address) => ({ address, mtu })),
    );
    return {
      name: host.requested_hostname || found?.hostname || host.id,
      role: host.role === "auto-assign" ? host.suggested_role : host.role,
      status: host.status,
      info: host.status_info,
      stage: host.progress?.current_stage || undefined,
      stageInfo: host.progress?.progress_info,
      failing: failingIn(host.validations_info),
      addresses: [...nics.map((nic) => nic.mac_address.toLowerCase()), ...links.map(({ address }) => address.text)],
      links,
      syncMilliseconds: slow.findLast(([id]) => id === host.id)?.[1],
    };
  });
  hosts.sort((one, other) => one.name.localeCompare(other.name));
  return { status: cluster.status, info: cluster.status_info, failing: failingIn(cluster.validations_info), hosts };
}

function failingIn(json: string): Validation[] {
  return Object.values(inner(json, validations) ?? {})
    .flat()
    .filter(({ status }) => status === "failure" || status === "error");
}

/** The service keeps whole JSON documents in strings. */
function inner<Value>(json: string, schema: z.ZodType<Value>): Value | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
