import { formatDuration } from "../../formats/units.ts";
import { sleep } from "../../process/timers.ts";
import { HardwareError } from "../failure.ts";
import type { Patience } from "./controller.ts";

const FIRST_PAUSE_SECONDS = 0.25;
const LONGEST_PAUSE_SECONDS = 3;

export const RESET_BMC = "Look at the BMC's event log and job queue, and reset the BMC if this goes on.";

/** Gives a function that waits, longer each time, and says false without waiting once the time is up. */
export function pauses(seconds: number, signal: AbortSignal): (atLeastSeconds?: number) => Promise<boolean> {
  const deadline = performance.now() + seconds * 1000;
  let pause = FIRST_PAUSE_SECONDS;
  return async (atLeastSeconds = 0) => {
    const left = (deadline - performance.now()) / 1000;
    if (left <= 0) return false;
    await sleep(Math.min(Math.max(pause, atLeastSeconds), left), signal);
    pause = Math.min(pause * 1.5, LONGEST_PAUSE_SECONDS);
    return !signal.aborted;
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
