import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import type { StepContext } from "../../model/step.ts";
import { isRefusal } from "../../ssh/failures.ts";
import { bmcOf } from "../bmc/connect.ts";
import { bootHost } from "../boot-host.ts";
import type { Say } from "../each-host.ts";
import { HardwareError, noVirtualMedia } from "../failure.ts";
import { awaitBoot, sshFailure, sshProblem } from "../reach.ts";
import { imageName } from "../redfish/slots.ts";
import type { ImageSource } from "../serve/image.ts";
import { settingsOf } from "../settings.ts";
import { spareByIdentity } from "../spare-this-machine.ts";
import { isObstacle, type Obstacle } from "./host-script.ts";
import { type Inspection, inspect } from "./inspect.ts";
import { judgeInventory, judgeListing } from "./judge.ts";

/** Throws unless the host may be wiped. For one that must be booted from the live ISO first, it gives the reason. */
export async function admit(
  host: Host,
  hasLiveIso: boolean,
  lab: Lab,
  signal: AbortSignal,
): Promise<Inspection | Obstacle> {
  judgeListing(host);
  return judgeFound(host, await inspect(host, lab, signal), hasLiveIso);
}

export function judgeFound<Found extends Inspection | Obstacle>(host: Host, found: Found, hasLiveIso: boolean): Found {
  if (!isObstacle(found)) {
    spareByIdentity(found.identity);
    judgeInventory(found);
  } else if (!hasLiveIso) throw cannotReach(found);
  else if (bmcOf(host).address.protocol === "ipmi") throw noVirtualMedia();
  return found;
}

/** `problem` is why the host's own system could not be used. */
export async function bootLive(
  host: Host,
  { source, problem }: { source: ImageSource; problem: Obstacle },
  context: StepContext,
  say: Say,
): Promise<Inspection> {
  const { lab, signal } = context;
  say(`needs the live ISO: ${problem.message}`);
  // Any host key is accepted after the boot, so an unknown system at this address must first be shown to be this server.
  const whileOff = async (): Promise<void> => {
    if (problem instanceof SshError && problem.failure === "unreachable") return;
    const now = await sshProblem(host, lab, signal);
    if (now && !isRefusal(now)) return;
    const message = "its address still answers SSH while its BMC shows it as off, so they belong to different machines";
    throw new HardwareError("wipe-refused", message, "Correct the host's `address` or `bmc.address`.");
  };
  await bootHost(host, { from: source, uefi: false, whileOff }, context, say);
  say("waiting for SSH");
  await awaitBoot(host, context, {
    seconds: settingsOf(lab.plan).liveTimeout,
    onLongRefusal: (error) => lacksKey(source, error),
  });
  const found = await inspect(host, lab, signal);
  if (isObstacle(found)) throw found instanceof SshError ? sshFailure(found) : found;
  return judgeFound(host, found, true);
}

function lacksKey({ iso }: ImageSource, { message }: SshError): HardwareError {
  const fix = "Build the live ISO with the SSH user and public key that the plan logs in with.";
  return new HardwareError(
    "live-iso-refuses-login",
    `it booted ${imageName(iso)}, which refuses the login (${message})`,
    fix,
  );
}

function cannotReach(problem: Obstacle): HardwareError {
  const liveIso = "Give the step a `liveIso`, from which such a host is booted.";
  if (!(problem instanceof SshError))
    return new HardwareError(problem.id, problem.message, `${problem.fix} Or: ${liveIso}`);
  return isRefusal(problem)
    ? new HardwareError("host-access-refused", problem.message, `${problem.fix} Or: ${liveIso}`)
    : new HardwareError("wipe-needs-live-iso", `it is off, blank or silent (${problem.message})`, liveIso);
}
