import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import { SshError } from "../model/ssh.ts";
import { isRefusal } from "../ssh/failures.ts";
import { pauses } from "./bmc/confirm.ts";
import { HardwareError } from "./failure.ts";

const ANSWER_SECONDS = 30;
/** Slower after a refused login, so that the host does not take it for an attack. */
const AFTER_REFUSAL_SECONDS = 10;

/** Why a command cannot be run on the host just now. */
export async function sshProblem(host: Host, lab: Lab, signal: AbortSignal): Promise<SshError | undefined> {
  try {
    await lab.ssh.exec(host, ["true"], { signal, timeoutSeconds: ANSWER_SECONDS });
    return undefined;
  } catch (error) {
    if (error instanceof SshError) return error;
    throw error;
  }
}

/** A refused login is waited out too: a booting host starts sshd before it has its keys. */
export async function awaitSsh(host: Host, lab: Lab, seconds: number, signal: AbortSignal): Promise<void> {
  const pause = pauses(seconds, signal);
  let last: SshError | undefined;
  do {
    const problem = await sshProblem(host, lab, signal);
    if (!problem) return;
    if (!signal.aborted || !last) last = problem;
  } while (last.failure !== "host-key" && (await pause(last.failure === "login" ? AFTER_REFUSAL_SECONDS : 0)));
  throw sshFailure(last);
}

export function sshFailure(error: SshError): HardwareError {
  if (isRefusal(error)) return new HardwareError("host-access-refused", error.message, error.fix);
  const fix = "Look at the host's console to see whether it booted, and check its address.";
  return new HardwareError("host-silent", `SSH does not answer (${error.message})`, fix);
}
