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

export function stepPatience(lab: Lab, signal: AbortSignal): Patience {
  return { signal, answerSeconds: ANSWER_SECONDS, confirmSeconds: settingsOf(lab.plan).confirmTimeout };
}

/** Checks only read, and do not wait long for a BMC in trouble. */
export function readingPatience(lab: Lab, signal: AbortSignal): Patience {
  const seconds = lab.plan.checkTimeoutSeconds;
  return { signal, answerSeconds: seconds, confirmSeconds: Math.min(seconds, settingsOf(lab.plan).confirmTimeout) };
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

async function connect(host: Host, lab: Lab, patience: Patience): Promise<Controller> {
  const { bmc, address } = bmcOf(host);
  if (bmc.password) lab.secrets.add([bmc.password]);
  const gate = await gateOf(address, bmc, lab);
  if (address.protocol === "redfish") {
    const { connectRedfish } = await import("../redfish/controller.ts");
    return connectRedfish({ address, bmc, gate, patience });
  }
  const { connectIpmi } = await import("../ipmi/controller.ts");
  return connectIpmi({ program: ipmitoolOf(lab), env: lab.env, address, bmc, gate, patience });
}

/** Each protocol has its own, as an account that Redfish accepts may be barred from IPMI or SSH. */
export function gateOf(address: BmcAddress | ConsoleAddress, bmc: Bmc, lab: Lab): Promise<LoginGate> {
  const account = JSON.stringify([address.protocol, address.hostname, address.port, bmc.username, bmc.password]);
  return lab.oncePerRun(`hardware:login:${account}`, async () => gateFor(account));
}
