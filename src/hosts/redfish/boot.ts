import { confirm } from "../bmc/confirm.ts";
import type { Override } from "../bmc/controller.ts";
import { HardwareError } from "../failure.ts";
import type { Client } from "./client.ts";
import { dellGeneration, isMadeBy, type Server } from "./discover.ts";
import { at, keysAt, linkAt, listAt, textAt } from "./json.ts";
import { expectOk, isOk, type Reply } from "./reply.ts";

const TARGET = "BootSourceOverrideTarget";
const ENABLED = "BootSourceOverrideEnabled";
const MODE = "BootSourceOverrideMode";

/** Standard first. Supermicro X10 has no mode field, and a second name for each target that means UEFI. */
const TARGETS = { pxe: ["Pxe"], disk: ["Hdd"], cd: ["Cd", "CD/DVD"], http: ["UefiHttp"] };
const UEFI_TWIN = /^Uefi(Usb)?(Cd|Hdd|Pxe)$/;

export type BootSource = keyof typeof TARGETS;

/** Throws where the BMC lists its boot targets, and has none for the source. */
export function requireTarget(server: Server, source: BootSource): void {
  if (source !== "cd" || !dellImport(server)) targetFor(server, source, false);
}

export async function bootOnce(server: Server, source: BootSource, uefi: boolean, url?: string): Promise<Override> {
  const places = await readPlaces(server);
  const dell = source === "cd" && dellImport(server);
  if (dell) {
    if (uefi && places.mode === "Legacy") await sendBoot("ask for UEFI mode", places, { [MODE]: "UEFI" });
    return importDellBoot(server, dell);
  }
  const target = targetFor(server, source, uefi || UEFI_TWIN.test(textAt(places.shown, TARGET) ?? ""));
  const command = `boot once from ${target}`;
  const mode = places.hasMode && uefi ? "UEFI" : places.mode;
  const wanted = { [TARGET]: target, [ENABLED]: "Once", ...(url && { HttpBootUri: url }) };
  const withMode = mode ? { ...wanted, [MODE]: mode } : wanted;
  // Supermicro falls back to Legacy when the mode is left out, while Dell makes a job of a mode that is named.
  await sendBoot(command, places, mode !== places.mode || isMadeBy(server, /supermicro/i) ? withMode : wanted);
  const readMode = async (): Promise<string | undefined> =>
    textAt(await server.client.read(places.pathOf(MODE)), "Boot", MODE) ?? mode;
  // Its boards are sold under other names too.
  if (mode && mode === places.mode && (await readMode()) !== mode) await sendBoot(command, places, withMode);

  let enabled: string | undefined;
  await confirm(command, server.client.patience, async () => {
    const boot = at(await server.client.read(places.pathOf(TARGET)), "Boot");
    enabled = textAt(boot, ENABLED);
    if (enabled === "Disabled") return "the boot override is still disabled";
    const shownMode = places.pathOf(MODE) === places.pathOf(TARGET) ? textAt(boot, MODE) : await readMode();
    if (mode === "UEFI" && shownMode === "Legacy") return "the boot mode is still Legacy";
    // An emulator shows the CD that it made of an HTTP boot image.
    const holdsUrl = url !== undefined && textAt(boot, "HttpBootUri") === url;
    const shown = textAt(boot, TARGET);
    return shown === target || (holdsUrl && shown === "Cd")
      ? undefined
      : `the boot target is still ${shown ?? "unset"}`;
  });
  return enabled === "Continuous" ? "lasting" : "once";
}

function targetFor(server: Server, source: BootSource, uefi: boolean): string {
  const allowed = listAt(server.system, "Boot", `${TARGET}@Redfish.AllowableValues`);
  const [standard = ""] = TARGETS[source];
  if (allowed.length === 0) return standard;
  const isUsb =
    source === "cd" && isMadeBy(server, /supermicro/i) && !/ARS-111GL/i.test(textAt(server.system, "Model") ?? "");
  const names = [...(isUsb ? ["UsbCd"] : []), ...TARGETS[source]];
  const target = names.flatMap((name) => (uefi ? [`Uefi${name}`, name] : name)).find((name) => allowed.includes(name));
  if (target) return target;
  const message = `the BMC cannot boot from ${standard}, only from ${allowed.join(", ")}`;
  throw new HardwareError("bmc-unsupported", message, "Boot this host another way.");
}

/** Where each boot field is written, and what the fields show now. */
interface Places {
  client: Client;
  pathOf(field: string): string;
  shown: unknown;
  hasMode: boolean;
  mode?: string;
}

/** A settings resource takes the fields that it holds: all of them, or on iDRAC9 the mode alone. */
async function readPlaces({ client, path }: Server): Promise<Places> {
  const system = await client.read(path);
  const settings = linkAt(system, "@Redfish.Settings", "SettingsObject");
  const pending = at(await client.readOptional(settings), "Boot");
  const shown = at(system, "Boot");
  const isPending = (field: string): boolean => at(pending, field === MODE ? MODE : TARGET) !== undefined;
  return {
    client,
    pathOf: (field) => (settings && isPending(field) ? settings : path),
    shown,
    hasMode: isPending(MODE) || at(shown, MODE) !== undefined,
    mode: textAt(pending, MODE) ?? textAt(shown, MODE),
  };
}

async function sendBoot(command: string, places: Places, fields: Record<string, string>): Promise<void> {
  for (const path of new Set(Object.keys(fields).map(places.pathOf))) {
    const own = Object.entries(fields).filter(([field]) => places.pathOf(field) === path);
    expectOk(command, await patchBoot(places, path, Object.fromEntries(own)));
  }
}

/** Most BMCs take the target with `Once`. Some need the mode too, and some reject a field that does not change. */
async function patchBoot(
  { client, shown, mode }: Places,
  path: string,
  wanted: Record<string, string>,
): Promise<Reply> {
  const patch = (Boot: object): Promise<Reply> => client.patch(path, { Boot }, { slow: "HttpBootUri" in Boot });
  const first = await patch(wanted);
  if (first.status !== 400) return first;
  const changed = Object.entries(wanted).filter(([key, value]) => key === TARGET || textAt(shown, key) !== value);
  for (const boot of [{ ...(mode && { [MODE]: mode }), ...wanted }, Object.fromEntries(changed)]) {
    if ([0, Object.keys(wanted).length].includes(Object.keys(boot).length)) continue;
    const reply = await patch(boot);
    if (isOk(reply)) return reply;
  }
  return first;
}

interface DellImport {
  action: string;
  component: string;
}

/** Only iDRAC9 firmware 6 and 7 takes the standard `Cd` to mean the virtual drive. */
function dellImport({ managers }: Server): DellImport | undefined {
  for (const manager of managers) {
    const name = keysAt(manager, "Actions", "Oem").find((key) => key.endsWith("OemManager.ImportSystemConfiguration"));
    const action = name && textAt(manager, "Actions", "Oem", name, "target");
    const takesCd = (dellGeneration(manager) ?? 0) < 17 && /^[67]\./.test(textAt(manager, "FirmwareVersion") ?? "");
    if (action && !takesCd) return { action, component: textAt(manager, "Id") ?? "iDRAC.Embedded.1" };
  }
  return undefined;
}

/** The setting does not show under `Boot`, so the result of the import job is its read-back. */
async function importDellBoot({ client }: Server, { action, component }: DellImport): Promise<Override> {
  const attributes = Object.entries({ BootOnce: "Enabled", FirstBootDevice: "VCD-DVD" })
    .map(([name, value]) => `<Attribute Name="ServerBoot.1#${name}">${value}</Attribute>`)
    .join("");
  const ImportBuffer = `<SystemConfiguration><Component FQDD="${component}">${attributes}</Component></SystemConfiguration>`;
  const send = (Target: string | string[]): Promise<Reply> =>
    client.postJob(action, { ShareParameters: { Target }, ImportBuffer });
  const reply = await send(["ALL"]);
  // Older firmware takes one target, not a list.
  expectOk("boot once from the virtual CD", reply.status === 400 ? await send("ALL") : reply);
  return "once";
}
