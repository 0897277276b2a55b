// `--without`: a cluster can do without a worker.
import { readFileSync, writeFileSync } from "node:fs";
import { type Document, parseDocument } from "yaml";
import { fail, pass } from "../../checks/verdicts.ts";
import { decodeText } from "../../formats/decode.ts";
import type { Check } from "../../model/check.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { nodeCount, replicasOf } from "./config/cluster.ts";
import type { Field } from "./config/field.ts";
import type { Configs } from "./config/files.ts";
import { configsOf } from "./config/locate.ts";
import { agentEntries, baremetalEntries, type NodeEntry, nodeEntries } from "./config/nodes.ts";

/** The first line of a config that is done, so that no worker is counted off twice. */
const MARK = "# rerack has left out:";
const FIX = "Mend the host, or change the configs yourself.";

export const withoutCheck: Check = {
  id: "host-needed",
  summary: "The cluster can do without each host that --without leaves out",
  stage: "input",
  probes: (lab) =>
    (lab.plan.leftOut ?? []).map((host) => ({
      host: host.name,
      async run() {
        const need = needOf(host, lab, await configsOf(lab));
        return need ? fail(need, FIX, host.place) : pass("The cluster can do without it.");
      },
    })),
};

export async function leaveOut(lab: Lab): Promise<string | undefined> {
  const { leftOut = [] } = lab.plan;
  const configs = await configsOf(lab);
  const need = leftOut.map((host) => needOf(host, lab, configs)).find(Boolean);
  if (need) return `${need} ${FIX}`;
  const isOut = (entry: NodeEntry): boolean => leftOut.some((host) => isEntryOf(host, entry));
  const edit = (file: string | undefined, entries: NodeEntry[], more?: (document: Document) => void): void => {
    if (!file?.startsWith(`${lab.workDir}/`)) return;
    const text = decodeText(readFileSync(file));
    if (text.startsWith(MARK)) return;
    // Every scalar stays as it was written.
    const document = parseDocument(text, { schema: "failsafe" });
    for (const { field } of entries.filter(isOut).reverse()) document.deleteIn(field.path);
    more?.(document);
    writeFileSync(
      file,
      `${MARK} ${JSON.stringify(leftOut.map(({ name }) => name))}\n${document.toString({ lineWidth: 0 })}`,
    );
  };
  const { install } = configs;
  if (install)
    edit(configs.installFile, baremetalEntries(configs), (document) =>
      setWorkers(document, install, workersLeft(configs, install, leftOut)),
    );
  if (configs.agent) edit(configs.agentFile, agentEntries(configs));
  return undefined;
}

function needOf(host: Host, { plan, workDir }: Lab, configs: Configs): string | undefined {
  const { name, role, address } = host;
  const entry = nodeEntries(configs).find((one) => isEntryOf(host, one));
  const addresses = [address, ...(entry?.addresses.map((one) => one.address.text) ?? [])];
  if (role && role !== "worker") return `The cluster cannot do without ${name}, whose role is ${role}.`;
  if (addresses.includes(configs.agent?.get("rendezvousIP").text ?? ""))
    return `The cluster cannot do without ${name}, which is the rendezvous host.`;
  const { folder } = configs;
  const isCopied = folder === undefined || [workDir, plan.assets].some((root) => `${folder}/`.startsWith(`${root}/`));
  if (isCopied || !(entry || role)) return undefined;
  return `${name} cannot be left out of the configs in ${folder}: rerack changes only its own copies, made from \`assets\`.`;
}

function isEntryOf({ name, address }: Host, { title, addresses }: NodeEntry): boolean {
  return title === name || addresses.some((one) => one.address.text === address);
}

/** A spare among the listed hosts takes the place of one that is left out. */
function workersLeft(configs: Configs, install: Field, leftOut: Host[]): number {
  const { workers } = replicasOf(install);
  const entries = nodeEntries(configs);
  const gone = leftOut.filter((host) => host.role === "worker" || entries.some((entry) => isEntryOf(host, entry)));
  const spares = Math.max(0, entries.length - nodeCount(replicasOf(install)));
  return Math.max(0, Math.min(workers, workers + spares - gone.length));
}

function setWorkers(document: Document, install: Field, count: number): void {
  const { workers } = replicasOf(install);
  if (count === workers) return;
  const pool = install.get("compute").items.find((one) => one.get("name").text !== "edge");
  if (pool) document.setIn(pool.get("replicas").path, String(count));
  else document.setIn(install.get("compute").path, document.createNode([{ name: "worker", replicas: String(count) }]));
}
