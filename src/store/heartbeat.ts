// A home can be shared between machines and containers, where a pid says nothing. So whoever writes an event log keeps
// its time fresh.
import { futimes, statSync } from "node:fs";
import type { ProcessIdentity } from "../model/event.ts";
import { presenceOf } from "../process/presence.ts";

const BEAT_MS = 15_000;
const SILENT_MS = 120_000;

/** Gives the function that ends it. */
export function startHeartbeat(descriptor: number): () => void {
  const timer = setInterval(() => futimes(descriptor, new Date(), new Date(), () => {}), BEAT_MS).unref();
  return () => clearInterval(timer);
}

export function isStillWriting(owner: ProcessIdentity, log: string): boolean {
  const beatAt = statSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const presence = presenceOf(owner, beatAt);
  return presence === "unknown" ? Date.now() - beatAt < SILENT_MS : presence === "alive";
}
