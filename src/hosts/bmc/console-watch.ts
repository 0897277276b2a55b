import { readFile } from "node:fs/promises";
import { sizeOf } from "../../files/follow-file.ts";
import type { PolledTarget } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host, Step } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";
import { type BootFault, type BootFaultId, bootFaultIn } from "./boot-faults.ts";
import { consoleFileOf } from "./console.ts";

/** Firmware goes on to its next device, and a kernel to its crash kernel, within this time. */
const SETTLE_SECONDS = 15;
const LOOK_EVERY_SECONDS = 2;
const LONGEST_QUOTE = 200;

const ADVICE: Record<BootFaultId, [what: string, fix: string]> = {
  "host-no-boot-device": [
    "it found nothing to boot",
    "Check that the install wrote a boot loader, that its disk is in the boot order, and that the boot mode (UEFI or legacy) is the one it was installed for.",
  ],
  "host-kernel-panic": [
    "its kernel panicked",
    "Read the lines before the panic. Check the kernel's arguments, its initrd and the root disk.",
  ],
  "host-emergency-mode": [
    "it stopped in emergency mode",
    "Read the lines before this for the unit, mount or disk that failed.",
  ],
};

export interface Halt {
  error: HardwareError;
  /** The host will not get any further by itself. */
  isFinal: boolean;
}

/** Gives a function that says whether the host's console, if it is recorded, shows a halt just now. */
export function watchConsole(host: Host, lab: Lab): () => Promise<Halt | undefined> {
  const settleMs = Math.min(SETTLE_SECONDS, lab.plan.watch.patienceSeconds) * 1000;
  let seen: { file: string; size: number; fault?: BootFault; since: number } | undefined;
  return async () => {
    const file = await consoleFileOf(host, lab);
    if (!file) return undefined;
    const size = sizeOf(file);
    if (seen?.file !== file || seen.size !== size) {
      const fault = bootFaultIn(await readFile(file, "utf8").catch(() => ""));
      const since = seen?.file === file && seen.fault?.line === fault?.line ? seen.since : performance.now();
      seen = { file, size, fault, since };
    }
    const { fault, since } = seen;
    if (!fault) return undefined;
    const [what, fix] = ADVICE[fault.id];
    const text = fault.text.slice(0, LONGEST_QUOTE);
    const error = new HardwareError(fault.id, `${what} (its console says: ${text})`, fix);
    error.evidence.push({ file, line: fault.line, text, host: host.name });
    return { error, isFinal: !fault.willRetry && performance.now() - since >= settleMs };
  };
}

/** Throws once the console shows that the host will never come up, unless the plan turns early stops off. */
export function endIfFinal(halt: Halt | undefined, { plan }: Lab): void {
  if (halt?.isFinal && plan.watch.earlyStop) throw halt.error;
}

/** While an installer waits for nodes that earlier steps have booted. A cluster can come up without a worker. */
export function consoleTargets(step: Step, lab: Lab): PolledTarget[] {
  const hosts = step.traits.awaitsNodes ? lab.plan.hosts.filter(({ bmc }) => bmc) : [];
  return hosts.map((host) => {
    const haltNow = watchConsole(host, lab);
    return {
      name: `the console of ${host.name}`,
      everySeconds: LOOK_EVERY_SECONDS,
      async look() {
        const halt = await haltNow();
        if (!halt?.isFinal) return [];
        const finding = halt.error.toFinding(`${host.name}: ${halt.error.message}`);
        return [{ finding, final: true, isSurvivable: host.role === "worker" }];
      },
    };
  });
}
