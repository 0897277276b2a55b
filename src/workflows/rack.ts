import { lockKeys } from "../engine/lab/lock-keys.ts";
import { claimsAbove, isLeftBy } from "../engine/run/run-lock.ts";
import type { Lab } from "../model/lab.ts";
import { Refusal } from "../model/usage-error.ts";
import { sleep } from "../process/timers.ts";
import { Bid } from "../store/locks/bid.ts";
import type { Claim, Keys } from "../store/locks/claim.ts";
import { holdsOn } from "../store/locks/holds.ts";
import { Locks } from "../store/locks/locks.ts";
import { describeConflict } from "../store/locks/refusals.ts";
import { Tenure } from "../store/locks/tenure.ts";
import type { Request } from "./request.ts";

export const QUEUE_POLL_SECONDS = 0.5;

export function locksOf({ home, locksHome = home, env }: Pick<Request, "home" | "locksHome" | "env">): Locks {
  return new Locks(locksHome, env);
}

/** Hosts that are kept for runs to come: between a loop's runs, or from a waiter's turn to its run. */
export class Rack {
  readonly id: string;
  readonly #locks: Locks;
  readonly #order: Pick<Claim, "id" | "name" | "isOfLoop">;
  readonly #queues: boolean;
  #bid?: Bid;
  #tenure?: Tenure;
  #resumedId?: string;

  constructor(locks: Locks, order: Pick<Claim, "id" | "name" | "isOfLoop">, { queues = false }) {
    this.id = order.id;
    this.#locks = locks;
    this.#order = order;
    this.#queues = queues;
  }

  /** Takes these hosts in place of those that it has, or else says why it cannot just now. */
  async keep(keys: Keys, resumedId?: string): Promise<string | undefined> {
    const locks = this.#locks;
    this.#resumedId = resumedId;
    try {
      if (JSON.stringify(keys) !== JSON.stringify(this.#bid?.claim.keys)) {
        await this.release();
        const claim = locks.claim({ ...this.#order, kind: "rack", keys, within: claimsAbove(locks) });
        this.#bid = new Bid(locks, claim, {
          queues: this.#queues,
          passes: (rival) => rival.claim.id === this.id || isLeftBy(this.#resumedId, rival, locks.user),
        });
      }
      if (!this.#bid || Object.keys(keys).length === 0) return undefined;
      if (this.#tenure && (await this.#isStillKept(this.#tenure))) return undefined;
      await this.#tenure?.release();
      this.#tenure = undefined;
      const result = await this.#bid.try();
      if ("holder" in result) return describeConflict(result);
      this.#tenure = new Tenure(locks, result);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  }

  async release(): Promise<void> {
    await this.#tenure?.release();
    await this.#bid?.leave();
    this.#tenure = this.#bid = undefined;
  }

  async #isStillKept(tenure: Tenure): Promise<boolean> {
    const holds = await holdsOn(this.#locks, tenure.taken.claim.keys);
    await tenure.confirm();
    return holds.length === 0 && !tenure.lost.aborted;
  }
}

/** For `--wait`: queues for the lab's hosts, and keeps them while `work` runs. That gets the id that they are kept under. */
export async function inTurn<Result>(
  request: Request,
  lab: Lab,
  { id, resumedId }: { id: string; resumedId?: string },
  work: (keptBy: string | undefined) => Promise<Result>,
): Promise<Result> {
  const locks = locksOf(request);
  const keys = await lockKeys(await lab.readConfigs());
  const rack = new Rack(locks, { id, name: lab.secrets.redact(lab.plan.name) }, { queues: true });
  // A store that is wrong from the start is for the run to refuse. One that fails later is waited for.
  const isUsable = Object.keys(keys).length > 0 && (await locks.list().catch(() => undefined));
  if (!isUsable) return work(undefined);
  try {
    for (let told = ""; !request.signal.aborted; await sleep(QUEUE_POLL_SECONDS, request.signal)) {
      const obstacle = await rack.keep(keys, resumedId);
      if (!obstacle) return await work(id);
      if (obstacle !== told) request.onMessage(`Waiting for the hosts. ${obstacle}`);
      told = obstacle;
    }
    return await work(undefined);
  } finally {
    await rack.release();
  }
}
