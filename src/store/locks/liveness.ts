import { existsSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { ownUid } from "../../files/sharing.ts";
import { type RunState, runningStep } from "../../model/run-state.ts";
import { ON_HOSTS_FILE } from "../../model/step.ts";
import { presenceOf } from "../../process/presence.ts";
import { foldRun, hasLiveTool } from "../runs.ts";
import type { Claim, Filed } from "./claim.ts";

/**
 * `silent`: it seems to have missed its renewals.
 * `lapsed`: it has been watched for its whole time, without one. `over`: it is known to have ended.
 */
export type Liveness = "live" | "silent" | "lapsed" | "over";

export interface Judged extends Filed {
  liveness: Liveness;
}

/** Judges claims over several looks. Clocks differ, so one lapses only by the time that passes here. */
export class Watch {
  #seen = new Map<string, { renewedAt: number; at: number; hasChanged: boolean }>();

  /** `askedAt` is the uptime at which the list was asked for. */
  judge({ claims, now }: { claims: Filed[]; now: number }, askedAt: number): Judged[] {
    this.#seen = new Map(
      claims.map(({ name, renewedAt }) => {
        const last = this.#seen.get(name);
        return [name, last?.renewedAt === renewedAt ? last : { renewedAt, at: uptime(), hasChanged: !!last }];
      }),
    );
    return claims.map((filed) => ({
      ...filed,
      liveness: knownLiveness(filed, now) ?? this.#byRenewals(filed, now, askedAt),
    }));
  }

  /** After the store was out of reach: its holders could not renew either. */
  forget(): void {
    this.#seen.clear();
  }

  #byRenewals({ name, claim, renewedAt }: Filed, now: number, askedAt: number): Liveness {
    const { at = askedAt, hasChanged } = this.#seen.get(name) ?? {};
    if (askedAt - at > claim.seconds) return "lapsed";
    const quiet = Math.max(askedAt - at, hasChanged ? 0 : Math.abs(now - renewedAt) / 1000);
    return quiet > claim.seconds / 3 ? "silent" : "live";
  }
}

/** What this machine can tell without waiting for a renewal. */
export function knownLiveness({ claim, renewedAt }: Filed, now: number): Liveness | undefined {
  if (claim.kind === "use") return "live";
  if (claim.kind === "hold") return Date.parse(claim.until ?? "") > now ? "live" : "over";
  const presence = presenceOf(claim.owner, renewedAt);
  // A waiter that was suspended must not hold up the queue.
  if (presence !== "gone") return presence === "alive" && claim.kind !== "wait" ? "live" : undefined;
  if (claim.kind !== "run" || !claim.dir) return "over";
  // Another user's steps are private. If a tool lives, its keeper renews the claim.
  if (![claim.uid ?? ownUid(), 0].includes(ownUid())) return undefined;
  const open = openStepOf(claim);
  if (open?.hasLiveTool) return "live";
  // Only its keeper can ask the hosts.
  return open?.isOnHosts ? undefined : "over";
}

export interface OpenStep {
  run: RunState;
  dir: string;
  hasLiveTool: boolean;
  isOnHosts: boolean;
}

/** The step that works under this claim. A process that has resumed the run has its own. */
export function openStepOf({ dir, owner }: Claim): OpenStep | undefined {
  const run = foldRun(dir);
  const step = run && runningStep(run);
  if (!step || run.owner.pid !== owner.pid || run.owner.startTime !== owner.startTime) return undefined;
  const stepDir = join(dir, step.dir);
  return { run, dir: stepDir, hasLiveTool: hasLiveTool(run), isOnHosts: existsSync(join(stepDir, ON_HOSTS_FILE)) };
}

/** Its rerack is known to be gone. */
export function isAbandoned({ claim, renewedAt }: Filed): boolean {
  return presenceOf(claim.owner, renewedAt) === "gone";
}
