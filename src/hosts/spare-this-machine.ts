import { lookup } from "node:dns/promises";
import type { Lab } from "../model/lab.ts";
import type { Host } from "../model/plan.ts";
import type { RemoteResult } from "../model/ssh.ts";
import { withDeadline } from "../process/timers.ts";
import type { Controller } from "./bmc/controller.ts";
import { HardwareError } from "./failure.ts";
import {
  IDENTITY_SCRIPT,
  type Identity,
  isSameMachine,
  isSameUuid,
  ownIdentity,
  ownSystemUuid,
  parseIdentity,
} from "./identity.ts";
import { isLoopback, ownAddresses } from "./serve/own-address.ts";

/** This machine is up and near, so a host that takes longer is not it. One at a local address gets longer. */
const IDENTIFY_SECONDS = 8;
export const IDENTIFY_LOCAL_SECONDS = 60;
const SAME_SYSTEM = "SSH leads back to this system";

/** Throws if the host's address or its OS shows it to be the machine that rerack runs on. */
export async function spareByAddress(host: Host, lab: Lab): Promise<void> {
  const key = `hardware:this-machine:${JSON.stringify([host.name, host.address, host.ssh.port])}`;
  const sign = await lab.oncePerRun(key, () => signOf(host, lab));
  if (sign) throw isThisMachine(sign);
}

export async function spareByUuid(controller: Controller): Promise<void> {
  const own = ownSystemUuid();
  if (own && isSameUuid(own, (await controller.systemUuid()) ?? ""))
    throw isThisMachine("its BMC reports this machine's system UUID");
}

export function spareByIdentity(identity: Identity): void {
  if (isSameMachine(ownIdentity(), identity)) throw isThisMachine(SAME_SYSTEM);
}

async function signOf(host: Host, lab: Lab): Promise<string | undefined> {
  if (host.local) return "the inventory gives it a local connection";
  const { name, address = name, ssh } = host;
  const found = await withDeadline(IDENTIFY_SECONDS, () => lookup(address, { all: true })).catch(() => []);
  const local = found.map((entry) => entry.address).filter((one) => isLoopback(one) || ownAddresses().includes(one));
  // A loopback address, another port or a jump host may lead to a tunnel or a virtual machine: only SSH can tell.
  const own = ssh.jump || (ssh.port ?? 22) !== 22 ? undefined : local.find((one) => !isLoopback(one));
  if (own) return `${own} is an address of this machine`;
  const ask = (signal: AbortSignal): Promise<RemoteResult> =>
    lab.ssh.exec(host, ["sh", "-c", IDENTITY_SCRIPT], { signal });
  const answer = await withDeadline(local.length > 0 ? IDENTIFY_LOCAL_SECONDS : IDENTIFY_SECONDS, ask).catch(
    () => undefined,
  );
  return answer && isSameMachine(ownIdentity(), parseIdentity(answer.stdout)) ? SAME_SYSTEM : undefined;
}

function isThisMachine(sign: string): HardwareError {
  const fix = "Run rerack from another machine, or take this host out of the step.";
  return new HardwareError("host-is-this-machine", `it is the machine that rerack runs on (${sign})`, fix);
}
