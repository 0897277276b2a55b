import { confirm, pauses } from "../bmc/confirm.ts";
import type { BootImage } from "../bmc/controller.ts";
import { HardwareError } from "../failure.ts";
import type { Client } from "./client.ts";
import type { Server } from "./discover.ts";
import { actionAt, at, textAt } from "./json.ts";
import { expectOk, isOk, mentions, type Reply, reasonOf, rejection } from "./reply.ts";
import { CONSOLE_SLOT, imageName, mountedName, opticalSlots, readDrives, type Slot } from "./slots.ts";

const INSERT = "#VirtualMedia.InsertMedia";
const EJECT = "#VirtualMedia.EjectMedia";
const INSERT_TRIES = 3;
const INSERT_PAUSE_SECONDS = 3;
/** OpenBMC's words do not mention HTTPS. Others turn down the protocol's name, which they had asked for. */
const WRONG_SCHEME =
  /ResourceAtUriInUnknownFormat|(NotInList|NotSupported).*TransferProtocolType|TransferProtocolType.*NotInList/;
const REACH_FIX =
  "See that the BMC can reach the ISO's address and port, and that virtual media is turned on in the BMC.";
const TRUST_FIX = "It takes only HTTPS: if it verifies certificates, set hardware.certificate to one that it trusts.";
const STUCK_FIX = "Detach the image in the BMC's own interface (Dell: racadm remoteimage -d), or reset the BMC.";

export async function mountedImages(server: Server): Promise<string[] | undefined> {
  const drives = await readDrives(server);
  const describe = ({ path, resource }: Slot): string[] => {
    const name = mountedName(resource);
    return name === undefined
      ? []
      : [CONSOLE_SLOT.test(path) ? `${name} (in a web console, which alone can eject it)` : name];
  };
  return drives && [...new Set(drives.slots.flatMap(describe))];
}

export async function ejectAll(server: Server): Promise<string[]> {
  const { client } = server;
  const drives = await readDrives(server);
  const ejected = new Set<string>();
  for (const slot of drives?.slots ?? []) {
    const name = mountedName(slot.resource);
    if (name === undefined || CONSOLE_SLOT.test(slot.path)) continue;
    ejected.add(name);
    const stillWrong = async (): Promise<string | undefined> =>
      mountedName(await client.readOptional(slot.path)) && `${name} is still mounted`;
    const reply = await eject(client, slot, drives?.isoConfig);
    // One drive may be listed under both the system and its manager, and is then empty by now.
    if (!isOk(reply) && (await stillWrong())) throw rejection("eject", reply);
    await confirm("eject", client.patience, stillWrong, STUCK_FIX);
  }
  return [...ejected];
}

async function eject(client: Client, { path, resource }: Slot, isoConfig: string | undefined): Promise<Reply> {
  const action = actionAt(resource, EJECT);
  if (action) return client.post(action, {});
  if (isoConfig) return client.post(await isoAction(client, isoConfig, "IsoConfig.UnMount"), {});
  return client.patch(path, { Image: null, Inserted: false });
}

/** Throws where the BMC has nowhere to put an ISO. */
export async function requireCd(server: Server): Promise<{ optical: Slot[]; isoConfig?: string }> {
  const { slots = [], isoConfig } = (await readDrives(server)) ?? {};
  const optical = opticalSlots(server, slots);
  if (optical.length > 0 || isoConfig) return { optical, isoConfig };
  const fix = "Turn on virtual media in the BMC (it may need a licence), or boot with `device: pxe`.";
  throw new HardwareError("bmc-unsupported", "the BMC has no virtual CD drive", fix);
}

/** Plain HTTP comes first, as it needs no certificate that the BMC trusts. */
export async function insertImage(server: Server, { url, secureUrl }: BootImage): Promise<void> {
  const refusal = await insertUrl(server, url);
  if (!refusal) return;
  if (!url.startsWith("http:") || !mentions(refusal, WRONG_SCHEME)) throw insertRejection(refusal, REACH_FIX);
  if (!secureUrl) {
    const message = `the BMC mounts no ISO over plain HTTP (${reasonOf(refusal)})`;
    throw new HardwareError("bmc-unsupported", message, "Give an https:// URL, or a file for rerack to serve.");
  }
  const secureRefusal = await insertUrl(server, await secureUrl());
  if (secureRefusal) throw insertRejection(secureRefusal, `${REACH_FIX} ${TRUST_FIX}`);
}

/** Gives the BMC's refusal, if any. */
async function insertUrl(server: Server, url: string): Promise<Reply | undefined> {
  const { client } = server;
  const { optical, isoConfig } = await requireCd(server);
  const withAction = optical.filter(({ resource }) => actionAt(resource, INSERT));
  if (isoConfig && withAction.length === 0) return mountIsoConfig(server, isoConfig, url);
  let refusal: Reply | undefined;
  for (const slot of withAction.length > 0 ? withAction : optical) {
    const reply = await persistently(client, () => insertInto(client, slot, url));
    if (isOk(reply)) return void (await confirmInserted(client, slot, url));
    refusal = mentions(reply, WRONG_SCHEME) ? reply : (refusal ?? reply);
    // Some slots are for the BMC's own use, and the next one may do.
    if (![400, 405].includes(reply.status)) break;
  }
  return refusal;
}

/** Starts with the image alone, as some BMCs reject each further field and others ask for it. */
async function insertInto(client: Client, { path, resource }: Slot, url: string): Promise<Reply> {
  const action = actionAt(resource, INSERT);
  const extras: [RegExp, object][] = [
    [/TransferProtocolType/, { TransferProtocolType: url.replace(/:.*/s, "").toUpperCase() }],
    [/TransferMethod/, { TransferMethod: "Stream" }],
    [/UserName|Password/, { UserName: "none", Password: "none" }],
    [/\bInserted\b/, { Inserted: true }],
    [/WriteProtected/, { WriteProtected: true }],
  ];
  const body = action ? { Image: url } : { Image: url, Inserted: true };
  for (;;) {
    const reply = await (action ? client.post(action, body, { slow: true }) : client.patch(path, body, { slow: true }));
    const asked = reply.status === 400 ? extras.findIndex(([pattern]) => mentions(reply, pattern)) : -1;
    if (asked === -1) return reply;
    Object.assign(body, extras.splice(asked, 1)[0]?.[1]);
  }
}

/** Dell and Supermicro fail an insert that comes right after an eject. */
async function persistently(client: Client, insert: () => Promise<Reply>): Promise<Reply> {
  const pause = pauses(client.patience.confirmSeconds, client.patience.signal);
  for (let tries = 1; ; tries += 1) {
    const reply = await insert();
    if (reply.status !== 500 || tries === INSERT_TRIES || !(await pause(INSERT_PAUSE_SECONDS))) return reply;
  }
}

async function confirmInserted(client: Client, { path, resource }: Slot, url: string): Promise<void> {
  await confirm("insert the ISO", client.patience, async () => {
    const current = await client.read(path);
    const name = mountedName(current);
    if (name === undefined) return "the drive is still empty";
    return textAt(current, "Image") === undefined || isSameName(name, imageName(url)) ? undefined : `it holds ${name}`;
  });
  // Older iLO firmware boots the drive only with this. Newer firmware may reject it, and follows the boot override.
  const oem = ["Hpe", "Hp"].find((name) => at(resource, "Oem", name, "BootOnNextServerReset") !== undefined);
  if (oem) await client.patch(path, { Oem: { [oem]: { BootOnNextServerReset: true } } });
}

function isSameName(shown: string, sent: string): boolean {
  return shown === sent || encodeURI(shown) === sent;
}

async function mountIsoConfig(server: Server, isoConfig: string, url: string): Promise<Reply | undefined> {
  const { client } = server;
  const [, host, path] = /^(.*?:\/\/[^/]*)(.*)$/s.exec(url) ?? [];
  expectOk("set the ISO's address", await client.patch(isoConfig, { Host: host, Path: path }));
  const action = await isoAction(client, isoConfig, "IsoConfig.Mount");
  const reply = await persistently(client, () => client.post(action, {}, { slow: true }));
  if (!isOk(reply)) return reply;
  await confirm("insert the ISO", client.patience, async () =>
    (await mountedImages(server))?.length ? undefined : "the drive is still empty",
  );
  return undefined;
}

async function isoAction(client: Client, isoConfig: string, name: string): Promise<string> {
  return actionAt(await client.read(isoConfig), `#${name}`) ?? `${isoConfig}/Actions/${name}`;
}

function insertRejection(reply: Reply, fix: string): HardwareError {
  const error = rejection("insert the ISO", reply);
  return error.id === "bmc-command-failed" ? new HardwareError(error.id, error.message, fix) : error;
}
