import { now } from "../model/clock.ts";
import { type Finding, isGuess } from "../model/diagnosis.ts";
import type { FaultEvent } from "../model/evidence.ts";
import type { WatchSettings } from "../model/plan.ts";
import { timerDelay } from "../process/timers.ts";

export interface WatchListener {
  /** When the step last made progress, in epoch milliseconds. */
  advancedAt(): number;
  onWarning(message: string): void;
  onLost(finding: Finding): void;
}

/**
 * Decides when faults end the step: a final one at once, and any other that has not cleared after the patience without
 * progress. Many programs say only once that they have failed. A guess only warns. `signal` ends the watch.
 */
export function createVerdict(
  { earlyStop, patienceSeconds }: Pick<WatchSettings, "earlyStop" | "patienceSeconds">,
  listener: WatchListener,
  signal?: AbortSignal,
): (source: string, event: FaultEvent) => void {
  const uncleared = new Map<string, NodeJS.Timeout>();
  const latest = new Map<string, Finding>();
  const warned = new Set<string>();
  let isOver = false;
  signal?.addEventListener("abort", stop);

  function stop(): void {
    isOver = true;
    for (const timer of uncleared.values()) clearTimeout(timer);
  }

  function giveUp(finding: Finding): void {
    stop();
    listener.onLost(finding);
  }

  function awaitClearing(fault: string, finding: Finding, seconds: number): void {
    const judge = (): void => {
      const left = patienceSeconds - (now() - listener.advancedAt()) / 1000;
      if (left > 0) awaitClearing(fault, finding, left);
      else giveUp(latest.get(fault) ?? finding);
    };
    uncleared.set(fault, setTimeout(judge, timerDelay(seconds)));
  }

  return (source, event) => {
    if (isOver) return;
    const fault = `${source} ${event.type === "cleared" ? event.id : event.finding.id}`;
    if (event.type === "cleared") {
      clearTimeout(uncleared.get(fault));
      return void uncleared.delete(fault);
    }
    const { finding, final, isSurvivable, isUsual, isReported } = event;
    const mayEnd = earlyStop && !isSurvivable && (isReported || !isGuess(finding));
    if (mayEnd) latest.set(fault, finding);
    if (mayEnd && final) return giveUp(finding);
    if (mayEnd && !uncleared.has(fault)) awaitClearing(fault, finding, patienceSeconds);
    if (isUsual) return;
    const host = finding.evidence[0]?.host;
    const warning = `${host && !finding.summary.startsWith(host) ? `${host}: ` : ""}${finding.summary}`;
    const subject = `${host} ${finding.id}`;
    if (!warned.has(subject)) listener.onWarning(warning);
    warned.add(subject);
  };
}
