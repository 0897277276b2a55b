import { uptime } from "node:os";
import { formatDuration } from "../../formats/units.ts";
import { messageOf } from "../../model/errors.ts";
import { sleep, withDeadline } from "../../process/timers.ts";
import { type Claim, overlap } from "./claim.ts";
import { knownLiveness } from "./liveness.ts";
import type { Locks } from "./locks.ts";

// Shares of a claim's time. What is left after the safe part and one last try is for ending the tool.
const RENEW_EVERY = 1 / 6;
const SAFE_FOR = 2 / 3;

export interface Taken {
  name: string;
  claim: Claim;
  /** The uptime before it was added. Unlike Node's steady clock, that goes on while the machine is suspended. */
  since: number;
}

export function renewalSeconds({ seconds }: Claim): number {
  return seconds * RENEW_EVERY;
}

/** Renews a claim until it is released or lost. */
export class Tenure {
  readonly taken: Taken;
  readonly #locks: Locks;
  readonly #loss = new AbortController();
  readonly #end = new AbortController();
  readonly #timer: NodeJS.Timeout;
  #safeUntil: number;
  #renewing?: Promise<void>;

  constructor(locks: Locks, taken: Taken) {
    this.taken = taken;
    this.#locks = locks;
    this.#safeUntil = taken.since + taken.claim.seconds * SAFE_FOR;
    this.#timer = setInterval(() => void this.confirm(), renewalSeconds(taken.claim) * 1000).unref();
  }

  /** Its reason says why, as a sentence. */
  get lost(): AbortSignal {
    return this.#loss.signal;
  }

  /** For this long nobody can have taken it over, whatever becomes of the renewals. */
  safeSeconds(): number {
    return this.lost.aborted ? 0 : this.#safeUntil - uptime();
  }

  /** Settles once the claim has just been renewed, or is lost. */
  confirm(): Promise<void> {
    this.#renewing ??= this.#renewUntilSure().finally(() => {
      this.#renewing = undefined;
    });
    return this.#renewing;
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#end.abort();
  }

  async release(): Promise<void> {
    this.stop();
    await this.#locks.withdraw(this.taken.name);
  }

  async #renewUntilSure(): Promise<void> {
    const { claim } = this.taken;
    const over = this.#end.signal;
    while (!over.aborted) {
      const began = uptime();
      try {
        if (!(await withDeadline(renewalSeconds(claim), () => this.#renew())))
          return this.#lose("It was removed, or taken over.");
        this.#safeUntil = began + claim.seconds * SAFE_FOR;
        if (uptime() < this.#safeUntil) return;
      } catch (error) {
        const time = formatDuration(claim.seconds * SAFE_FOR);
        if (began >= this.#safeUntil) return this.#lose(`It could not be renewed for ${time}. ${sentence(error)}`);
        await sleep(Math.min(renewalSeconds(claim) / 5, this.#safeUntil - uptime()), over);
      }
    }
  }

  /** After a gap a rival may be taking over. It adds its own claim before its last look at this one, so it shows. */
  async #renew(): Promise<boolean> {
    const { name, claim } = this.taken;
    if (!(await this.#locks.renew(name))) return false;
    if (uptime() < this.#safeUntil || claim.kind === "wait") return true;
    const { claims, now } = await this.#locks.list();
    const isKin = (other: Claim): boolean =>
      [other.id, ...other.within].some((id) => id === claim.id || claim.within.includes(id));
    const rivals = claims.filter(({ claim: other }) => ["run", "rack"].includes(other.kind) && !isKin(other));
    if (rivals.some((rival) => overlap(claim, rival.claim) && knownLiveness(rival, now) !== "over")) return false;
    return this.#locks.renew(name);
  }

  #lose(reason: string): void {
    if (!this.#end.signal.aborted) this.#loss.abort(reason);
    this.stop();
  }
}

function sentence(error: unknown): string {
  return messageOf(error).replace(/^no answer(.*)/, "The store gave no answer$1.");
}
