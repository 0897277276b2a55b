// People with homes of their own know of each other's runs only through the lock store. So it also says which run last
// worked on a host.
import { type Claim, commonHosts, type Filed, type Keys } from "./claim.ts";
import { takeHostsFrom } from "./holds.ts";
import type { ClaimOrder, Locks } from "./locks.ts";

/** The latest first. */
export function usesOf(claims: Filed[], keys: Keys): Filed[] {
  return claims
    .filter(({ claim }) => claim.kind === "use" && commonHosts(keys, claim.keys).length > 0)
    .sort((one, other) => (other.claim.place ?? 0) - (one.claim.place ?? 0));
}

/** For a run that has the hosts locked. With its result, the note takes the place of the earlier ones. */
export async function noteUseInStore(locks: Locks, order: Omit<ClaimOrder, "kind">): Promise<void> {
  const earlier = usesOf((await locks.list()).claims, order.keys);
  await locks.add(locks.claim({ ...order, kind: "use", place: (earlier[0]?.claim.place ?? 0) + 1 }));
  if (order.result) for (const use of earlier) await takeHostsFrom(locks, use, order.keys);
}

/** The run that has worked on some of these hosts since the given one. */
export async function useAfter(locks: Locks, runId: string, keys: Keys): Promise<Claim | undefined> {
  const [latest] = usesOf((await locks.list()).claims, keys);
  return latest?.claim.id === runId ? undefined : latest?.claim;
}
