import { randomUUID } from "node:crypto";
import type { ProcessIdentity } from "../../model/event.ts";
import type { HostStatus } from "../../model/host-status.ts";

/** What is locked, each with the name of its host. A key that ends in ` *` stands for any last word. */
export type Keys = Record<string, string>;

/** One record in the lock store. It is never changed, only renewed and removed. */
export interface Claim {
  /** `rack`: kept for the runs within it, as by a loop. `wait`: a place in the queue. `use`: locks nothing. */
  kind: "run" | "rack" | "wait" | "hold" | "use";
  /** Of the run or the loop, with its name and its folder. */
  id: string;
  name: string;
  dir: string;
  keys: Keys;
  /** The ids of the claims that it works under: its loop's, or that of the run whose step started it. */
  within: string[];
  isOfLoop?: boolean;
  owner: ProcessIdentity;
  /** Release 0.1.0 left these four out. */
  uid?: number;
  user?: string;
  machine?: string;
  since?: string;
  /** It lapses when it has not been renewed for this long. */
  seconds: number;
  /** The order of those who wait, and of uses. */
  place?: number;
  /** A hold's end, and its reason. */
  until?: string;
  note?: string;
  /** Of a use that has ended. */
  result?: HostStatus["last"];
}

export interface Filed {
  /** In the store. */
  name: string;
  claim: Claim;
  /** In epoch milliseconds, by a clock that may be wrong. It changes with each renewal. */
  renewedAt: number;
}

/** Where claims are kept. A list shows each claim that was added before it began, and not removed before it ended. */
export interface LockStore {
  /** `now` is the store's own time. */
  list(signal: AbortSignal): Promise<{ claims: Filed[]; now: number }>;
  add(name: string, claim: Claim, signal: AbortSignal): Promise<void>;
  /** Gives false if the claim is no longer there. */
  renew(name: string, signal: AbortSignal): Promise<boolean>;
  remove(name: string, signal: AbortSignal): Promise<void>;
}

export const DEFAULT_SECONDS = 90;

/** Release 0.1.0 reads the pid from it. */
export function newName({ kind, owner }: Claim): string {
  return `${kind}-${randomUUID()}.${owner.pid}`;
}

/** Undefined for what is no claim. */
export function parseClaim(text: string): Claim | undefined {
  try {
    const claim: Claim = { kind: "run", within: [], seconds: DEFAULT_SECONDS, ...JSON.parse(text) };
    return typeof claim.id === "string" && claim.keys && claim.owner ? claim : undefined;
  } catch {
    return undefined;
  }
}

/** The names, as `wanted` has them, of the hosts that both mean. */
export function commonHosts(wanted: Keys, other: Keys): string[] {
  const anyOf = (key: string): string => key.replace(/ \S*$/, " *");
  const families = new Set(Object.keys(other).map(anyOf));
  const meets = (key: string): boolean => key in other || "*" in other || anyOf(key) in other || families.has(key);
  return [...new Set(Object.entries(wanted).flatMap(([key, name]) => (meets(key) ? [name] : [])))];
}

export function overlap(one: Claim, other: Claim): boolean {
  return commonHosts(one.keys, other.keys).length > 0;
}

export function keysOfHosts(keys: Keys, isChosen: (host: string) => boolean): Keys {
  return Object.fromEntries(Object.entries(keys).filter(([, host]) => isChosen(host)));
}
