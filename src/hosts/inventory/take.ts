import type { Hardware, HostInventory } from "../../model/inventory.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import { DeadlineError, withDeadline } from "../../process/timers.ts";
import { readingPatience, withBmc } from "../bmc/connect.ts";
import { HardwareError } from "../failure.ts";
import { askHost } from "./from-host.ts";

/** A BMC takes a request for each drive and port, each of which has the plan's check timeout. */
const TIMEOUT_FACTOR = 12;

/** Asks each of the plan's hosts and its BMC, all at once. It only reads. */
export function takeInventory(lab: Lab, signal: AbortSignal): Promise<HostInventory[]> {
  return Promise.all(lab.plan.hosts.filter(({ local }) => !local).map((host) => inventoryOf(host, lab, signal)));
}

async function inventoryOf(host: Host, lab: Lab, outer: AbortSignal): Promise<HostInventory> {
  const problems: string[] = [];
  const ask = (source: string, read: (signal: AbortSignal) => Promise<Hardware>): Promise<Hardware | undefined> =>
    withDeadline(lab.plan.checkTimeoutSeconds * TIMEOUT_FACTOR, read, outer).catch((error: unknown) => {
      if (!(error instanceof HardwareError || error instanceof SshError || error instanceof DeadlineError)) throw error;
      problems.push(`${source}: ${error.message}`);
      return undefined;
    });
  const askBmc = (signal: AbortSignal): Promise<Hardware> =>
    withBmc(host, lab, readingPatience(lab, signal), (controller) => controller.hardware());
  const [fromBmc, fromHost] = await Promise.all([
    host.bmc?.address ? ask("BMC", askBmc) : undefined,
    ask("SSH", (signal) => askHost(host, lab, signal)),
  ]);
  return { name: host.name, fromBmc, fromHost, problems: problems.sort() };
}
