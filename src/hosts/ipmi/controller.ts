import { confirm, RESET_BY_HAND } from "../bmc/confirm.ts";
import type { BootDevice, Controller, Override, PowerState } from "../bmc/controller.ts";
import { caught, noVirtualMedia } from "../failure.ts";
import { type IpmiTarget, ipmitool, ipmitoolOptional } from "./ipmitool.ts";

// Raw commands, because ipmitool's own mishandle UEFI in old releases and print in the local format.
const SET_BOOT_OPTION = ["raw", "0x00", "0x08"];
const KEEP_BOOT_FLAGS = [...SET_BOOT_OPTION, "0x03", "0x08"];
const GET_BOOT_FLAGS = ["raw", "0x00", "0x09", "0x05", "0x00", "0x00"];
const GET_SYSTEM_GUID = ["raw", "0x06", "0x37"];
const GET_CLOCK = ["raw", "0x0a", "0x48"];
const FLAGS = { valid: 0x80, persistent: 0x40, uefi: 0x20 };
const DEVICES = { pxe: 0x04, disk: 0x08 };
const DEVICE_MASK = 0x3c;

export async function connectIpmi(target: IpmiTarget): Promise<Controller> {
  await readPower(target);
  const { privilege } = target.address;
  return {
    description: "IPMI",
    systemUuid: async () => (await readBytes(target, "read the GUID", GET_SYSTEM_GUID))?.toString("hex"),
    account: async () => ({ role: privilege, canOperate: ["ADMINISTRATOR", "OPERATOR"].includes(privilege) }),
    async clock() {
      const bytes = await readBytes(target, "read the clock", GET_CLOCK);
      return bytes?.length === 4 ? new Date(bytes.readUInt32LE() * 1000) : undefined;
    },
    power: () => readPower(target),
    setPower: (state) => setPower(target, state),
    media: async () => undefined,
    eject: async () => [],
    async requireBoot(from) {
      if (from === "iso") throw noVirtualMedia();
    },
    bootFromImage: () => Promise.reject(noVirtualMedia()),
    clearJobs: async () => undefined,
    bootFromDevice: (device, uefi) => bootFromDevice(target, device, uefi),
    async hardware() {
      const about = await ipmitoolOptional(target, "read the firmware's version", ["mc", "info"]);
      return { firmware: { bmc: /^Firmware Revision\s*: (\S+)/m.exec(about ?? "")?.[1] }, disks: [], nics: [] };
    },
    status: () => ipmitool(target, "read the status", ["chassis", "status"]),
    // Not `elist`, which may rewrite the BMC's sensor records.
    eventLog: () => ipmitoolOptional(target, "read the event log", ["sel", "list", "last", "500"]),
    consoles: async () => [target.address],
    logOut: async () => {},
  };
}

export async function resetIpmi(target: IpmiTarget): Promise<void> {
  await readPower(target);
  // From here on silence is the aim: the BMC may even go before it answers.
  const hasty = { ...target, patience: { ...target.patience, restartSeconds: 0 } };
  const isGone = (asking: Promise<unknown>): Promise<boolean> =>
    asking.then(
      () => false,
      (error: unknown) => {
        if (caught(error).id !== "bmc-unreachable") throw error;
        return true;
      },
    );
  if (await isGone(ipmitool(hasty, "reset", ["mc", "reset", "cold"]))) return;
  const stillWrong = async (): Promise<string | undefined> =>
    (await isGone(readPower(hasty))) ? undefined : "it still answers";
  await confirm("reset", target.patience, stillWrong, RESET_BY_HAND);
}

async function readPower(target: IpmiTarget): Promise<PowerState> {
  const output = await ipmitool(target, "read the power state", ["chassis", "power", "status"]);
  return /Power is on/i.test(output) ? "on" : /Power is off/i.test(output) ? "off" : "changing";
}

async function setPower(target: IpmiTarget, state: "on" | "off"): Promise<void> {
  if ((await readPower(target)) === state) return;
  await ipmitool(target, `power ${state}`, ["chassis", "power", state]);
  await confirm(`power ${state}`, target.patience, async () => {
    const shown = await readPower(target);
    return shown === state ? undefined : `the power state is still "${shown}"`;
  });
}

async function bootFromDevice(target: IpmiTarget, device: BootDevice, uefi: boolean): Promise<Override> {
  const command = `boot once from ${device}`;
  // Without this the choice lapses after 60 s.
  await ipmitoolOptional(target, command, KEEP_BOOT_FLAGS);
  // IPMI cannot leave the mode open. The flags of the last override are all that it shows of the host's own.
  const [, , lastMode = 0] = (await readBytes(target, "read the boot device", GET_BOOT_FLAGS)) ?? [];
  const flags = [0x05, FLAGS.valid | (uefi ? FLAGS.uefi : lastMode & FLAGS.uefi), DEVICES[device], 0, 0, 0];
  await ipmitool(target, command, [...SET_BOOT_OPTION, ...flags.map((byte) => `0x${byte.toString(16)}`)]);
  let isPersistent = false;
  await confirm(command, target.patience, async () => {
    const [, , mode = 0, shown = 0] = parseBytes(await ipmitool(target, "read the boot device", GET_BOOT_FLAGS));
    isPersistent = (mode & FLAGS.persistent) !== 0;
    return (shown & DEVICE_MASK) === DEVICES[device] ? undefined : "another boot device is still set";
  });
  return isPersistent ? "lasting" : "once";
}

async function readBytes(target: IpmiTarget, action: string, args: string[]): Promise<Buffer | undefined> {
  const output = await ipmitoolOptional(target, action, args);
  return output === undefined ? undefined : parseBytes(output);
}

function parseBytes(output: string): Buffer {
  return Buffer.from(output.replace(/\s/g, ""), "hex");
}
