import type { Host, Plan } from "../../model/plan.ts";
import { isAlive } from "../../process/process-tree.ts";
import type { Conflict } from "../../store/locks.ts";

/** Two plans mean the same server if they reach it, or its BMC, at the same address. */
export function lockKeys(plan: Plan): Record<string, string> {
  const hosts = plan.wrapped ? [] : plan.hosts.filter((host) => !host.local);
  return Object.fromEntries(hosts.flatMap((host) => keysOf(host).map((key) => [key.toLowerCase(), host.name])));
}

/** What a run works on. A plan without hosts is taken to work on one lab for each set of values. */
export function usedKeys(plan: Plan, vars: Record<string, string>): Record<string, string> {
  if (plan.wrapped || plan.hosts.length > 0) return lockKeys(plan);
  return { [`plan ${plan.file} ${JSON.stringify(Object.entries(vars).sort())}`]: "this plan's lab" };
}

function keysOf({ name, address, ssh, bmc }: Host): string[] {
  const login = `ssh ${ssh.jump ?? ""} ${address ?? name} ${ssh.port ?? 22}`;
  if (!bmc?.address) return [login];
  // One BMC can be spelt with several schemes, and can manage several systems.
  const place = bmc.address.replace(/^[\w+-]+:\/\/|\?.*$/g, "").replace(/:(443|623)\b/, "");
  const key = `bmc ${place.replace(/\/+$/, "").replace(/\/redfish\/v1(\/Systems\/(1|System\.Embedded\.1))?$/i, "")}`;
  // A bare name such as master-0 is in many labs.
  return address === undefined && !name.includes(".") ? [key] : [login, key];
}

export function describeConflict({ holder, contested }: Conflict): string {
  const held = `A lock on ${contested.join(", ")} is held by run ${holder.id}`;
  return isAlive(holder.owner)
    ? `${held} (${holder.name}, process ${holder.owner.pid}). Wait for it, or see where it stands with: rerack show ${holder.id}`
    : `${held} (${holder.name}). Its rerack is gone, but its tool still runs. Pick it up with: rerack resume ${holder.id}`;
}
