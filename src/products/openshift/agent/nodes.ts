import * as z from "zod";
import { parseAddress } from "../../../checks/addresses.ts";
import type { Lab } from "../../../model/lab.ts";
import { withDeadline } from "../../../process/timers.ts";
import { openInstalledApi } from "../cluster/api.ts";
import { isSameName } from "./expected.ts";
import type { AgentHost, AgentState } from "./state.ts";

const ANSWER_SECONDS = 5;
const AFTER_REBOOT = ["Configuring", "Joined"];

const address = z.object({ type: z.string(), address: z.string() });
const node = z.object({
  metadata: z.object({ name: z.string() }),
  status: z.object({ addresses: z.array(address).catch([]) }),
});

/** The service never looks at a host's addresses again once it has rebooted. The bootstrap's API has the new ones. */
export async function withNodeAddresses(
  state: AgentState,
  folder: string,
  lab: Lab,
  outer: AbortSignal,
): Promise<AgentState> {
  if (!state.hosts.some(({ stage = "" }) => AFTER_REBOOT.includes(stage))) return state;
  const ask = async (signal: AbortSignal) =>
    (await openInstalledApi(folder, lab, signal).get("/api/v1/nodes", z.object({ items: z.array(node) }))).body.items;
  const nodes = await withDeadline(ANSWER_SECONDS, ask, outer).catch(() => []);
  const addressesOf = ({ name }: AgentHost): string[] | undefined =>
    nodes
      .find(({ metadata }) => isSameName(metadata.name, name))
      ?.status.addresses.flatMap((one) => (one.type === "InternalIP" && parseAddress(one.address)?.text) || []);
  return { ...state, hosts: state.hosts.map((host) => ({ ...host, nodeAddresses: addressesOf(host) })) };
}
