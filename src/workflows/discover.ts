import { formatSize } from "../formats/units.ts";
import type { YamlFile } from "../formats/yaml/file.ts";
import { isPlaceholder, judgeInventories, onlyDisk } from "../hosts/inventory/judge.ts";
import { takeInventory } from "../hosts/inventory/take.ts";
import type { DiscoveredHost, Discovery } from "../model/inventory.ts";
import type { Host } from "../model/plan.ts";
import { UsageError } from "../model/usage-error.ts";
import { type DiskEntry, writeDisks } from "../plan/write-disks.ts";
import { redactTexts } from "../redact/texts.ts";
import type { CheckOptions } from "./options.ts";
import { openPlan } from "./plans/open-plan.ts";
import { type Request, withLab } from "./request.ts";

/** Asks the plan's hosts and their BMCs what they have. With `write`, a host that lists no disk gets its only one. */
export function discoverHosts(
  request: Request,
  yaml: YamlFile,
  options: Pick<CheckOptions, "set"> & { write?: boolean },
): Promise<Discovery> {
  const source = openPlan(request, yaml, options);
  if (source.plan.hosts.length === 0)
    throw new UsageError(`${yaml.file} has no hosts. List them under \`hosts\`, each with its address or its BMC.`);
  return withLab({ ...request, isAttended: undefined }, source, options, async (opened) => {
    const lab = await opened.readConfigs();
    const hosts = judgeInventories(await takeInventory(lab, request.signal), lab.plan.hosts);
    const written = options.write && !request.signal.aborted ? fillIn(yaml, lab.plan.hosts, hosts) : undefined;
    return redactTexts({ hosts, written }, lab.secrets);
  });
}

function fillIn(yaml: YamlFile, planned: Host[], hosts: DiscoveredHost[]): Discovery["written"] {
  const entries = hosts.flatMap((found): (DiskEntry & { host: string })[] => {
    const index = planned.findIndex(({ name }) => name === found.name);
    const [listed, another] = planned[index]?.disks ?? [];
    if (another || (listed && !isPlaceholder(listed))) return [];
    const disk = onlyDisk(found);
    if (typeof disk === "string") {
      found.problems.push(disk);
      return [];
    }
    const { path, serial, bytes, model, confirmed } = disk;
    const facts = [model, bytes && formatSize(bytes), !confirmed && "unconfirmed: only the BMC gave this name"];
    // A slot's name would fit the next disk that is put there.
    const entry = path.includes("/by-path/") ? { path, serial } : { path };
    return [{ host: found.name, index, disk: entry, remark: facts.filter(Boolean).join(", ") }];
  });
  const file = yaml.fileOf?.(["hosts"]) ?? yaml.file;
  if (entries.length > 0) writeDisks(file, entries);
  return entries.map(({ host, disk }) => ({ file, host, path: disk.path }));
}
