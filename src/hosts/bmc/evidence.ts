import { existsSync } from "node:fs";
import { fileNameOf } from "../../formats/text.ts";
import type { Collector, EvidenceList, EvidenceWriter } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { caught } from "../failure.ts";
import { describeDownloads } from "../serve/publish.ts";
import { stepPatience, withBmc } from "./connect.ts";
import { consoleFileOf } from "./console.ts";

const BUSY_SECONDS = 10;

export function hardwareEvidence(lab: Lab): EvidenceList {
  const ofHosts = lab.knownHosts
    .filter(({ bmc }) => bmc?.address)
    .map((host): Collector => ({ name: `BMC of ${host.name}`, collect: (writer) => collectBmc(host, lab, writer) }));
  const downloads: Collector = {
    name: "served files",
    async collect(writer) {
      const text = await describeDownloads(lab);
      if (text) await writer.saveText("bmc/served-files.txt", text);
    },
  };
  return { collectors: [...ofHosts, downloads] };
}

async function collectBmc(host: Host, lab: Lab, writer: EvidenceWriter): Promise<void> {
  const folder = `bmc/${fileNameOf(host.name)}`;
  const recording = await consoleFileOf(host, lab);
  for (const suffix of recording ? ["", ".1"] : [])
    if (existsSync(`${recording}${suffix}`))
      await writer.saveFile(`${folder}/console.log${suffix}`, `${recording}${suffix}`);
  const patience = stepPatience(lab, writer.signal);
  const confirmSeconds = Math.min(BUSY_SECONDS, patience.confirmSeconds);
  await withBmc(host, lab, { ...patience, confirmSeconds, restartSeconds: 0 }, async (controller) => {
    const media = await controller.media().catch((error: unknown) => [`unknown: ${caught(error).message}`]);
    const summary = [
      `BMC: ${controller.description}`,
      `Power: ${await controller.power()}`,
      `Clock: ${(await controller.clock())?.toISOString() ?? "not shown"}`,
      `Mounted: ${media ? media.join(", ") || "nothing" : "no virtual media"}`,
    ];
    await writer.saveText(`${folder}/status.txt`, `${summary.join("\n")}\n\n${await controller.status()}`);
    const events = await controller.eventLog();
    if (events === undefined) writer.missing(`${folder}/event-log.txt`, "the BMC shows no event log");
    else await writer.saveText(`${folder}/event-log.txt`, events);
  }).catch((error: unknown) => writer.missing(folder, caught(error).message));
}
