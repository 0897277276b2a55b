import { randomInt } from "node:crypto";
import { uptime } from "node:os";
import { sleep } from "../../process/timers.ts";
import { type Claim, commonHosts, overlap } from "./claim.ts";
import { type Judged, Watch } from "./liveness.ts";
import type { Locks } from "./locks.ts";
import { type Taken, Tenure } from "./tenure.ts";

const TRIES = 12;
const WATCH_SECONDS = 0.5;
/** Whom a refusal names, where several are in the way. */
const TELLING: Claim["kind"][] = ["hold", "run", "rack", "wait"];

export interface Conflict {
  holder: Judged;
  /** The names of the hosts that both want. */
  contested: string[];
  /** Every claim in the way seems dead, and will lapse if it stays so. */
  mayLapse: boolean;
}

export interface BidOptions {
  /** Keeps a place in the queue between tries, until `leave`. */
  queues?: boolean;
  /** The claims that are not in this one's way, beside those that it is within. */
  passes?(rival: Judged): boolean;
}

/**
 * Adds a claim, then looks for rivals, and withdraws if there is one. Two that do so at once both withdraw, and try
 * again after different pauses. No record is ever shared, so taking over from a dead holder cannot race.
 */
export class Bid {
  readonly claim: Claim;
  readonly #locks: Locks;
  readonly #options: BidOptions;
  readonly #watch = new Watch();
  #place?: number;
  #ticket?: Tenure;

  constructor(locks: Locks, claim: Claim, options: BidOptions = {}) {
    this.claim = claim;
    this.#locks = locks;
    this.#options = options;
  }

  /** Throws `Refusal` where the store cannot be used. */
  async try(): Promise<Taken | Conflict> {
    for (let tried = 1; ; tried++) {
      const before = await this.#look();
      let conflict = this.#conflictIn(before);
      if (!conflict) {
        const result = await this.#contend();
        if ("since" in result) return result;
        conflict = result;
      } else if (this.#options.queues) {
        await this.#queue(before);
        return conflict;
      }
      // A rival that is met only once may itself be about to withdraw.
      else if (tried > 1) return conflict;
      if (tried === TRIES) return conflict;
      await sleep(randomInt(10, 100 * tried) / 1000);
    }
  }

  /** Like `try`, but a holder that seems dead is watched until it has renewed its claim, or lost it. */
  async settle(signal: AbortSignal, onWatch: (conflict: Conflict) => void): Promise<Taken | Conflict> {
    for (let isFirst = true; ; isFirst = false) {
      const result = await this.try();
      if ("since" in result || !result.mayLapse || signal.aborted) return result;
      if (isFirst) onWatch(result);
      await sleep(WATCH_SECONDS, signal);
    }
  }

  /** Gives up its place in the queue. */
  async leave(): Promise<void> {
    await this.#ticket?.release();
    this.#ticket = this.#place = undefined;
  }

  async #contend(): Promise<Taken | Conflict> {
    const since = uptime();
    const claim = startingNow(this.claim);
    const name = await this.#locks.add(claim);
    try {
      const others = (await this.#look()).filter((filed) => filed.name !== name);
      const conflict = this.#conflictIn(others);
      if (conflict) {
        await this.#locks.withdraw(name);
        return conflict;
      }
      // Should its holder come back, it finds the claim gone.
      for (const rival of others)
        if (rival.liveness === "lapsed" && overlap(claim, rival.claim)) await this.#locks.remove(rival.name);
    } catch (error) {
      await this.#locks.withdraw(name);
      throw error;
    }
    await this.leave();
    return { name, claim, since };
  }

  async #look(): Promise<Judged[]> {
    const askedAt = uptime();
    const list = await this.#locks.list().catch((error) => {
      this.#watch.forget();
      throw error;
    });
    const judged = this.#watch.judge(list, askedAt);
    for (const { name, liveness } of judged) if (liveness === "over") await this.#locks.remove(name).catch(() => {});
    return judged.filter(({ liveness, claim }) => liveness !== "over" && claim.kind !== "use");
  }

  #conflictIn(claims: Judged[]): Conflict | undefined {
    const { claim } = this;
    const rivals = claims
      .filter((rival) => rival.liveness !== "lapsed" && overlap(claim, rival.claim))
      .filter((rival) => rival.claim.kind !== "wait" || this.#isAhead(rival.claim, claims))
      .filter(({ claim: other }) => other.kind === "hold" || !claim.within.includes(other.id))
      .filter((rival) => !this.#options.passes?.(rival))
      .sort((one, other) => TELLING.indexOf(one.claim.kind) - TELLING.indexOf(other.claim.kind));
    const holder = rivals.find(({ liveness }) => liveness !== "silent") ?? rivals[0];
    return (
      holder && {
        holder,
        contested: commonHosts(claim.keys, holder.claim.keys),
        mayLapse: holder.liveness === "silent",
      }
    );
  }

  /** One that waits for a hold, which may last for days, does not keep its other hosts idle. */
  #isAhead(waiter: Claim, claims: Judged[]): boolean {
    const { id, within } = this.claim;
    if (waiter.id === id || within.length > 0) return false;
    if (claims.some(({ claim }) => claim.kind === "hold" && overlap(waiter, claim))) return false;
    const [place = 0, own = Number.POSITIVE_INFINITY] = [waiter.place, this.#place];
    return place < own || (place === own && waiter.id < id);
  }

  async #queue(claims: Judged[]): Promise<void> {
    if (this.#ticket && !this.#ticket.lost.aborted) return;
    await this.#ticket?.release();
    this.#place ??= Math.max(0, ...claims.map(({ claim }) => claim.place ?? 0)) + 1;
    const since = uptime();
    const claim: Claim = { ...this.claim, kind: "wait", place: this.#place, until: undefined };
    this.#ticket = new Tenure(this.#locks, { name: await this.#locks.add(claim), claim, since });
  }
}

/** A hold that had to queue lasts as long as was asked for. */
function startingNow(claim: Claim): Claim {
  const now = new Date();
  const waited = now.getTime() - Date.parse(claim.since ?? "");
  return {
    ...claim,
    since: now.toISOString(),
    until: claim.until && new Date(Date.parse(claim.until) + waited).toISOString(),
  };
}
