import { readFile } from "node:fs/promises";
import { lastLine } from "../../formats/last-line.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { caught } from "../failure.ts";
import { readingPatience, withBmc } from "./connect.ts";
import { consoleFileOf } from "./console.ts";

const LONGEST_QUOTE = 200;

/** What can be seen of a host that does not answer: its power, its virtual media, and the end of its console. */
export async function describeHost(host: Host, lab: Lab, signal: AbortSignal): Promise<string | undefined> {
  if (!host.bmc?.address) return undefined;
  const shown = await withBmc(host, lab, readingPatience(lab, signal), async (controller) => {
    const [power, media] = [await controller.power(), await controller.media()];
    return `shows it ${power}${media ? `, with ${media.join(", ") || "no image"} mounted` : ""}`;
  }).catch((error: unknown) => (signal.aborted ? "was not asked" : `cannot be asked (${caught(error).message})`));
  const file = await consoleFileOf(host, lab);
  const said = file && lastLine(await readFile(file, "utf8").catch(() => "")).slice(-LONGEST_QUOTE);
  const onConsole = file ? `, and its console ${said ? `ends with "${said}"` : "is blank"}` : "";
  return `The BMC of ${host.name} ${shown}${onConsole}.`;
}
