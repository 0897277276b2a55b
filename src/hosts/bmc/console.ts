import { join } from "node:path";
import { fileNameOf } from "../../formats/text.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import { caught } from "../failure.ts";
import { runTable } from "../run-memory.ts";
import { settingsOf } from "../settings.ts";
import { bmcOf, gateOf, ipmitoolOf, readingPatience, withBmc } from "./connect.ts";
import { type ConsoleReader, recordConsole } from "./console-recorder.ts";
import type { ConsoleAddress, Controller } from "./controller.ts";

interface Recording {
  file: string;
  stop(): Promise<void>;
}

/**
 * Records a host's serial console in the step's folder, until its next power-on or the end of the attempt. A console
 * that cannot be had fails no step.
 */
export async function startConsole(host: Host, controller: Controller, context: StepContext): Promise<void> {
  const { lab } = context;
  if (!settingsOf(lab.plan).recordConsole) return;
  const recordings = await runTable<Recording>(lab, "consoles");
  await recordings.get(host.name)?.stop();
  recordings.delete(host.name);
  const addresses = (await controller.consoles().catch((error: unknown) => void caught(error))) ?? [];
  if (addresses.length === 0) return;
  const file = join(context.stepDir, "console", `${fileNameOf(host.name)}.log`);
  const readers = addresses.map((address) => readerAt(address, host, lab));
  const { stop, problem } = await recordConsole(readers, file);
  if (problem) context.log(`${host.name}: its console is not recorded: ${problem}`);
  recordings.set(host.name, { file, stop });
  context.onAttemptEnd(async () => {
    await stop();
    recordings.delete(host.name);
  });
}

/** For a host that is already on. A BMC that cannot be had does not hold up the run. */
export async function attachConsole(host: Host, context: StepContext): Promise<void> {
  const { lab, signal } = context;
  if (!host.bmc?.address || !settingsOf(lab.plan).recordConsole) return;
  await withBmc(host, lab, readingPatience(lab, signal), (controller) => startConsole(host, controller, context)).catch(
    caught,
  );
}

function readerAt(address: ConsoleAddress, host: Host, lab: Lab): ConsoleReader {
  const { bmc } = bmcOf(host);
  return async (listener) => {
    const gate = await gateOf(address, bmc, lab);
    if (address.protocol === "ssh") {
      const { readSshConsole } = await import("./ssh-console.ts");
      return readSshConsole({ address, bmc, gate, lab }, listener);
    }
    const { readIpmiConsole } = await import("../ipmi/console.ts");
    const patience = readingPatience(lab, listener.signal);
    return readIpmiConsole({ program: ipmitoolOf(lab), env: lab.env, address, bmc, gate, patience }, listener);
  };
}

/** The recording since the host was last powered on in this attempt. */
export async function consoleFileOf(host: Host, lab: Lab): Promise<string | undefined> {
  return (await runTable<Recording>(lab, "consoles")).get(host.name)?.file;
}
