import { createHash } from "node:crypto";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { codeOf } from "../model/errors.ts";
import type { ProcessIdentity } from "../model/event.ts";
import { identityOf, isAlive } from "./process-tree.ts";

/** `unknown`: its pid means nothing here, as for a process on another machine or in another container. */
export type Presence = "alive" | "gone" | "unknown";

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= {
    ...identityOf(process.pid),
    machine: machineDigest(),
    pidSpace: readlinkSync("/proc/self/ns/pid"),
  };
  return own;
}

/** `lastSignAt` is when it was last known to be at work. */
export function presenceOf(identity: ProcessIdentity, lastSignAt: number): Presence {
  const here = ownIdentity();
  // Release 0.1.0 did not say where a process is.
  if (identity.pidSpace === undefined) return isAlive(identity) ? "alive" : "gone";
  if (identity.bootId !== here.bootId) {
    // A clone of this machine has its name and id too, but has given a sign since this one booted.
    const isFromEarlierBoot = identity.machine === here.machine && lastSignAt < Date.now() - uptime() * 1000;
    return isFromEarlierBoot ? "gone" : "unknown";
  }
  if (identity.pidSpace !== here.pidSpace) return "unknown";
  return isAlive(identity) ? "alive" : isHidden(identity.pid) ? "unknown" : "gone";
}

/** It goes into bundles, and a machine's id is not to be shown. */
function machineDigest(): string {
  const hash = createHash("sha256").update(hostname());
  try {
    hash.update(readFileSync("/etc/machine-id"));
  } catch {
    // A container may have none.
  }
  return hash.digest("hex").slice(0, 16);
}

/** Where /proc is mounted with `hidepid`, another user's process shows only by refusing a signal. */
function isHidden(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === "EPERM" && !existsSync(`/proc/${pid}/stat`);
  }
}
