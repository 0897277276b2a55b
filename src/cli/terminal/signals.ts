import { setMaxListeners } from "node:events";
import { interruptionExitCode } from "../../model/exit-code.ts";
import type { Request } from "../../workflows/request.ts";
import { isWaitingForReader } from "./pipes.ts";

// npm and sudo pass on a Ctrl-C that the terminal has already delivered.
const ECHO_MS = 100;

/**
 * From `onStart` on, the first Ctrl-C or SIGTERM ends the work in good order, a second leaves at once, and a hang-up
 * ends nothing.
 */
export function listenForSignals(): Required<Pick<Request, "signal" | "exitSignal" | "onStart">> {
  const [stop, exit] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stop.signal, exit.signal);
  let firstAt = 0;
  function interrupt(name: NodeJS.Signals): void {
    if (!stop.signal.aborted) {
      firstAt = performance.now();
      stop.abort(name);
    } else if (performance.now() - firstAt > ECHO_MS) {
      const isStalled = isWaitingForReader();
      exit.abort();
      // Should the exit hang after all, a third signal ends it.
      process.removeAllListeners(name).once("exit", () => isStalled && process.kill(process.pid, name));
      process.exit(interruptionExitCode(stop.signal));
    }
  }
  return {
    signal: stop.signal,
    exitSignal: exit.signal,
    onStart() {
      process
        .on("SIGINT", interrupt)
        .on("SIGTERM", interrupt)
        .on("SIGHUP", () => {});
    },
  };
}
