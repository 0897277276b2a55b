import { lastLine } from "../../formats/last-line.ts";
import { splitLines } from "../../formats/lines.ts";
import { printable } from "../../formats/text.ts";
import type { Host } from "../../model/plan.ts";
import type { StepContext } from "../../model/step.ts";
import type { Say } from "../each-host.ts";
import { HardwareError } from "../failure.ts";
import { stretchesToZero } from "./contents/find.ts";
import type { Stretch } from "./contents/space.ts";
import { asObstacle, call, INSPECT_SECONDS, isObstacle, lookerFor, RUN_STDIN, scriptOf } from "./host-script.ts";
import { type Inspection, readContents } from "./inspect.ts";
import { type Inventory, type ListedDisk, recordsOf } from "./inventory.ts";
import { holdsSystem, inWipeOrder, staleBootEntries } from "./judge.ts";

const ERASE_SECONDS = 900;
/** A host whose system is frozen may never get to report the script's exit. */
const EXIT_SECONDS = 10;

/** The disks must have been judged. Their contents are read anew, as a running cluster may have made volumes since. */
export async function erase(host: Host, inspection: Inspection, context: StepContext, say: Say): Promise<void> {
  const { lab, signal } = context;
  const disks = inWipeOrder(inspection);
  const contents = await readContents(disks, lookerFor(host, lab, signal)).catch(asObstacle);
  if (isObstacle(contents)) throw wipeFailed(contents.message);
  for (const gap of contents.gaps)
    context.warn(printable(`${host.name}: ${gap}. Its ends are cleared, but what is nested in it may stay.`));
  const stretches = stretchesToZero(contents);
  const calls = [
    ...disks.map((disk) => addDisk(disk, stretches)),
    call("erase", inspection.identity.bootId, await latestStart(host, context)),
  ];
  const left = new Set(disks);
  let problem: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  const ending = new AbortController();
  const end = (): void => ending.abort();
  const lines = splitLines((line) => {
    problem ??= recordsOf(line, "host", "problem")[0]?.[0];
    const disk = disks.find(({ device }) => device === recordsOf(line, "host", "wiped")[0]?.[0]);
    if (!disk) return;
    left.delete(disk);
    say(`wiped and verified ${disk.path}`);
    if (left.size === 0) timer = setTimeout(end, EXIT_SECONDS * 1000);
  });
  if (signal.aborted) end();
  signal.addEventListener("abort", end);
  const result = await lab.ssh
    .exec(host, RUN_STDIN, {
      become: true,
      stdin: scriptOf(["inspect.sh", "erase.sh"], calls),
      signal: ending.signal,
      timeoutSeconds: ERASE_SECONDS,
      onStdout: (chunk) => lines.push(chunk),
    })
    .catch(asObstacle)
    .finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
    });
  if (left.size === 0) return;
  const detail = isObstacle(result) ? result.message : lastLine(result.stderr);
  throw wipeFailed(problem ?? `the wipe did not finish${detail ? ` (${detail})` : ""}`);
}

/** By the host's own uptime, so that an order which was held up on its way, beyond the lock's time, is not carried out. */
async function latestStart(host: Host, { lab, signal }: StepContext): Promise<number | ""> {
  if (lab.lockSafeSeconds() === Number.POSITIVE_INFINITY) return "";
  const look = lookerFor(host, lab, signal);
  const output = await look('read -r now _ </proc/uptime; emit host uptime "$now"').catch(asObstacle);
  if (isObstacle(output)) throw wipeFailed(output.message);
  await lab.confirmLock();
  return Math.floor(Number(recordsOf(output, "host", "uptime")[0]?.[0]) + lab.lockSafeSeconds());
}

function addDisk(disk: ListedDisk, stretches: Stretch[]): string {
  const own = stretches
    .filter(({ device }) => device === disk.device)
    .map(({ offset, length }) => `${offset}+${length}`);
  return call("add_disk", disk.device ?? "", disk.number ?? "", holdsSystem(disk) ? "system" : "data", own.join(" "));
}

function wipeFailed(message: string): HardwareError {
  const fix =
    "Stop what uses the disk, or power the host off first so that it is wiped from `liveIso`. Its dmesg shows disk errors.";
  return new HardwareError("wipe-failed", message, fix);
}

/** A host that was not booted through UEFI has no entries to remove. */
export async function removeBootEntries(
  host: Host,
  inventory: Inventory,
  context: StepContext,
  say: Say,
): Promise<void> {
  const options = { become: true, signal: context.signal, timeoutSeconds: INSPECT_SECONDS };
  const efibootmgr = (...args: string[]) =>
    context.lab.ssh.exec(host, ["efibootmgr", ...args], options).catch(asObstacle);
  const listing = await efibootmgr("-v");
  if (isObstacle(listing) || listing.exitCode !== 0) {
    const reason = isObstacle(listing) ? listing.message : lastLine(listing.stderr);
    return context.warn(`${host.name}: its UEFI entries cannot be read, and stay as they are (${reason})`);
  }
  const stale = staleBootEntries(listing.stdout, inventory);
  if (stale.length === 0) return;
  await context.lab.confirmLock();
  for (const { number } of stale) await efibootmgr("-q", "-b", number, "-B");
  const after = await efibootmgr("-v");
  const stuck = isObstacle(after) || after.exitCode !== 0 ? stale : staleBootEntries(after.stdout, inventory);
  if (stuck[0]) {
    const fix = "Remove it in the firmware's set-up, or leave `uefi` out of the step.";
    throw new HardwareError("wipe-failed", `the UEFI entry Boot${stuck[0].number} could not be removed`, fix);
  }
  for (const { number, label } of stale) say(`removed the UEFI entry Boot${number} (${label})`);
}
