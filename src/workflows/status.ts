import { utcTime } from "../formats/units.ts";
import { type HostStatus, lastResultOf } from "../model/host-status.ts";
import { folderOf } from "../store/folders.ts";
import { lastUse, usedHosts } from "../store/last-use.ts";
import { commonHosts, type Filed, type Keys, keysOfHosts } from "../store/locks/claim.ts";
import { knownLiveness } from "../store/locks/liveness.ts";
import { whose } from "../store/locks/refusals.ts";
import { usesOf } from "../store/locks/uses.ts";
import { readSummary } from "../store/summaries.ts";
import { locksOf } from "./rack.ts";
import type { Request } from "./request.ts";

interface PlanHosts {
  name: string;
  keys: Keys;
}

/** Of a plan's hosts. Without one, of all that the lock store or this home knows. It changes nothing. */
export async function hostStatuses(request: Pick<Request, "home" | "env">, plan?: PlanHosts): Promise<HostStatus[]> {
  const { claims: all, now } = await locksOf(request).list();
  const claims = all.filter((filed) => knownLiveness(filed, now) !== "over");
  const plans = plan
    ? [plan]
    : [
        ...claims.map(({ claim }) => claim).sort((one, other) => (other.since ?? "").localeCompare(one.since ?? "")),
        ...usedHosts(request.home),
      ];
  const listed: Keys = {};
  const statuses = plans.flatMap(({ name: planName, keys: all }) => {
    const keys = Object.fromEntries(Object.entries(all).filter(([key]) => /^(ssh|bmc|system) /.test(key)));
    const known = commonHosts(keys, listed);
    Object.assign(listed, keys);
    const names = [...new Set(Object.values(keys))].filter((name) => !known.includes(name));
    return names.map((name) => {
      const own = keysOfHosts(keys, (host) => host === name);
      return { name, plan: planName, ...stateOf(own, claims, now), last: lastRunOn(request.home, own, claims) };
    });
  });
  return plan
    ? statuses
    : statuses.sort((one, other) =>
        `${one.plan}\n${one.name}`.localeCompare(`${other.plan}\n${other.name}`, "en", { numeric: true }),
      );
}

function stateOf(keys: Keys, all: Filed[], now: number): Omit<HostStatus, "name" | "plan"> {
  const claims = all.filter(({ claim }) => commonHosts(keys, claim.keys).length > 0);
  const isDead = (filed: Filed): boolean =>
    !knownLiveness(filed, now) && now - filed.renewedAt > filed.claim.seconds * 1000;
  const ofKind = (kind: string): Filed[] => claims.filter((filed) => filed.claim.kind === kind && !isDead(filed));
  const waiting = ofKind("wait")
    .sort((one, other) => (one.claim.place ?? 0) - (other.claim.place ?? 0))
    .flatMap(({ claim }) => whose(claim) ?? []);
  const [hold] = ofKind("hold");
  const [worker] = [...ofKind("run"), ...ofKind("rack")];
  const { claim } = hold ?? worker ?? {};
  if (claim) {
    const { since, until, note } = claim;
    return { state: hold ? "held" : "running", by: whose(claim), since, until, note, run: worker?.claim.id, waiting };
  }
  const dead = claims.find((filed) => ["run", "rack"].includes(filed.claim.kind));
  const note =
    dead && `The lock of ${whose(dead.claim)} was last renewed ${utcTime(new Date(dead.renewedAt).toISOString())}`;
  return { state: "free", note, waiting };
}

function lastRunOn(home: string, keys: Keys, claims: Filed[]): HostStatus["last"] {
  const runs = lastUse(home, keys).flatMap((id) => readSummary(folderOf(home, "runs", id)) ?? []);
  const here = runs.find(({ status }) => status !== "running");
  const anywhere = usesOf(claims, keys).find(({ claim }) => claim.result)?.claim.result;
  return here && (here.finishedAt ?? "") >= (anywhere?.finishedAt ?? "") ? lastResultOf(here) : anywhere;
}
