import { readFileSync } from "node:fs";
import { packageFile } from "../../files/package-files.ts";
import { type FoundDisk, type Hardware, normalMac } from "../../model/inventory.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";
import { STABLE_NAME, WHOLE_DISKS } from "../wipe/judge.ts";

/** These go with what is on the disk, which a wipe removes. */
const NAME_OF_CONTENTS = /\/(lvm-pv-uuid|md-|dm-name)/;
const BEST_NAMES_FIRST = [/\/wwn-/, /\/nvme-eui\./, /\/by-id\//, /\/by-path\//];

export async function askHost(host: Host, lab: Lab, signal: AbortSignal): Promise<Hardware> {
  const script = readFileSync(packageFile("src/hosts/inventory", "describe.sh"), "utf8");
  const timeoutSeconds = lab.plan.checkTimeoutSeconds;
  const { stdout, exitCode } = await lab.ssh.exec(host, ["sh", "-c", script], { signal, timeoutSeconds });
  if (exitCode === 0) return parseHardware(stdout);
  throw new HardwareError("wipe-needs-live-iso", `lsblk exits with ${exitCode}`, "Install util-linux on the host.");
}

export function parseHardware(output: string): Hardware {
  const lines = output.split("\n");
  const records = (kind: string): string[][] =>
    lines.filter((line) => line.startsWith(`${kind}\t`)).map((line) => line.split("\t").slice(1));
  const fact = (kind: string): string | undefined => records(kind)[0]?.[0]?.trim() || undefined;
  const links = records("link").filter(([link = ""]) => STABLE_NAME.test(link) && !NAME_OF_CONTENTS.test(link));
  const disks = new Map<string, FoundDisk>();
  for (const device of lines.filter((line) => line.startsWith("KNAME=")).map(pairsOf)) {
    const names = links.filter(([, target]) => target === `/dev/${device.KNAME}`).map(([link = ""]) => link);
    const [path] = bestFirst(names);
    if (!path || !WHOLE_DISKS.includes(device.TYPE ?? "") || !Number(device.SIZE)) continue;
    // Each path to a multipath disk shows its WWN, and the disk itself has the link.
    const id = /\/wwn-(.*)/.exec(path)?.[1] ?? device.WWN ?? path;
    const known = disks.get(id);
    const aliases = bestFirst([...new Set([...(known ? [known.path ?? "", ...(known.aliases ?? [])] : []), ...names])]);
    disks.set(id, {
      path: aliases[0],
      serial: known?.serial ?? device.SERIAL,
      bytes: Number(device.SIZE),
      model: known?.model ?? device.MODEL,
      firmware: known?.firmware ?? device.REV,
      aliases: aliases.slice(1),
    });
  }
  return {
    model: [fact("sys_vendor"), fact("product_name")].filter(Boolean).join(" ") || undefined,
    firmware: { bios: fact("bios_version") },
    disks: [...disks.values()],
    nics: records("nic").flatMap(([name = "", address]) => {
      const mac = normalMac(address);
      return mac ? { name, mac } : [];
    }),
  };
}

function bestFirst(names: string[]): string[] {
  const rank = (name: string): number => BEST_NAMES_FIRST.findIndex((kind) => kind.test(name));
  return names.toSorted((one, other) => rank(one) - rank(other));
}

function pairsOf(line: string): Record<string, string | undefined> {
  const unescaped = (text: string): string =>
    text.replace(/\\x([\da-f]{2})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  return Object.fromEntries(
    [...line.matchAll(/(\w+)="([^"]*)"/g)].map(([, key, value = ""]) => [key, unescaped(value).trim() || undefined]),
  );
}
