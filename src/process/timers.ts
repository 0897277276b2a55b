// Node's timers fire at once when given more than this.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function timerDelay(seconds: number): number {
  return Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS);
}

/** Returns early, without throwing, when the signal aborts. */
export function sleep(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, timerDelay(seconds));
    signal?.addEventListener("abort", wake);
  });
}

export class DeadlineError extends Error {}

/**
 * Gives `work` a signal that aborts after `seconds` or with `outer`, and then throws `DeadlineError` without waiting
 * for it. (On Node 20 a timeout inside `AbortSignal.any` can be garbage-collected and never fire.)
 */
export async function withDeadline<Result>(
  seconds: number,
  work: (signal: AbortSignal) => Promise<Result>,
  outer?: AbortSignal,
): Promise<Result> {
  if (outer?.aborted) throw new DeadlineError("interrupted");
  const controller = new AbortController();
  const ended = new Promise<never>((_, reject) => {
    controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
  });
  const interrupt = (): void => controller.abort(new DeadlineError("interrupted"));
  const timer = setTimeout(
    () => controller.abort(new DeadlineError(`no answer within ${seconds}s`)),
    timerDelay(seconds),
  );
  outer?.addEventListener("abort", interrupt);
  try {
    return await Promise.race([work(controller.signal), ended]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", interrupt);
  }
}
