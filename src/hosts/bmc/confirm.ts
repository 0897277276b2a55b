import { formatDuration } from "../../formats/units.ts";
import { sleep } from "../../process/timers.ts";
import { HardwareError } from "../failure.ts";
import type { Patience } from "./controller.ts";

const FIRST_PAUSE_SECONDS = 0.25;
const LONGEST_PAUSE_SECONDS = 3;
const LONGEST_RESTART_PAUSE_SECONDS = 10;

export const RESET_BMC =
  "Look at the BMC's event log. If this goes on, give the step `reset-bmc` and `clear-bmc-jobs` as `recover` steps.";
export const RESET_BY_HAND = "Reset the BMC from its own interface, or unplug the server.";

/** Gives a function that waits, longer each time, and says false without waiting once the time is up. */
export function pauses(
  seconds: number,
  signal: AbortSignal,
  longestSeconds: number = LONGEST_PAUSE_SECONDS,
): (atLeastSeconds?: number) => Promise<boolean> {
  const deadline = performance.now() + seconds * 1000;
  let pause = FIRST_PAUSE_SECONDS;
  return async (atLeastSeconds = 0) => {
    const left = (deadline - performance.now()) / 1000;
    if (left <= 0) return false;
    await sleep(Math.min(Math.max(pause, atLeastSeconds), left), signal);
    pause = Math.min(pause * 1.5, longestSeconds);
    return !signal.aborted;
  };
}

/** Like `pauses`, for a BMC that may be restarting. The time starts with the first call, which is announced. */
export function restartPauses({ restartSeconds, signal, onWait }: Patience): (problem: string) => Promise<boolean> {
  let pause: ReturnType<typeof pauses> | undefined;
  return (problem) => {
    if (!pause && restartSeconds > 0 && !signal.aborted)
      onWait?.(`${problem}: waiting up to ${formatDuration(restartSeconds)} for it`);
    pause ??= pauses(restartSeconds, signal, LONGEST_RESTART_PAUSE_SECONDS);
    return pause();
  };
}

/** Reads back an accepted command. `stillWrong` says what the BMC shows instead, or nothing once it has obeyed. */
export async function confirm(
  command: string,
  { confirmSeconds, signal }: Patience,
  stillWrong: () => Promise<string | undefined>,
  fix: string = RESET_BMC,
): Promise<void> {
  const pause = pauses(confirmSeconds, signal);
  const started = performance.now();
  for (let wrong = await stillWrong(); wrong !== undefined; wrong = await stillWrong()) {
    if (await pause()) continue;
    const waited = formatDuration((performance.now() - started) / 1000);
    const message = `the BMC accepted "${command}" but ignored it: after ${waited} ${wrong}`;
    throw new HardwareError("bmc-command-ignored", message, `${fix} For a slow BMC, raise hardware.confirmTimeout.`);
  }
}
