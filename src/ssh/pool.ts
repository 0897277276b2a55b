import { setMaxListeners } from "node:events";
import { messageOf } from "../model/errors.ts";
import type { Host } from "../model/plan.ts";
import type { Secrets } from "../model/secrets.ts";
import { type HostKeyChange, type RemoteOptions, type RemoteResult, type Ssh, SshError } from "../model/ssh.ts";
import { DeadlineError, withDeadline } from "../process/timers.ts";
import { localConnection } from "./child-channel.ts";
import type { Connection } from "./connection.ts";
import { Dialer } from "./dialer.ts";
import { HostKeys } from "./host-keys.ts";
import { heldBack, PasswordRecord } from "./passwords.ts";
import { COMMAND_LINE, NotStarted, runOnChannel, type SudoAnswer } from "./remote-command.ts";
import { WIPED_MARK, WipedHosts } from "./wiped-hosts.ts";

/** sshd allows 10 by default. Further commands get a further connection, so none waits for another. */
const CHANNELS_PER_CONNECTION = 8;
const TRIES_TO_START = 3;
const SUDO_REFUSED = "sudo: incorrect password, which is not sent again\n";
/** A wiped system may still take a login, and then hang for good on its first write. */
const WIPED_ANSWER_SECONDS = 10;

interface SshSetup {
  /** `RERACK_HOME`, for the remembered host keys. */
  home: string;
  env: Record<string, string>;
  secrets: Secrets;
  onKeyChange?(change: HostKeyChange): void;
}

interface Line {
  host: string;
  login: string;
  connection: Promise<Connection>;
  busy: number;
  capacity: number;
}

export function createSsh({ home, env, secrets, onKeyChange }: SshSetup): Ssh {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const passwords = new PasswordRecord();
  const keys = new HostKeys(home, (change) => {
    passwords.forget(change.host);
    onKeyChange?.(change);
  });
  const dialer = new Dialer(env, keys, passwords, closing.signal);
  const lines = new Set<Line>();
  const wiped = new WipedHosts(home);

  function lineTo(host: Host): Line {
    const login = JSON.stringify([host.name, host.address, host.local, host.ssh]);
    const free = [...lines].find((line) => line.login === login && line.busy < line.capacity);
    if (free) return free;
    const connection = host.local ? Promise.resolve(localConnection(env)) : dialer.dial(host);
    const line = { host: host.name, login, connection, busy: 0, capacity: CHANNELS_PER_CONNECTION };
    lines.add(line);
    connection.catch(() => lines.delete(line));
    return line;
  }

  function hangUp(line: Line): Promise<void> {
    lines.delete(line);
    return line.connection.then(
      (connection) => connection.close(),
      () => {},
    );
  }

  async function run(
    host: Host,
    command: string[],
    options: RemoteOptions,
    signal: AbortSignal,
  ): Promise<RemoteResult> {
    // Being one too many on a connection is no try.
    for (let tries = 0; ; ) {
      const line = lineTo(host);
      line.busy++;
      try {
        const connection = await line.connection;
        signal.throwIfAborted();
        const channel = await connection.open(COMMAND_LINE).catch((error) => {
          throw new NotStarted(messageOf(error));
        });
        const turn = options.become ? await passwords.turn(host, "sudo") : undefined;
        let lacksPassword = false;
        const onSudo = (answer: SudoAnswer): void => {
          lacksPassword = answer === "wanted";
          turn?.end(answer === "accepted" || answer === "refused" ? answer === "accepted" : undefined);
        };
        const result = await runOnChannel(channel, command, {
          ...options,
          signal,
          becomePassword: turn?.password,
          onSudo,
        }).finally(() => turn?.end());
        if (lacksPassword && turn?.barred === "held-back") throw heldBack(host);
        if (lacksPassword && turn?.barred && result) return { ...result, stderr: SUDO_REFUSED };
        if (result) return result;
        throw lost(host);
      } catch (error) {
        if (!(error instanceof NotStarted) || signal.aborted) throw error;
        if (error.exitCode !== undefined && error.exitCode !== 255) throw noShell(host, error.message);
        // Either the host has rebooted since the last command, or its sshd allows fewer sessions.
        if ((await line.connection).isOpen() && line.busy > 1) line.capacity = 1;
        else if (++tries >= TRIES_TO_START) throw lost(host);
        else await hangUp(line);
      } finally {
        line.busy--;
      }
    }
  }

  async function requireAnswer(host: Host, { become }: RemoteOptions, outer: AbortSignal): Promise<void> {
    await lineTo(host).connection;
    const ask = (signal: AbortSignal): Promise<RemoteResult> =>
      run(host, ["test", "-e", WIPED_MARK], { become }, signal);
    const { exitCode, stderr } = await withDeadline(WIPED_ANSWER_SECONDS, ask, outer).catch((error) => {
      if (!(error instanceof DeadlineError) || outer.aborted) throw error;
      const message = `${host.name} runs no command: its system was wiped, and it has not been booted since`;
      throw new SshError("unreachable", message, "Follow the `wipe` step with `power` or `boot`.");
    });
    if (exitCode === 1 && stderr === "") wiped.set(host, false);
  }

  return {
    passwords,
    async exec(host, command, options = {}) {
      const { timeoutSeconds = Number.POSITIVE_INFINITY } = options;
      secrets.add([host.ssh.password ?? "", host.ssh.becomePassword ?? ""]);
      if (options.signal) setMaxListeners(0, options.signal);
      const work = async (signal: AbortSignal): Promise<RemoteResult> => {
        if (wiped.has(host)) await requireAnswer(host, options, signal);
        return run(host, command, options, signal);
      };
      try {
        return await withDeadline(timeoutSeconds, work, options.signal);
      } catch (error) {
        if (error instanceof SshError) throw new SshError(error.failure, secrets.redact(error.message), error.fix);
        if (!(error instanceof DeadlineError)) throw error;
        throw new SshError("timeout", `${host.name}: ${error.message}`, "Check the host's load, or allow more time.");
      }
    },
    expectNewKeys(hosts) {
      for (const host of hosts.filter(({ local }) => !local)) {
        keys.expectNewKey(host);
        wiped.set(host, false);
      }
    },
    async expectSilence(host) {
      await this.exec(host, ["touch", WIPED_MARK], { become: true, timeoutSeconds: WIPED_ANSWER_SECONDS }).catch(
        () => {},
      );
      wiped.set(host, true);
    },
    disconnect(host) {
      for (const line of lines) if (line.host === host.name) void hangUp(line);
    },
    async close() {
      closing.abort();
      await Promise.all([...lines].map(hangUp));
      await dialer.closeJumps();
    },
  };
}

function lost(host: Host): SshError {
  const fix = "Check whether the host rebooted or lost its network.";
  return new SshError("lost", `the connection to ${host.name} ended before the command did`, fix);
}

function noShell(host: Host, said: string): SshError {
  const fix = "Log in as a user who has a shell, and whose password has not expired.";
  return new SshError("login", `${host.name} accepts the login but runs no command: ${said.replace(/\s+/g, " ")}`, fix);
}
