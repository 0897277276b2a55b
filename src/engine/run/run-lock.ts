import { setMaxListeners } from "node:events";
import { someOf } from "../../formats/text.ts";
import type { HostStatus } from "../../model/host-status.ts";
import type { Lab } from "../../model/lab.ts";
import { Refusal } from "../../model/usage-error.ts";
import { sleep } from "../../process/timers.ts";
import { Bid } from "../../store/locks/bid.ts";
import { type Claim, commonHosts, type Filed, type Keys } from "../../store/locks/claim.ts";
import { bidForHold, holdsOn } from "../../store/locks/holds.ts";
import { startKeeper } from "../../store/locks/keeper.ts";
import { isAbandoned } from "../../store/locks/liveness.ts";
import type { Locks } from "../../store/locks/locks.ts";
import { describeConflict, describeHold, describeRefusal, describeWatch, whose } from "../../store/locks/refusals.ts";
import { Tenure } from "../../store/locks/tenure.ts";
import { noteUseInStore, useAfter } from "../../store/locks/uses.ts";
import { lockKeys } from "../lab/lock-keys.ts";

/** A step's tools get the ids of the claims that they work under, so that a rerack among them is not locked out. */
const WITHIN = "RERACK_LOCKED_BY";

export interface RunLockOrder extends Pick<Claim, "id" | "dir" | "isOfLoop"> {
  /** The id of the claim that has kept the hosts for it. */
  keptBy?: string;
  signal: AbortSignal;
  onMessage(message: string): void;
}

export function claimsAbove({ env }: Locks): string[] {
  return env[WITHIN]?.split(" ").filter(Boolean) ?? [];
}

/** What is not in the way of the process that resumes a run: the claim of its last one, and the hold on its failure. */
export function isLeftBy(runId: string | undefined, filed: Filed, user: string): boolean {
  const { claim } = filed;
  return claim.id === runId && (claim.kind === "hold" ? claim.user === user : isAbandoned(filed));
}

/** One run's lock on its hosts. */
export class RunLock {
  /** The run's own signal, which also aborts when the lock is lost. */
  readonly signal: AbortSignal;
  readonly #locks: Locks;
  readonly #order: RunLockOrder;
  readonly #loss = new AbortController();
  readonly #released = new AbortController();
  readonly #held: { tenure: Tenure; endKeeper?(): void }[] = [];
  #keys: Keys = {};

  constructor(locks: Locks, order: RunLockOrder) {
    this.#locks = locks;
    this.#order = order;
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    for (const cause of [order.signal, this.lost]) {
      if (cause.aborted) ending.abort(cause.reason);
      cause.addEventListener("abort", () => ending.abort(cause.reason), { signal: this.#released.signal });
    }
    this.signal = ending.signal;
  }

  /** Its reason says why, for the user. */
  get lost(): AbortSignal {
    return this.#loss.signal;
  }

  get hasHosts(): boolean {
    return Object.keys(this.#keys).length > 0;
  }

  /**
   * Locks those of the lab's hosts that it has not yet: a `prepare` step can make the config that names them. Throws
   * `Refusal`. `isResumed`: the run itself is locked too, so that only one process goes on with it.
   */
  async take(lab: Lab, { isResumed = false } = {}): Promise<void> {
    const { id, dir, isOfLoop, keptBy, onMessage } = this.#order;
    const locks = this.#locks;
    const hosts = Object.entries(await lockKeys(lab)).filter(([key]) => !(key in this.#keys));
    const keys = Object.fromEntries(isResumed ? [...hosts, [`run ${id}`, "this run"]] : hosts);
    if (Object.keys(keys).length === 0) return;
    const within = [...claimsAbove(locks), ...(keptBy ? [keptBy] : []), ...(this.#held.length > 0 ? [id] : [])];
    const claim = locks.claim({
      kind: "run",
      id,
      dir,
      name: lab.secrets.redact(lab.plan.name),
      keys,
      within,
      isOfLoop,
    });
    const bid = new Bid(locks, claim, { passes: (rival) => isLeftBy(id, rival, locks.user) });
    const result = await bid.settle(this.signal, (conflict) => onMessage(describeWatch(conflict)));
    if ("holder" in result) throw new HostsTaken(describeRefusal(result));
    const tenure = new Tenure(locks, result);
    this.#held.push({ tenure, endKeeper: hosts.length > 0 ? startKeeper(locks, result) : undefined });
    if (hosts.length === 0) return;
    this.#keys = { ...this.#keys, ...Object.fromEntries(hosts) };
    tenure.lost.addEventListener("abort", () =>
      this.#loss.abort(`The lock on the hosts is lost, so nothing more was done to them. ${tenure.lost.reason}`),
    );
    lab.useLock({
      variables: { [WITHIN]: [id, ...within].join(" ") },
      confirm: () => this.confirm(),
      safeSeconds: () => Math.min(...this.#held.map((one) => one.tenure.safeSeconds())),
    });
  }

  /** A run with nothing to lock still does not start on a store that is wrong. */
  async requireStore(): Promise<void> {
    if (this.#held.length === 0 && this.#locks.env.RERACK_LOCKS) await this.#locks.list();
  }

  /** Returns once the lock has just been renewed. While that fails it waits, until it is lost or interrupted. */
  async confirm(): Promise<void> {
    if (!this.hasHosts) return;
    const done = new AbortController();
    const ended = new Promise((resolve) => this.signal.addEventListener("abort", resolve, { signal: done.signal }));
    const wasEnded = this.signal.aborted;
    await Promise.race([Promise.all(this.#held.map(({ tenure }) => tenure.confirm())), ended]);
    done.abort();
    if (this.lost.aborted) throw new Error("the lock on the hosts is lost");
    if (this.signal.aborted && !wasEnded) throw new Error("interrupted");
  }

  /** Why no attempt may start: someone has taken a hold since the run began. */
  async newHold(): Promise<string | undefined> {
    if (!this.hasHosts) return undefined;
    for (;;) {
      await this.confirm();
      const holds = await holdsOn(this.#locks, this.#keys).catch(() => undefined);
      if (!holds) {
        await sleep(1, this.signal);
        this.signal.throwIfAborted();
        continue;
      }
      const hold = holds.find((one) => !isLeftBy(this.#order.id, one, this.#locks.user));
      return hold && describeHold(hold.claim, commonHosts(this.#keys, hold.claim.keys));
    }
  }

  /** Tells other homes that the run works on its hosts, or with `result` that it has. A failure is not worth the run. */
  async noteUse(name: string, result?: HostStatus["last"]): Promise<void> {
    if (!this.#isShared || this.lost.aborted) return;
    await noteUseInStore(this.#locks, { id: this.#order.id, name, keys: this.#keys, result }).catch(() => {});
  }

  /** Says which run of another home has worked on the hosts since the given one. */
  async useAfter(runId: string): Promise<string | undefined> {
    const use = this.#isShared ? await useAfter(this.#locks, runId, this.#keys) : undefined;
    return use && `Run ${use.id} of ${whose(use)} has worked on ${someOf(commonHosts(this.#keys, use.keys))} since`;
  }

  get #isShared(): boolean {
    return this.hasHosts && Boolean(this.#locks.env.RERACK_LOCKS);
  }

  /** Keeps the hosts as they are, beyond the run. Gives the end of the hold. Throws `Refusal`. */
  async hold(name: string, seconds: number): Promise<string> {
    const { id, dir } = this.#order;
    if (!this.hasHosts) throw new Refusal("The run has no hosts to hold.");
    const order = { id, dir, name, keys: this.#keys, note: `Run ${id} failed` };
    const result = await (await bidForHold(this.#locks, order, seconds)).try();
    if ("holder" in result) throw new HostsTaken(describeConflict(result));
    return result.claim.until ?? "";
  }

  async release(): Promise<void> {
    this.#released.abort();
    for (const { tenure, endKeeper } of this.#held.splice(0)) {
      endKeeper?.();
      await tenure.release();
    }
  }
}

export class HostsTaken extends Refusal {}
