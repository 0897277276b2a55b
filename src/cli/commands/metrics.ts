import { lstatSync } from "node:fs";
import { writeWhole } from "../../files/json-file.ts";
import { codeOf } from "../../model/errors.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderMetrics } from "../../output/metrics.ts";
import { labOverview } from "../../workflows/overview.ts";
import { environment, rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson, printMessage } from "../terminal/streams.ts";

export async function metricsCommand({ json, out }: CommonOptions & { out?: string }): Promise<number> {
  const overview = await labOverview({ home: rerackHome(), env: environment() });
  if (overview.lockProblem) printMessage(overview.lockProblem);
  const metrics = renderMetrics(overview);
  if (out !== undefined) replaceFile(out, metrics);
  if (json) printJson(out === undefined ? { metrics } : { file: out });
  else if (out === undefined) print(metrics);
  return 0;
}

function replaceFile(file: string, text: string): void {
  // A rename would take the place of /dev/stdout.
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false)
    throw new UsageError(`${file} is no plain file. Give --out a file's name, such as rerack.prom.`);
  try {
    // node_exporter reads it as another user.
    writeWhole(file, text, 0o644);
  } catch (error) {
    throw new UsageError(`Cannot write ${file} (${codeOf(error)}). Its folder must exist, and be yours to write to.`);
  }
}
