import { confirm, pauses } from "../bmc/confirm.ts";
import type { PowerState } from "../bmc/controller.ts";
import { HardwareError } from "../failure.ts";
import type { Server } from "./discover.ts";
import { actionAt, listAt, textAt } from "./json.ts";
import { isOk, rejection } from "./reply.ts";

const RESET = "#ComputerSystem.Reset";
/** Best first. */
const RESET_TYPES = {
  on: ["On", "ForceOn", "PushPowerButton"],
  off: ["ForceOff", "GracefulShutdown", "PushPowerButton"],
};
const STATES: Record<string, PowerState> = { on: "on", paused: "on", off: "off" };

export async function readPower(server: Server): Promise<PowerState> {
  return STATES[await shownPower(server)] ?? "changing";
}

export async function setPower(server: Server, state: "on" | "off"): Promise<void> {
  const { client } = server;
  const command = `power ${state}`;
  const pause = pauses(client.patience.confirmSeconds, client.patience.signal);
  for (let shown = await shownPower(server); shown !== `powering${state}`; shown = await shownPower(server)) {
    if (STATES[shown] === state) return;
    const { target, resetType } = resetFor(server, state);
    const reply = await client.post(target, { ResetType: resetType });
    if (isOk(reply)) break;
    // 400 and 409 often mean "already so". iDRAC10 also answers 409 for a while after a power-off.
    if ([400, 409].includes(reply.status) && (await readPower(server)) === state) return;
    if (reply.status !== 409 || !(await pause(1))) throw rejection(command, reply);
  }
  await confirm(command, client.patience, async () => {
    const shown = await shownPower(server);
    return STATES[shown] === state ? undefined : `the power state is still "${shown}"`;
  });
}

export function requirePower(server: Server): void {
  for (const state of ["off", "on"] as const) resetFor(server, state);
}

function resetFor({ system }: Server, state: "on" | "off"): { target: string; resetType: string } {
  const target = actionAt(system, RESET);
  const allowed = listAt(system, "Actions", RESET, "ResetType@Redfish.AllowableValues");
  const resetType = RESET_TYPES[state].find((type) => allowed.length === 0 || allowed.includes(type));
  if (target && resetType) return { target, resetType };
  throw new HardwareError("bmc-unsupported", `the BMC offers no way to power ${state}`, "Try its ipmi:// address.");
}

async function shownPower({ client, path }: Server): Promise<string> {
  return textAt(await client.read(path), "PowerState")?.toLowerCase() ?? "unknown";
}
