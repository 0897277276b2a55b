import { hostAndPort } from "../../http/urls.ts";
import type { Bmc } from "../../model/plan.ts";
import type { RedfishAddress } from "../bmc/address.ts";
import { pauses, restartPauses } from "../bmc/confirm.ts";
import type { Patience } from "../bmc/controller.ts";
import { type LoginGate, loginRefused } from "../bmc/login-gate.ts";
import { type Trust, trustOf } from "../bmc/trust.ts";
import { caught, HardwareError } from "../failure.ts";
import { linkAt } from "./json.ts";
import { isBusy, isOk, mentions, type Reply, reasonOf, rejection, retryAfterSeconds } from "./reply.ts";
import { type Exchange, exchange, NoAnswer } from "./transport.ts";

export const SERVICE_ROOT = "/redfish/v1/";
const LOGOUT_SECONDS = 3;
const PEEK_SECONDS = 15;
const CONNECTION_TRIES = 3;
const MOST_REDIRECTS = 3;
const REDIRECTS = [301, 302, 307, 308];

export interface RedfishTarget {
  address: RedfishAddress;
  bmc: Bmc;
  gate: LoginGate;
  patience: Patience;
}

export type Call = Pick<Exchange, "method" | "path" | "body"> &
  Partial<Pick<Exchange, "headers" | "seconds" | "maySend">>;

/** Sends requests as the BMC's user, and sends them again while the BMC is busy. */
export class Session {
  /** The BMC has failed to answer, so it may have restarted. */
  wasSilent = false;
  readonly #target: RedfishTarget;
  readonly #trust: Trust;
  #sessionsPath?: string;
  #login?: { token: string; path?: string };
  #plainEncoding: Record<string, string> = { "Accept-Encoding": "identity" };

  constructor(target: RedfishTarget) {
    this.#target = target;
    this.#trust = trustOf(target.bmc);
  }

  /** Uses a session where the BMC offers them, else basic login. */
  async logIn(): Promise<void> {
    const { body } = await this.#persist({ method: "GET", path: SERVICE_ROOT });
    const service = linkAt(body, "SessionService");
    this.#sessionsPath = linkAt(body, "Links", "Sessions") ?? (service && `${service.replace(/\/$/, "")}/Sessions`);
    await this.#createSession();
  }

  /** Also after an interruption, and never throws. */
  async logOut(): Promise<void> {
    if (!this.#login?.path) return;
    const { token, path } = this.#login;
    const call = { method: "DELETE", path: this.#resolve(path).pathname, headers: { "X-Auth-Token": token } };
    await exchange(this.#target.address, this.#trust, { ...call, seconds: LOGOUT_SECONDS }).catch(caught);
  }

  async send(call: Call): Promise<Reply> {
    if (!this.#login) return this.#sendBasic(call);
    const reply = await this.#sendWith(call, { "X-Auth-Token": this.#login.token });
    if (reply.status !== 401) return reply;
    // The session has expired.
    await this.#createSession();
    return this.#login ? this.#sendWith(call, { "X-Auth-Token": this.#login.token }) : this.#sendBasic(call);
  }

  /** One try with the present login, to see how the BMC is. Undefined where it does not answer. */
  async peek(path: string): Promise<Reply | undefined> {
    const headers = this.#login ? { "X-Auth-Token": this.#login.token } : this.#basicLogin();
    const reply = await this.#follow({ method: "GET", path, headers, seconds: PEEK_SECONDS }).catch(caught);
    return reply instanceof HardwareError ? undefined : reply;
  }

  async #createSession(): Promise<void> {
    const { bmc, gate } = this.#target;
    const path = this.#sessionsPath;
    this.#login = undefined;
    if (!path || bmc.username === undefined) return;
    await gate.pass(async () => {
      const body = { UserName: bmc.username, Password: bmc.password ?? "" };
      const reply = await this.#persist({ method: "POST", path, body });
      const token = reply.headers["x-auth-token"];
      if (isOk(reply)) {
        gate.prove();
        if (typeof token === "string") this.#login = { token, path: reply.headers.location ?? linkAt(reply.body) };
      } else if (!lacksSessions(reply)) {
        const isRefusal = [400, 401, 403].includes(reply.status) && !isBusy(reply);
        throw isRefusal ? loginRefused(bmc.username, reasonOf(reply)) : rejection("log in", reply);
      }
    });
  }

  #sendBasic(call: Call): Promise<Reply> {
    const { bmc, gate } = this.#target;
    return gate.pass(async () => {
      const reply = await this.#sendWith(call, this.#basicLogin());
      // Some BMCs answer a wrong password with 403.
      if (reply.status === 401 || (reply.status === 403 && !gate.isProven))
        throw loginRefused(bmc.username, reasonOf(reply));
      // The service root is open to all, so it proves nothing.
      if (isOk(reply) && call.path !== SERVICE_ROOT) gate.prove();
      return reply;
    });
  }

  #basicLogin(): Record<string, string> {
    const { username, password = "" } = this.#target.bmc;
    return username === undefined
      ? {}
      : { Authorization: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` };
  }

  #sendWith(call: Call, login: Record<string, string>): Promise<Reply> {
    return this.#persist({ ...call, headers: { ...call.headers, ...login } });
  }

  /**
   * A read is sent again after any fault, a write only when it is known not to have been carried out. A BMC that has
   * fallen silent may be restarting, and then also gets that long to be busy.
   */
  async #persist(call: Call): Promise<Reply> {
    const { patience } = this.#target;
    const pause = pauses(patience.confirmSeconds, patience.signal);
    const awaitRestart = restartPauses(patience);
    const isRead = call.method === "GET";
    const lock = isRead || call.path === this.#sessionsPath ? undefined : patience.lock;
    const maySend = lock && (() => lock.lockSafeSeconds() > 0);
    for (let lost = 0; ; ) {
      await lock?.confirmLock();
      const reply = await this.#follow({ ...call, maySend }).catch(caught);
      if (reply instanceof HardwareError) {
        lost += 1;
        this.wasSilent = true;
        if (!(reply instanceof NoAnswer) || (reply.wasSent && !isRead)) throw reply;
        if (!((lost < CONNECTION_TRIES && (await pause())) || (await awaitRestart(reply.message)))) throw reply;
      } else {
        const mayPass = (isBusy(reply) || (isRead && reply.status >= 500)) && !lacksSessions(reply);
        if (!mayPass) return reply;
        if (!(await pause(retryAfterSeconds(reply))) && !(lost > 0 && (await awaitRestart("the BMC is not ready"))))
          return reply;
      }
    }
  }

  async #follow(call: Call, redirects: number = 0): Promise<Reply> {
    const { address, patience } = this.#target;
    // Only the path of a link counts: behind a tunnel or NAT, a BMC names an address that is not the one in use.
    const { pathname, search } = this.#resolve(call.path);
    const reply = await exchange(address, this.#trust, {
      ...call,
      path: `${pathname}${search}`,
      headers: { ...this.#plainEncoding, ...call.headers },
      seconds: call.seconds ?? patience.answerSeconds,
      signal: patience.signal,
    });
    if (reply.status === 406 && "Accept-Encoding" in this.#plainEncoding) {
      this.#plainEncoding = {};
      return this.#follow(call, redirects);
    }
    const { location } = reply.headers;
    if (!REDIRECTS.includes(reply.status) || !location || redirects === MOST_REDIRECTS) return reply;
    if (!address.tls && location.startsWith("https:"))
      throw new HardwareError("bmc-misconfigured", "the BMC insists on TLS", "Take +http out of the address's scheme.");
    return this.#follow({ ...call, path: location }, redirects + 1);
  }

  #resolve(link: string): URL {
    const { hostname, port } = this.#target.address;
    const base = `http://${hostAndPort(hostname, port)}`;
    return URL.canParse(link, base) ? new URL(link, base) : new URL(encodeURIComponent(link), base);
  }
}

/** The BMC has no sessions, or none left. It did not look at the password. */
function lacksSessions(reply: Reply): boolean {
  return [404, 405, 501].includes(reply.status) || mentions(reply, /SessionLimitExceeded|CreateLimitReached|RAC0218/);
}
