import type { Controller } from "../bmc/controller.ts";
import { bootOnce, requireTarget } from "./boot.ts";
import { Client } from "./client.ts";
import { readConsoles } from "./consoles.ts";
import { discover, type Server } from "./discover.ts";
import { clockOf, readAccount, readEventLog, statusOf } from "./facts.ts";
import { readHardware } from "./hardware.ts";
import { clearJobs } from "./jobs.ts";
import { textAt } from "./json.ts";
import { ejectAll, insertImage, mountedImages, requireCd } from "./media.ts";
import { readPower, requirePower, setPower } from "./power.ts";
import { type RedfishTarget, Session } from "./session.ts";

export async function connectRedfish(target: RedfishTarget): Promise<Controller> {
  const session = new Session(target);
  await session.logIn();
  try {
    const server = await discover(new Client(session, target.patience), target.address.systemPath);
    return { ...controllerOf(server, target), logOut: () => session.logOut() };
  } catch (error) {
    await session.logOut();
    throw error;
  }
}

function controllerOf(server: Server, { address, bmc }: RedfishTarget): Omit<Controller, "logOut"> {
  const model = ["Manufacturer", "Model"].flatMap((field) => textAt(server.system, field) ?? []).join(" ");
  return {
    description: model ? `Redfish, ${model}` : "Redfish",
    systemUuid: async () => textAt(server.system, "UUID"),
    account: () => readAccount(server, bmc.username),
    clock: async () => clockOf(server),
    power: () => readPower(server),
    setPower: (state) => setPower(server, state),
    media: () => mountedImages(server),
    eject: () => ejectAll(server),
    async requireBoot(from) {
      requirePower(server);
      if (from === "iso" && !address.httpBoot) await requireCd(server);
      requireTarget(server, from !== "iso" ? from : address.httpBoot ? "http" : "cd");
    },
    bootFromDevice: (device, uefi) => bootOnce(server, device, uefi),
    async bootFromImage(image, uefi) {
      if (address.httpBoot) return bootOnce(server, "http", true, image.url);
      await insertImage(server, image);
      return bootOnce(server, "cd", uefi);
    },
    clearJobs: () => clearJobs(server),
    hardware: () => readHardware(server),
    status: async () => statusOf(server),
    eventLog: () => readEventLog(server),
    consoles: () => readConsoles(server, address),
  };
}
