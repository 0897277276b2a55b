import type { Hardware } from "../../model/inventory.ts";
import type { Lab } from "../../model/lab.ts";
import type { IpmiAddress } from "./address.ts";

export type PowerState = "on" | "off" | "changing";
export type BootDevice = "pxe" | "disk";

/** How long an exchange with a BMC may take. */
export interface Patience {
  signal: AbortSignal;
  /** For one answer. */
  answerSeconds: number;
  /** For a busy BMC to become ready, or a command to take effect. */
  confirmSeconds: number;
  /** For a BMC that does not answer, and may be restarting. */
  restartSeconds: number;
  /** Asked before each request that changes something. */
  lock?: Pick<Lab, "confirmLock" | "lockSafeSeconds">;
  /** Told when such a wait begins. */
  onWait?(message: string): void;
}

export interface BootImage {
  url: string;
  /** The same image over HTTPS. Absent for a URL of the user's. */
  secureUrl?(): Promise<string>;
}

export interface Account {
  role: string;
  canOperate: boolean;
}

/** `lasting`: the BMC keeps the choice for later boots, though it was asked for one boot only. */
export type Override = "once" | "lasting";

export interface SshConsoleAddress {
  protocol: "ssh";
  hostname: string;
  port: number;
  /** Leads from the BMC's shell to the console. Absent where the port is the console's own. */
  command?: string;
}

export type ConsoleAddress = IpmiAddress | SshConsoleAddress;

/**
 * One server's BMC, logged in. A method that changes something returns when the BMC shows the change. A fact that the
 * BMC does not offer is undefined. Failures are `HardwareError`s.
 */
export interface Controller {
  /** Such as "Redfish, Dell Inc. PowerEdge R650". */
  description: string;
  systemUuid(): Promise<string | undefined>;
  account(): Promise<Account | undefined>;
  clock(): Promise<Date | undefined>;
  power(): Promise<PowerState>;
  setPower(state: "on" | "off"): Promise<void>;
  /** The names of the mounted images. */
  media(): Promise<string[] | undefined>;
  /** Gives the names of the images that it ejected. */
  eject(): Promise<string[]>;
  /** Only reads. Throws `bmc-unsupported` where the BMC shows that such a boot cannot work. */
  requireBoot(from: BootDevice | "iso"): Promise<void>;
  /** Without `uefi` the host keeps its boot mode. */
  bootFromDevice(device: BootDevice, uefi: boolean): Promise<Override>;
  /** Eject first. */
  bootFromImage(image: BootImage, uefi: boolean): Promise<Override>;
  /** Gives how many jobs it deleted. Only Dell has such a queue. */
  clearJobs(): Promise<number | undefined>;
  hardware(): Promise<Hardware>;
  /** Power, boot settings and health, for people. */
  status(): Promise<string>;
  eventLog(): Promise<string | undefined>;
  /** Where the host's serial console can be read, best first. */
  consoles(): Promise<ConsoleAddress[]>;
  logOut(): Promise<void>;
}
