import { statSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { ownUid } from "../../files/sharing.ts";
import { parseDuration } from "../../formats/units.ts";
import { messageOf } from "../../model/errors.ts";
import { Refusal } from "../../model/usage-error.ts";
import { ownIdentity } from "../../process/presence.ts";
import { withDeadline } from "../../process/timers.ts";
import { describeDiskError, MAKE_ROOM } from "../home.ts";
import { type Claim, DEFAULT_SECONDS, type Filed, type LockStore, newName } from "./claim.ts";
import { folderStore } from "./folder.ts";

const ANSWER_SECONDS = 10;
const SHORTEST_SECONDS = 3;
const LONGEST_SECONDS = 3600;
const NAMESPACE = /^kubernetes:([a-z\d](?:[a-z\d-]{0,61}[a-z\d])?)$/;

export type ClaimOrder = Pick<Claim, "kind" | "id" | "name" | "keys"> & Partial<Claim>;

/** The lab's lock store, as `RERACK_LOCKS` names it. Whatever goes wrong with it is a `Refusal`. */
export class Locks {
  readonly home: string;
  readonly env: Record<string, string>;
  readonly user: string;
  readonly #inHome: LockStore;
  /** Claims that were found in the home, though the store is elsewhere. */
  readonly #foundInHome = new Set<string>();
  #store?: Promise<LockStore>;

  constructor(home: string, env: Record<string, string>) {
    this.home = home;
    this.env = env;
    this.user = env.RERACK_USER || accountName();
    this.#inHome = folderStore(join(home, "locks"), { isInHome: true });
  }

  /** A claim of this process. */
  claim(order: ClaimOrder): Claim {
    const whose = { owner: ownIdentity(), uid: ownUid(), user: this.user, machine: hostname() };
    return { dir: "", within: [], since: new Date().toISOString(), seconds: this.#seconds(), ...whose, ...order };
  }

  /** With those in the home: release 0.1.0 locks only there, and so does a shell without `RERACK_LOCKS`. */
  list(): Promise<{ claims: Filed[]; now: number }> {
    return this.#ask(async (store, signal) => {
      const { claims, now } = await store.list(signal);
      if (store === this.#inHome) return { claims, now };
      const names = new Set(claims.map(({ name }) => name));
      const others = (await this.#inHome.list(signal)).claims.filter(({ name }) => !names.has(name));
      for (const { name } of others) this.#foundInHome.add(name);
      return { claims: [...claims, ...others], now };
    });
  }

  /** Gives its name in the store. */
  async add(claim: Claim): Promise<string> {
    const name = newName(claim);
    try {
      await this.#ask((store, signal) => store.add(name, claim, signal));
      return name;
    } catch (error) {
      // Only the answer may have been lost.
      await this.withdraw(name);
      throw error;
    }
  }

  renew(name: string): Promise<boolean> {
    return this.#ask((store, signal) => store.renew(name, signal));
  }

  remove(name: string): Promise<void> {
    return this.#ask((store, signal) => (this.#foundInHome.has(name) ? this.#inHome : store).remove(name, signal));
  }

  /** Removes a claim of this process. While that fails it goes on trying, for the claim holds as long as the process. */
  async withdraw(name: string): Promise<void> {
    await this.remove(name).catch(() => void setTimeout(() => this.withdraw(name), 1000).unref());
  }

  async #ask<Answer>(call: (store: LockStore, signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
    this.#store ??= this.#open();
    const store = await this.#store;
    try {
      return await withDeadline(ANSWER_SECONDS, (signal) => call(store, signal));
    } catch (error) {
      const { RERACK_LOCKS: place } = this.env;
      const diskProblem = !place && describeDiskError(this.home, error);
      if (diskProblem) throw new Refusal(`${diskProblem}. ${MAKE_ROOM}`);
      const problem = `cannot be used: ${messageOf(error).replace(/\.$/, "")}`;
      throw new Refusal(
        place
          ? `The locks in ${place} ${problem}. Check RERACK_LOCKS, and that you may write there.`
          : `The locks in ${this.home} ${problem}. Check RERACK_HOME and its permissions.`,
      );
    }
  }

  async #open(): Promise<LockStore> {
    const { RERACK_LOCKS: place } = this.env;
    if (!place || (isAbsolute(place) && resolve(place) === join(this.home, "locks"))) return this.#inHome;
    const [, namespace] = NAMESPACE.exec(place) ?? [];
    if (namespace) return (await import("./leases.ts")).leaseStore(namespace, this.env);
    if (!isAbsolute(place))
      throw new Refusal(`RERACK_LOCKS is "${place}". Expected a folder's absolute path, or kubernetes:NAMESPACE.`);
    // A folder that was made for a mistyped name would lock nobody else out.
    if (!isFolder(place))
      throw new Refusal(`RERACK_LOCKS names ${place}, which is no folder. Correct the name, or make or mount it.`);
    return folderStore(place, { isInHome: false });
  }

  #seconds(): number {
    const { RERACK_LOCKS_TIMEOUT: text } = this.env;
    const seconds = text ? (parseDuration(text) ?? 0) : DEFAULT_SECONDS;
    if (seconds >= SHORTEST_SECONDS && seconds <= LONGEST_SECONDS) return seconds;
    throw new Refusal(`RERACK_LOCKS_TIMEOUT is "${text}". Expected a duration from 3s to 1h, such as 90s.`);
  }
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no account.
    return `uid ${ownUid()}`;
  }
}
