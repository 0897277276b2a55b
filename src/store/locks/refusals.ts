import { ownUid } from "../../files/sharing.ts";
import { someOf } from "../../formats/text.ts";
import { formatDuration, utcTime } from "../../formats/units.ts";
import type { Conflict } from "./bid.ts";
import type { Claim } from "./claim.ts";
import { isAbandoned } from "./liveness.ts";

export function whose({ user, machine }: Claim): string | undefined {
  return user && `${user}@${machine}`;
}

/** Who has the hosts, until when, and why. */
export function describeConflict({ holder, contested }: Conflict): string {
  const { claim } = holder;
  const hosts = someOf(contested);
  if (claim.kind === "hold") return describeHold(claim, contested);
  if (claim.kind === "wait") return `${whose(claim)} (${claim.name}) is ahead in the queue for ${hosts}.`;
  const facts = [
    claim.name,
    whose(claim),
    !isAbandoned(holder) && `process ${claim.owner.pid}`,
    claim.since && `since ${utcTime(claim.since)}`,
  ];
  const worker = `${claim.kind === "rack" && claim.isOfLoop ? "loop" : "run"} ${claim.id}`;
  const gone = isAbandoned(holder) ? " Its rerack is gone, but its step goes on." : "";
  return `A lock on ${hosts} is held by ${worker} (${facts.filter(Boolean).join(", ")}).${gone}`;
}

/** The same, with what to do about it. */
export function describeRefusal(conflict: Conflict): string {
  const { claim } = conflict.holder;
  const advice =
    claim.kind === "hold"
      ? "Queue with --wait, or have its holder end it with: rerack free"
      : isAbandoned(conflict.holder) && (claim.uid ?? ownUid()) === ownUid()
        ? `Pick it up with: rerack resume ${claim.id}`
        : "Queue with --wait, or see who has what with: rerack status";
  return `${describeConflict(conflict)} ${advice}`;
}

export function describeWatch(conflict: Conflict): string {
  const time = formatDuration(conflict.holder.claim.seconds);
  return `${describeConflict(conflict)} It seems to be dead, and is taken over unless it is renewed within ${time}.`;
}

export function describeHold(claim: Claim, hosts: string[]): string {
  const note = claim.note ? `: "${claim.note}"` : "";
  return `${someOf(hosts)} ${hosts.length > 1 ? "are" : "is"} held by ${whose(claim)} until ${utcTime(claim.until ?? "")}${note}.`;
}
