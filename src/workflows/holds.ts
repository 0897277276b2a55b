import { lockedHosts, lockKeys } from "../engine/lab/lock-keys.ts";
import { didYouMean } from "../formats/suggest.ts";
import { countOf } from "../formats/text.ts";
import type { Lab } from "../model/lab.ts";
import { type Host, type PlanSource, selectHosts } from "../model/plan.ts";
import { Refusal, UsageError } from "../model/usage-error.ts";
import { sleep } from "../process/timers.ts";
import { newId } from "../store/folders.ts";
import { type Claim, commonHosts, type Keys } from "../store/locks/claim.ts";
import { bidForHold, holdsOn, takeHostsFrom } from "../store/locks/holds.ts";
import { knownLiveness } from "../store/locks/liveness.ts";
import { describeConflict, describeHold, describeWatch, whose } from "../store/locks/refusals.ts";
import { locksOf, QUEUE_POLL_SECONDS } from "./rack.ts";
import { type Request, withLab } from "./request.ts";

export interface Held {
  hosts: string[];
  by?: string;
  until?: string;
  note?: string;
  /** The runs that were at work on them, and go on to the end of their attempts. */
  running: string[];
}

/** The keys of the hosts that a run of the plan would lock, or of those among them that `chosen` names. */
export function keysOfPlan(
  request: Pick<Request, "home" | "env">,
  source: PlanSource,
  chosen?: string[],
): Promise<{ name: string; keys: Keys }> {
  return withLab(request, source, {}, async (opened) => {
    const lab = await opened.readConfigs();
    return { name: lab.secrets.redact(lab.plan.name), keys: await lockKeys(lab, choose(lab, chosen)) };
  });
}

function choose(lab: Lab, chosen: string[] = ["all"]): Host[] {
  const hosts = lockedHosts(lab);
  if (hosts.length === 0)
    throw new UsageError(`${lab.plan.file} names no hosts, so its runs lock none. List them under \`hosts\`.`);
  const names = hosts.map(({ name }) => name);
  if (chosen.length === 0) throw new UsageError(`--hosts names no host. The plan has: ${names.join(", ")}`);
  const wrong = chosen.find((word) => selectHosts(hosts, [word]).length === 0);
  if (wrong === undefined) return selectHosts(hosts, chosen);
  throw new UsageError(`The plan has no host "${wrong}".${didYouMean(wrong, names) || ` It has: ${names.join(", ")}`}`);
}

/** Keeps every run off the hosts. It takes the place of the user's own earlier holds on them. */
export async function holdHosts(
  request: Request,
  source: PlanSource,
  order: { seconds: number; note?: string; hosts?: string[]; wait?: boolean },
): Promise<Held> {
  const { signal, onMessage } = request;
  const locks = locksOf(request);
  const { name, keys } = await keysOfPlan(request, source, order.hosts);
  const bid = await bidForHold(locks, { id: newId(), name, keys, note: order.note }, order.seconds, {
    queues: order.wait,
  });
  request.onStart?.();
  let result = await bid.settle(signal, (conflict) => onMessage(describeWatch(conflict)));
  for (let told = ""; "holder" in result; result = await bid.try()) {
    const obstacle = describeConflict(result);
    if (order.wait && obstacle !== told) onMessage(`Waiting for the hosts. ${obstacle}`);
    told = obstacle;
    if (order.wait) await sleep(QUEUE_POLL_SECONDS, signal);
    if (order.wait && !signal.aborted) continue;
    await bid.leave();
    throw new Refusal(`${obstacle} No hold was taken.${order.wait ? "" : " Queue for it with --wait."}`);
  }
  const { claim } = result;
  for (const earlier of await holdsOn(locks, keys))
    if (earlier.claim.user === locks.user && (earlier.claim.since ?? "") < (claim.since ?? ""))
      await takeHostsFrom(locks, earlier, keys);
  const { claims, now } = await locks.list();
  const running = claims
    .filter((filed) => filed.claim.kind === "run" && knownLiveness(filed, now) !== "over")
    .flatMap((filed) => (commonHosts(keys, filed.claim.keys).length > 0 ? [filed.claim.id] : []));
  return { hosts: [...new Set(Object.values(keys))], by: whose(claim), until: claim.until, note: claim.note, running };
}

/** Gives the hosts that were held. Without `force`, only the user's own holds end. */
export async function freeHosts(
  request: Pick<Request, "home" | "env">,
  keys: Keys,
  { force = false }: { force?: boolean },
): Promise<string[]> {
  const locks = locksOf(request);
  const holds = await holdsOn(locks, keys);
  const heldBy = (claim: Claim): string[] => commonHosts(keys, claim.keys);
  const chosen = force ? holds : holds.filter(({ claim }) => claim.user === locks.user);
  const [other] = holds;
  if (other && chosen.length === 0)
    throw new Refusal(
      `${describeHold(other.claim, heldBy(other.claim))} Ask its holder, or end ${holds.length > 1 ? `all ${countOf(holds.length, "hold")}` : "it"} with --force.`,
    );
  for (const hold of chosen) await takeHostsFrom(locks, hold, keys);
  return [...new Set(chosen.flatMap(({ claim }) => heldBy(claim)))];
}
