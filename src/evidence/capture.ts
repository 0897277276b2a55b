import { setMaxListeners } from "node:events";
import type { Collector, EvidenceList, HostCapture, HostItem } from "../model/evidence.ts";
import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import { timerDelay, withDeadline } from "../process/timers.ts";
import { captureHost } from "./capture-host.ts";
import { EvidenceFolder } from "./evidence-folder.ts";
import { itemsFor } from "./linux-items.ts";
import { createWriter } from "./local-writer.ts";
import { reasonOf } from "./manifest.ts";
import { safePart, uniqueNames } from "./names.ts";

const HOSTS_AT_ONCE = 64;

export interface CaptureOrder {
  lab: Lab;
  dir: string;
  lists: EvidenceList[];
  failedHosts?: string[];
  signal?: AbortSignal;
}

/** Saves the evidence of all known hosts and of the collectors in `dir`. It never throws, and ends within the limits. */
export async function captureEvidence(order: CaptureOrder): Promise<HostCapture[]> {
  const { lab, dir, lists, signal } = order;
  const { timeoutSeconds, maxFileBytes } = lab.plan.collect;
  const folder = new EvidenceFolder(dir, maxFileBytes);
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const expire = (): void => ending.abort(`the time for the capture (${timeoutSeconds}s) was up`);
  const interrupt = (): void => ending.abort("the capture was interrupted");
  const timer = setTimeout(expire, timerDelay(timeoutSeconds));
  signal?.addEventListener("abort", interrupt);
  if (signal?.aborted) interrupt();

  // A collector is not waited for once time is up.
  const collect = (collector: Collector): Promise<void> =>
    withDeadline(
      Number.POSITIVE_INFINITY,
      () => collector.collect(createWriter(lab, folder, ending.signal)),
      ending.signal,
    ).catch((error) =>
      folder.missing(collector.name, ending.signal.aborted ? String(ending.signal.reason) : reasonOf(error)),
    );
  const local = lists.filter(({ isLocal }) => isLocal);
  const collectors = (local.length > 0 ? local : lists).flatMap((list) => list.collectors ?? []);
  const ofHosts = local.length > 0 ? [] : captureHosts(order, folder, ending.signal);
  const [hosts] = await Promise.all([ofHosts, ...collectors.map(collect)]);

  clearTimeout(timer);
  signal?.removeEventListener("abort", interrupt);
  folder.manifest.hosts = hosts;
  folder.close();
  return hosts;
}

async function captureHosts(order: CaptureOrder, folder: EvidenceFolder, signal: AbortSignal): Promise<HostCapture[]> {
  const { lab, lists, failedHosts = [] } = order;
  const hasFailed = (host: Host): number => Number(failedHosts.includes(host.name));
  const queue = lab.knownHosts.toSorted((a, b) => hasFailed(b) - hasFailed(a)).entries();
  const claim = uniqueNames();
  const results: HostCapture[] = [];

  function productItems(host: Host, prefix: string): HostItem[] {
    return lists.flatMap((list) => {
      try {
        return list.hostItems?.(host) ?? [];
      } catch (error) {
        folder.missing(prefix, reasonOf(error));
        return [];
      }
    });
  }

  async function capture(host: Host): Promise<HostCapture> {
    const prefix = `hosts/${claim(safePart(host.name))}`;
    if (lab.offline && !host.local) {
      const reason = "nothing is contacted when offline";
      folder.missing(prefix, reason);
      return { name: host.name, status: "unreachable", reason };
    }
    const items = itemsFor(host, productItems(host, prefix), lab.plan.collect);
    return captureHost({ lab, host, items, folder, prefix, signal });
  }

  async function work(): Promise<void> {
    for (const [index, host] of queue) results[index] = await capture(host);
  }
  await Promise.all(Array.from({ length: HOSTS_AT_ONCE }, work));
  return results;
}
