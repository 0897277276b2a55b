import { Bid, type BidOptions } from "./bid.ts";
import { type Claim, commonHosts, type Filed, type Keys, keysOfHosts } from "./claim.ts";
import { knownLiveness } from "./liveness.ts";
import type { ClaimOrder, Locks } from "./locks.ts";

export type HoldOrder = Omit<ClaimOrder, "kind">;

/**
 * A hold goes over its holder's own runs and holds, and over any loop, which would otherwise never let it in. Those
 * start no further attempt. It is not queued behind those who wait: they are whom it is to keep out.
 */
export async function bidForHold(
  locks: Locks,
  order: HoldOrder,
  seconds: number,
  { queues }: BidOptions = {},
): Promise<Bid> {
  const { now } = await locks.list();
  const claim = locks.claim({ ...order, kind: "hold", until: new Date(now + seconds * 1000).toISOString() });
  const passes = ({ claim: other }: Filed): boolean =>
    other.user === locks.user || (other.kind === "wait" ? !queues : other.isOfLoop === true);
  return new Bid(locks, claim, { queues, passes });
}

/** The holds in force on any of these hosts. */
export async function holdsOn(locks: Locks, keys: Keys): Promise<Filed[]> {
  const { claims, now } = await locks.list();
  const isOnHosts = (claim: Claim): boolean => claim.kind === "hold" && commonHosts(keys, claim.keys).length > 0;
  return claims.filter((filed) => isOnHosts(filed.claim) && knownLiveness(filed, now) === "live");
}

/** Ends a claim for these hosts. It goes on for its others, without a gap. */
export async function takeHostsFrom(locks: Locks, { name, claim }: Filed, keys: Keys): Promise<void> {
  const freed = commonHosts(claim.keys, keys);
  const kept = keysOfHosts(claim.keys, (host) => !freed.includes(host));
  if (Object.keys(kept).length > 0) await locks.add({ ...claim, keys: kept });
  await locks.remove(name);
}
