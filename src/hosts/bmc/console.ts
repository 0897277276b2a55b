import { join } from "node:path";
import { fileNameOf } from "../../formats/text.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import { runTable } from "../run-memory.ts";
import type { Controller } from "./controller.ts";

interface Recording {
  file: string;
  stop(): Promise<void>;
}

/** Records a host's serial console in the step's folder, until its next power-on or the end of the attempt. */
export async function startConsole(host: Host, controller: Controller, context: StepContext): Promise<void> {
  if (!controller.recordConsole) return;
  const recordings = await runTable<Recording>(context.lab, "consoles");
  await recordings.get(host.name)?.stop();
  const file = join(context.stepDir, "console", `${fileNameOf(host.name)}.log`);
  const stop = await controller.recordConsole(file);
  recordings.set(host.name, { file, stop });
  context.onAttemptEnd(async () => {
    await stop();
    recordings.delete(host.name);
  });
}

/** The recording since the host was last powered on in this attempt. */
export async function consoleFileOf(host: Host, lab: Lab): Promise<string | undefined> {
  return (await runTable<Recording>(lab, "consoles")).get(host.name)?.file;
}
