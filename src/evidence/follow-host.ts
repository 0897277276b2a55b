import type { Host } from "../model/plan.ts";
import { type RemoteResult, type Ssh, SshError } from "../model/ssh.ts";
import { sleep } from "../process/timers.ts";
import { isRefusal } from "../ssh/failures.ts";
import type { WatchedLog } from "./watched-log.ts";

const RETRY_SECONDS = 2;
/** Failed logins in quick succession could lock the account. */
const RETRY_LOGIN_SECONDS = 30;

type Run = (command: string[], onStdout?: (chunk: Buffer) => void) => Promise<RemoteResult>;

/** Follows a log for as long as one connection lasts. It calls `onPlaced` once it knows where new lines start. */
export type Follow = (log: WatchedLog, run: Run, onPlaced: () => void) => Promise<void>;

interface Following {
  ssh: Ssh;
  host: Host;
  log: WatchedLog;
  follow: Follow;
  signal: AbortSignal;
  onPlaced(): void;
  onRefused(error: SshError): void;
}

/** Connects again and again, until the signal aborts. */
export async function followHost({ ssh, host, log, follow, signal, onPlaced, onRefused }: Following): Promise<void> {
  let become = host.local ? false : undefined;
  const run: Run = (command, onStdout) => ssh.exec(host, command, { become, signal, onStdout });
  while (!signal.aborted) {
    let pause = RETRY_SECONDS;
    try {
      become ??= (await ssh.exec(host, ["true"], { become: true, signal })).exitCode === 0;
      await follow(log, run, onPlaced);
    } catch (error) {
      // The next system to answer may have other sudo rules.
      if (!host.local) become = undefined;
      if (error instanceof SshError && isRefusal(error)) {
        onRefused(error);
        pause = RETRY_LOGIN_SECONDS;
      }
    }
    onPlaced();
    await sleep(pause, signal);
  }
}
