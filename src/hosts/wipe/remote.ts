import { readFileSync } from "node:fs";
import { packageFile } from "../../files/package-files.ts";
import { lastLine } from "../../formats/last-line.ts";
import { splitLines } from "../../formats/lines.ts";
import type { Lab } from "../../model/lab.ts";
import type { Host } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import type { StepContext } from "../../model/step.ts";
import type { Say } from "../each-host.ts";
import { HardwareError } from "../failure.ts";
import { IDENTITY_SCRIPT, type Identity, parseIdentity } from "../identity.ts";
import { spareByAddress } from "../spare-this-machine.ts";
import { type Inventory, parseInventory, recordsOf } from "./inventory.ts";
import { holdsSystem, inWipeOrder, staleBootEntries } from "./judge.ts";

export const INSPECT_SECONDS = 120;
const ERASE_SECONDS = 900;
/** A host whose system is frozen may never get to report the script's exit. */
const EXIT_SECONDS = 10;
const RUN_STDIN = ["bash", "-s", "--"];

export interface Inspection extends Inventory {
  identity: Identity;
}

/** Reads only, and not on this machine. A host that cannot be logged in to gives the reason. */
export async function inspect(host: Host, lab: Lab, signal?: AbortSignal): Promise<Inspection | SshError> {
  await spareByAddress(host, lab);
  const stdin = `${script("inspect.sh")}\n{\n${IDENTITY_SCRIPT}\ninspect "$@"\n} </dev/null\n`;
  const options = { become: true, stdin, signal, timeoutSeconds: INSPECT_SECONDS };
  const result = await lab.ssh
    .exec(host, [...RUN_STDIN, ...host.disks.map(({ path }) => path)], options)
    .catch(asValue);
  if (result instanceof SshError) return result;
  if (recordsOf(result.stdout, "host", "end").length === 0) {
    const message = `its disks cannot be looked at as root (${lastLine(result.stderr) || `exit ${result.exitCode}`})`;
    throw new HardwareError(
      "wipe-needs-root",
      message,
      "Allow the SSH user sudo without a password, or log in as root.",
    );
  }
  return { ...parseInventory(result.stdout, host.disks), identity: parseIdentity(result.stdout) };
}

/** The disks must have been judged. */
export async function erase(host: Host, inspection: Inspection, { lab, signal }: StepContext, say: Say): Promise<void> {
  const disks = inWipeOrder(inspection);
  const targets = disks.flatMap((disk) => [
    disk.device ?? "",
    disk.number ?? "",
    holdsSystem(disk) ? "system" : "data",
  ]);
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
    .exec(host, [...RUN_STDIN, inspection.identity.bootId, ...targets], {
      become: true,
      stdin: `${script("inspect.sh")}\n${script("erase.sh")}\nerase "$@" </dev/null\n`,
      signal: ending.signal,
      timeoutSeconds: ERASE_SECONDS,
      onStdout: (chunk) => lines.push(chunk),
    })
    .catch(asValue)
    .finally(() => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
    });
  if (left.size === 0) return;
  const detail = result instanceof SshError ? result.message : lastLine(result.stderr);
  const message = `${problem ?? "the wipe did not finish"}${detail ? ` (${detail})` : ""}`;
  const fix =
    "Stop what uses the disk, or power the host off first so that it is wiped from `liveIso`. Its dmesg shows disk errors.";
  throw new HardwareError("wipe-failed", message, fix);
}

/** A host that was not booted through UEFI has no entries to remove. */
export async function removeBootEntries(
  host: Host,
  inventory: Inventory,
  context: StepContext,
  say: Say,
): Promise<void> {
  const options = { become: true, signal: context.signal, timeoutSeconds: INSPECT_SECONDS };
  const efibootmgr = (...args: string[]) => context.lab.ssh.exec(host, ["efibootmgr", ...args], options).catch(asValue);
  const listing = await efibootmgr("-v");
  if (listing instanceof SshError || listing.exitCode !== 0) {
    const reason = listing instanceof SshError ? listing.message : lastLine(listing.stderr);
    return context.warn(`${host.name}: its UEFI entries cannot be read, and stay as they are (${reason})`);
  }
  const stale = staleBootEntries(listing.stdout, inventory);
  if (stale.length === 0) return;
  for (const { number } of stale) await efibootmgr("-q", "-b", number, "-B");
  const after = await efibootmgr("-v");
  const stuck = after instanceof SshError || after.exitCode !== 0 ? stale : staleBootEntries(after.stdout, inventory);
  if (stuck[0]) {
    const fix = "Remove it in the firmware's set-up, or leave `uefi` out of the step.";
    throw new HardwareError("wipe-failed", `the UEFI entry Boot${stuck[0].number} could not be removed`, fix);
  }
  for (const { number, label } of stale) say(`removed the UEFI entry Boot${number} (${label})`);
}

function script(name: string): string {
  return readFileSync(packageFile("src/hosts/wipe", name), "utf8");
}

function asValue(error: unknown): SshError {
  if (error instanceof SshError) return error;
  throw error;
}
