import { printable } from "../formats/text.ts";
import { messageOf } from "../model/errors.ts";
import type { HostCapture, HostItem } from "../model/evidence.ts";
import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { timerDelay } from "../process/timers.ts";
import { isRefusal } from "../ssh/failures.ts";
import { createBatch, type Job } from "./batch.ts";
import type { EvidenceFolder } from "./evidence-folder.ts";
import { type HostWork, jobOf } from "./host-jobs.ts";

/** Batches that run at once on a host, so that one stuck command does not hold up all. */
const LANES = 4;
const JOBS_PER_BATCH = 8;

interface HostOrder {
  lab: Lab;
  host: Host;
  items: HostItem[];
  folder: EvidenceFolder;
  prefix: string;
  /** Its reason says why time is up. */
  signal: AbortSignal;
}

export async function captureHost(order: HostOrder): Promise<HostCapture> {
  const { lab, host, folder, prefix } = order;
  const seconds = lab.plan.collect.hostTimeoutSeconds;
  const ending = new AbortController();
  const timer = setTimeout(() => ending.abort(`the time for one host (${seconds}s) was up`), timerDelay(seconds));
  const passOn = (): void => ending.abort(order.signal.reason);
  order.signal.addEventListener("abort", passOn);
  if (order.signal.aborted) passOn();
  try {
    const become = await logIn(order, ending.signal);
    const reason = (await runItems(order, become, ending)) ?? folder.diskProblem;
    return reason ? { name: host.name, status: "partial", reason } : { name: host.name, status: "complete" };
  } catch (error) {
    const reason = ending.signal.aborted ? `no answer before ${ending.signal.reason}` : messageOf(error);
    folder.missing(prefix, reason);
    const fix = error instanceof SshError && isRefusal(error) ? error.fix : undefined;
    return { name: host.name, status: "unreachable", reason, fix };
  } finally {
    clearTimeout(timer);
    order.signal.removeEventListener("abort", passOn);
  }
}

/** Gives whether sudo works. */
async function logIn({ lab, host, folder, prefix }: HostOrder, signal: AbortSignal): Promise<boolean> {
  if (host.local) return false;
  const { exitCode, stderr } = await lab.ssh.exec(host, ["true"], { become: true, signal });
  if (exitCode !== 0) folder.missing(prefix, `what only root can read: ${printable(stderr.trim())}`);
  return exitCode === 0;
}

/** Gives the first reason why something was lost. */
async function runItems(order: HostOrder, become: boolean, ending: AbortController): Promise<string | undefined> {
  const { lab, host, folder, prefix, items } = order;
  const { hostTimeoutSeconds, maxFileBytes } = lab.plan.collect;
  const { signal } = ending;
  const queue: Job[] = [];
  const running = new Set<Promise<void>>();
  let broken: string | undefined;
  const work: HostWork = {
    folder,
    prefix,
    maxFileBytes,
    // What a list leads to is as urgent as the list was.
    enqueue: (jobs) => void queue.unshift(...jobs),
    onBroken(reason) {
      broken ??= reason;
    },
  };
  queue.push(...items.map((item) => jobOf(item, work)));

  async function run(jobs: Job[]): Promise<void> {
    const batch = createBatch(jobs, Math.ceil(hostTimeoutSeconds / 2));
    try {
      const { exitCode } = await lab.ssh.exec(host, batch.command, { become, signal, onStdout: batch.push });
      batch.abandon(`the shell on the host ended with ${exitCode}`);
    } catch (error) {
      ending.abort(messageOf(error));
      batch.abandon(String(signal.reason));
    }
    if (folder.diskProblem) ending.abort(folder.diskProblem);
  }

  while (queue.length > 0 || running.size > 0) {
    while (queue.length > 0 && running.size < LANES) {
      const lane = run(queue.splice(0, JOBS_PER_BATCH)).finally(() => running.delete(lane));
      running.add(lane);
    }
    await Promise.race(running);
  }
  return signal.aborted ? String(signal.reason) : broken;
}
