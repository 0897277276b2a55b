import type { Lab } from "../../model/lab.ts";
import type { Bmc, Host } from "../../model/plan.ts";
import { HardwareError } from "../failure.ts";
import { settingsOf } from "../settings.ts";
import { type BmcAddress, parseBmcAddress } from "./address.ts";
import type { ConsoleAddress, Controller, Patience } from "./controller.ts";
import { gateFor, type LoginGate } from "./login-gate.ts";

const ANSWER_SECONDS = 60;

/** A host's BMC entry with its address read. Throws if it has none that can be used. */
export function bmcOf(host: Host): { bmc: Bmc; address: BmcAddress } {
  const { bmc } = host;
  if (!bmc?.address) {
    const fix = "Give the host a bmc block with address, username and password, or leave it out of the step.";
    throw new HardwareError("bmc-misconfigured", "no BMC address is given", fix);
  }
  return { bmc, address: parseBmcAddress(bmc.address) };
}

export function ipmitoolOf(lab: Lab): string {
  const program = lab.findTool("ipmitool");
  if (program) return program;
  throw new HardwareError(
    "bmc-needs-ipmitool",
    "its BMC needs ipmitool, which is missing",
    "Install the ipmitool package.",
  );
}

export function stepPatience(lab: Lab, signal: AbortSignal, onWait?: Patience["onWait"]): Patience {
  const { confirmTimeout, restartTimeout } = settingsOf(lab.plan);
  return {
    signal,
    answerSeconds: ANSWER_SECONDS,
    confirmSeconds: confirmTimeout,
    restartSeconds: restartTimeout,
    lock: lab,
    onWait,
  };
}

/** Checks only read, and do not wait long for a BMC in trouble. */
export function readingPatience(lab: Lab, signal: AbortSignal): Patience {
  const seconds = lab.plan.checkTimeoutSeconds;
  const confirmSeconds = Math.min(seconds, settingsOf(lab.plan).confirmTimeout);
  return { signal, answerSeconds: seconds, confirmSeconds, restartSeconds: 0 };
}

/** Logs in for `use`, and out after it: BMCs have room for only a few sessions. */
export async function withBmc<Result>(
  host: Host,
  lab: Lab,
  patience: Patience,
  use: (controller: Controller) => Promise<Result>,
): Promise<Result> {
  const controller = await connect(host, lab, patience);
  try {
    return await use(controller);
  } finally {
    await controller.logOut();
  }
}

/** Returns once the BMC has stopped answering. It needs no more than a login, as the BMC may be stuck. */
export async function resetBmc(host: Host, lab: Lab, patience: Patience): Promise<void> {
  const { address, ...login } = await loginOf(host, lab);
  if (address.protocol === "redfish") {
    const { resetRedfish } = await import("../redfish/reset.ts");
    return resetRedfish({ ...login, address, patience });
  }
  const { resetIpmi } = await import("../ipmi/controller.ts");
  return resetIpmi({ ...login, program: ipmitoolOf(lab), env: lab.env, address, patience });
}

async function connect(host: Host, lab: Lab, patience: Patience): Promise<Controller> {
  const { address, ...login } = await loginOf(host, lab);
  if (address.protocol === "redfish") {
    const { connectRedfish } = await import("../redfish/controller.ts");
    return connectRedfish({ ...login, address, patience });
  }
  const { connectIpmi } = await import("../ipmi/controller.ts");
  return connectIpmi({ ...login, program: ipmitoolOf(lab), env: lab.env, address, patience });
}

async function loginOf(host: Host, lab: Lab): Promise<{ bmc: Bmc; address: BmcAddress; gate: LoginGate }> {
  const { bmc, address } = bmcOf(host);
  if (bmc.password) lab.secrets.add([bmc.password]);
  return { bmc, address, gate: await gateOf(address, bmc, lab) };
}

/** Each protocol has its own, as an account that Redfish accepts may be barred from IPMI or SSH. */
export function gateOf(address: BmcAddress | ConsoleAddress, bmc: Bmc, lab: Lab): Promise<LoginGate> {
  const account = JSON.stringify([address.protocol, address.hostname, address.port, bmc.username, bmc.password]);
  return lab.oncePerRun(`hardware:login:${account}`, async () => gateFor(account));
}
