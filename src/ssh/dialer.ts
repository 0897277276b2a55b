import type { Host } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { DeadlineError, sleep, withDeadline } from "../process/timers.ts";
import type { Connection } from "./connection.ts";
import { type Endpoint, resolveEndpoint, routeOf } from "./endpoint.ts";
import { passwordRefused, unreachable, wasDropped } from "./failures.ts";
import type { HostKeys } from "./host-keys.ts";
import { connectByLibrary, type LibraryConnection, NoCommonAlgorithm } from "./library-connection.ts";
import { heldBack, type PasswordRecord } from "./passwords.ts";
import { connectByProgram, type ProgramConnection } from "./program-connection.ts";

/** sshd starts to drop connections when 10 are logging in. */
const HANDSHAKES_AT_ONCE = 8;
const TRIES_WHEN_DROPPED = 3;

/** Makes new connections: by ssh2 where that can log in, else by the ssh program. Jump hosts are shared. */
export class Dialer {
  readonly #env: Record<string, string>;
  readonly #keys: HostKeys;
  readonly #passwords: PasswordRecord;
  readonly #closing: AbortSignal;
  readonly #endpoints = new Map<string, Promise<Endpoint>>();
  readonly #lanes = new Map<string, Promise<unknown>[]>();
  readonly #libraryJumps = new Map<string, Promise<LibraryConnection>>();
  readonly #programJumps = new Map<string, Promise<ProgramConnection>>();

  constructor(env: Record<string, string>, keys: HostKeys, passwords: PasswordRecord, closing: AbortSignal) {
    this.#passwords = passwords;
    this.#env = env;
    this.#keys = keys;
    this.#closing = closing;
  }

  async dial(host: Host): Promise<Connection> {
    const resolved = await this.#endpointOf(host);
    const turn = await this.#passwords.turn(host, "ssh");
    const endpoint: Endpoint = {
      ...resolved,
      password: turn.password,
      onPassword(accepted) {
        if (!accepted) endpoint.password = undefined;
        turn.end(accepted);
      },
    };
    try {
      return await this.#logIn(endpoint, host);
    } catch (error) {
      if (!(error instanceof SshError && error.failure === "login")) throw error;
      if (turn.barred === "held-back") throw heldBack(host);
      if (this.#passwords.isRefused(host, "ssh")) throw passwordRefused(endpoint);
      // It has just shown the key of a new OS.
      if (turn.barred === "refused") return this.dial(host);
      throw error;
    } finally {
      turn.end();
    }
  }

  async #logIn(endpoint: Endpoint, host: Host): Promise<Connection> {
    if (this.#needsProgram(endpoint)) return this.#byProgram(endpoint, host);
    try {
      return await this.#byLibrary(endpoint, host);
    } catch (error) {
      // ssh may hold a certificate, a ticket or a key that ssh2 cannot use.
      const isRefused = error instanceof SshError && error.failure === "login";
      if (error instanceof NoCommonAlgorithm || (isRefused && endpoint.program)) return this.#byProgram(endpoint, host);
      throw error;
    }
  }

  async closeJumps(): Promise<void> {
    const jumps = await Promise.allSettled([...this.#libraryJumps.values(), ...this.#programJumps.values()]);
    for (const jump of jumps) if (jump.status === "fulfilled") jump.value.close();
  }

  #endpointOf({ address, name, ssh }: Host): Promise<Endpoint> {
    const id = JSON.stringify([address ?? name, ssh]);
    const endpoint = this.#endpoints.get(id) ?? resolveEndpoint(address ?? name, ssh, this.#env);
    this.#endpoints.set(id, endpoint);
    // A step may yet make the key or the config, so only connections made together share an answer.
    const forget = (): boolean => this.#endpoints.delete(id);
    endpoint.then(forget, forget);
    return endpoint;
  }

  #needsProgram(endpoint: Endpoint): boolean {
    const hasAuthority = this.#keys.trustFor(endpoint).authorities.length > 0;
    return endpoint.needsProgram || hasAuthority || (!!endpoint.jump && this.#needsProgram(endpoint.jump));
  }

  async #byLibrary(endpoint: Endpoint, host?: Host): Promise<LibraryConnection> {
    const jump = endpoint.jump && (await shared(this.#libraryJumps, endpoint.jump, (hop) => this.#byLibrary(hop)));
    return this.#handshake(endpoint, (signal) =>
      connectByLibrary(endpoint, this.#keys.trustFor(endpoint, host), jump, signal),
    );
  }

  async #byProgram(endpoint: Endpoint, host?: Host): Promise<ProgramConnection> {
    const jump = endpoint.jump && (await shared(this.#programJumps, endpoint.jump, (hop) => this.#byProgram(hop)));
    return this.#handshake(endpoint, (signal) =>
      connectByProgram({ endpoint, trust: this.#keys.trustFor(endpoint, host), jump, env: this.#env, signal }),
    );
  }

  #handshake<Made>(endpoint: Endpoint, connect: (signal: AbortSignal) => Promise<Made>): Promise<Made> {
    const attempt = async (tries: number): Promise<Made> => {
      try {
        return await withDeadline(endpoint.connectSeconds, connect, this.#closing);
      } catch (error) {
        if (error instanceof DeadlineError) throw unreachable(endpoint, "timed out");
        if (tries === TRIES_WHEN_DROPPED || !wasDropped(error)) throw error;
        await sleep(tries * (0.1 + Math.random() * 0.3), this.#closing);
        return attempt(tries + 1);
      }
    };
    const lanes = this.#lanes.get(routeOf(endpoint)) ?? [];
    this.#lanes.set(routeOf(endpoint), lanes);
    const turn = lanes.length < HANDSHAKES_AT_ONCE ? Promise.resolve() : lanes.shift();
    const made = Promise.resolve(turn).then(() => attempt(1));
    lanes.push(made.catch(() => {}));
    return made;
  }
}

async function shared<Made extends Connection>(
  jumps: Map<string, Promise<Made>>,
  hop: Endpoint,
  connect: (hop: Endpoint) => Promise<Made>,
): Promise<Made> {
  const id = `${hop.user}@${routeOf(hop)}`;
  const forget = (made: Promise<Made>): boolean => jumps.get(id) === made && jumps.delete(id);
  const made = jumps.get(id) ?? connect(hop);
  jumps.set(id, made);
  const connection = await made.catch((error) => {
    forget(made);
    throw error;
  });
  if (connection.isOpen()) return connection;
  forget(made);
  return shared(jumps, hop, connect);
}
