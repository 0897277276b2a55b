import type { LiveEvent } from "../diagnose/live.ts";
import type { Finding } from "../model/diagnosis.ts";
import type { WatchSettings } from "../model/plan.ts";

/** A fault that is silent for longer than this, and than the patience, has passed. */
const SHORTEST_LULL_MS = 120_000;

export interface WatchListener {
  /** When the step last made progress, in epoch milliseconds. */
  advancedAt(): number;
  onWarning(message: string): void;
  onLost(finding: Finding): void;
}

/** Decides when matches end the step. A fault that may clear does so only by showing again after the patience. */
export function createVerdict(
  settings: WatchSettings,
  listener: WatchListener,
): (log: string, event: LiveEvent) => void {
  const patience = settings.patienceSeconds * 1000;
  const uncleared = new Map<string, { first: number; last: number }>();
  const warned = new Set<string>();
  let isLost = false;

  function hasLasted(fault: string): boolean {
    const now = Date.now();
    const seen = uncleared.get(fault);
    const first = seen && now - seen.last <= Math.max(patience, SHORTEST_LULL_MS) ? seen.first : now;
    uncleared.set(fault, { first, last: now });
    return now - Math.max(first, listener.advancedAt()) >= patience;
  }

  return (log, event) => {
    if (event.type === "cleared") return void uncleared.delete(`${log} ${event.id}`);
    if (isLost) return;
    const { finding, final } = event;
    if ((final || hasLasted(`${log} ${finding.id}`)) && settings.earlyStop) {
      isLost = true;
      listener.onLost(finding);
    } else if (!warned.has(finding.id)) {
      warned.add(finding.id);
      const host = finding.evidence[0]?.host;
      listener.onWarning(`${host ? `${host}: ` : ""}${finding.summary}`);
    }
  };
}
