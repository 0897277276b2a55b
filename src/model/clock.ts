let origin = Date.now() - performance.now();

/**
 * Epoch milliseconds that only move on steadily: the system's time at the start of this process, plus the time since.
 * Events are stamped with it, so setting the clock changes no step's length, timeout or order.
 */
export function now(): number {
  return Math.round(origin + performance.now());
}

/** For going on with what another process began, before the clock was set back. */
export function continueAfter(time: string): void {
  origin += Math.max(0, Date.parse(time) - now()) || 0;
}
