import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import type { StepContext } from "../model/step.ts";
import { isRefusal } from "../ssh/failures.ts";
import { pauses } from "./bmc/confirm.ts";
import { attachConsole, consoleFileOf } from "./bmc/console.ts";
import { endIfFinal, watchConsole } from "./bmc/console-watch.ts";
import { HardwareError } from "./failure.ts";

const ANSWER_SECONDS = 30;
/** Slower after a refused login, so that the host does not take it for an attack. */
const AFTER_REFUSAL_SECONDS = 10;
/** Refusals in a row, which with their pauses take a minute. */
const LONG_REFUSAL = 7;

/** Why a command cannot be run on the host just now. */
export async function sshProblem(host: Host, lab: Lab, signal: AbortSignal): Promise<SshError | undefined> {
  return lab.ssh.exec(host, ["true"], { signal, timeoutSeconds: ANSWER_SECONDS }).then(() => undefined, asProblem);
}

interface Wait {
  seconds: number;
  /** Gives the failure for a host that has refused the login for so long that waiting cannot help. */
  onLongRefusal?(error: SshError): HardwareError;
}

/**
 * Waits until a host answers, from a boot that no step has set out to end. A refused login is waited out too: a booting
 * host starts sshd before it has its keys. A halt on its console ends the wait.
 */
export async function awaitBoot(host: Host, context: StepContext, wait: Wait): Promise<void> {
  const { lab, signal, boots } = context;
  const pause = pauses(wait.seconds, signal);
  const haltNow = watchConsole(host, lab);
  let last: SshError | "old boot" | undefined;
  let refusals = 0;
  for (;;) {
    const answer = await boots.isUp(host, signal).catch(asProblem);
    if (answer === true) return;
    if (!last && !(await consoleFileOf(host, lab))) await attachConsole(host, context);
    if (!signal.aborted || !last) last = answer || "old boot";
    const failure = last === "old boot" ? undefined : last.failure;
    refusals = failure === "login" ? refusals + 1 : 0;
    if (last !== "old boot" && refusals >= LONG_REFUSAL && wait.onLongRefusal) throw wait.onLongRefusal(last);
    // A host that answers has not halted, whatever its console said before.
    const halt = last === "old boot" || isRefusal(last) ? undefined : await haltNow();
    endIfFinal(halt, lab);
    if (failure === "host-key" || !(await pause(failure === "login" ? AFTER_REFUSAL_SECONDS : 0)))
      throw halt?.error ?? (last === "old boot" ? notRebooted() : sshFailure(last));
  }
}

function notRebooted(): HardwareError {
  const fix = "Have that step restart the host, or add a `reboot` step after it.";
  return new HardwareError(
    "host-not-rebooted",
    "it still runs the boot from before the step that reinstalls or reboots it",
    fix,
  );
}

export function asProblem(error: unknown): SshError {
  if (error instanceof SshError) return error;
  throw error;
}

export function sshFailure(error: SshError): HardwareError {
  if (isRefusal(error)) return new HardwareError("host-access-refused", error.message, error.fix);
  const fix = "Look at the host's console to see whether it booted, and check its address.";
  return new HardwareError("host-silent", `SSH does not answer (${error.message})`, fix);
}
