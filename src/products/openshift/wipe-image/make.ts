import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { StepContext } from "../../../model/step.ts";
import { UsageError } from "../../../model/usage-error.ts";
import { readConfig } from "../config/files.ts";
import { configsOf } from "../config/locate.ts";
import { type NodeEntry, nodeEntries } from "../config/nodes.ts";
import { cachedFolder, cachePath, pruneCache } from "../release/cache.ts";
import { type HostNetwork, networkOf } from "./connections.ts";
import { embedIgnition } from "./embed.ts";
import { wipeIgnition } from "./ignition.ts";
import { loginsOf } from "./logins.ts";

const NAME = "wipe.iso";

/** Gives the image's path in the cache. It is made again only for another base, login or network. */
export async function makeWipeImage(order: { from: string; networks?: string }, context: StepContext): Promise<string> {
  const { lab } = context;
  const base = resolve(lab.plan.dir, order.from);
  const stat = statSync(base, { throwIfNoEntry: false });
  if (!stat?.isFile()) throw new UsageError(`There is no file ${base}. Put a CoreOS live ISO there.`);
  const { users, keys } = await loginsOf(lab.plan.hosts, lab);
  if (keys.length === 0)
    throw new UsageError(
      "CoreOS takes no password, and there is no SSH key. Make one with ssh-keygen, or set ssh.key.",
    );
  const configs = order.networks ? { agent: readConfig(resolve(lab.plan.dir, order.networks)) } : await configsOf(lab);
  const networks = nodeEntries(configs).flatMap((entry) => usableNetwork(entry, context));
  const ignition = wipeIgnition(users, keys, networks);
  const place = cachePath(lab, "wipe-images", base, String(stat.size), String(stat.mtimeMs), ignition);
  let source = "is cached";
  await cachedFolder(place, (draft) => {
    source = `was made from ${base}`;
    return embedIgnition(base, ignition, join(draft, NAME));
  });
  pruneCache(lab);
  context.log(`${join(place, NAME)} ${source}. Users: ${users}. Keys: ${keys.length}. Networks: ${networks.length}.`);
  return join(place, NAME);
}

function usableNetwork(entry: NodeEntry, context: StepContext): HostNetwork[] {
  const network = networkOf(entry);
  const { macs, keyfiles, leftOut } = network;
  if (leftOut.length > 0) context.warn(`${entry.title}: the wipe image cannot set up ${leftOut.join(", ")}.`);
  if (keyfiles.length > 0 && macs.length === 0)
    context.warn(`${entry.title} has no MAC address in the config, so the wipe image gives it DHCP.`);
  return keyfiles.length > 0 && macs.length > 0 ? [network] : [];
}
