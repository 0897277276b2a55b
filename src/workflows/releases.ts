import { provideRelease, releaseNameOf, releasesOf } from "../engine/lab/release.ts";
import type { RunStatus } from "../model/event.ts";
import type { Lab } from "../model/lab.ts";
import type { Bisection } from "../model/loop.ts";
import type { PlanSource } from "../model/plan.ts";
import { type Change, ReleaseError, type ReleaseWork, type TriedRelease } from "../model/release.ts";
import { phaseOf } from "../model/step-id.ts";
import { UsageError } from "../model/usage-error.ts";
import type { LoopRecord, LoopRules } from "../store/loops.ts";
import { planKey, type StoredRun, storedRuns } from "../store/summaries.ts";
import { keyOf } from "./prune.ts";
import { type Request, withLab } from "./request.ts";

const CHANGELOG_SUSPECTS = 0.95;

/** A stream's or a channel's builds, newest first, with what this home's runs made of them. */
export function listReleases(request: Request, source: PlanSource, given: string | undefined): Promise<TriedRelease[]> {
  return withLab(request, source, {}, async (lab) => {
    const builds = await releasesOf(lab).list(
      given ?? requireReleaseName(lab, "Name a stream or a channel"),
      workOf(request, lab),
    );
    const runs = [...storedRuns(lab.home)].filter(isInstall);
    return builds.map((build) => {
      const own = runs.filter(({ release }) => release?.version === build.version);
      const count = (status: RunStatus): number => own.filter((run) => run.status === status).length;
      return {
        ...build,
        result: own[0]?.status,
        category: own[0]?.category,
        run: own[0]?.id,
        passed: count("passed"),
        failed: count("failed"),
      };
    });
  });
}

/** The lab with its release's programs, for a call that is no run. */
export function releaseEnvironment(request: Request, source: PlanSource): Promise<Record<string, string>> {
  return withLab(request, source, {}, async (lab) => {
    await provideRelease(workOf(request, lab));
    return lab.at(undefined).env;
  });
}

export function requireReleaseName(lab: Lab, problem: string): string {
  const name = releaseNameOf(lab);
  if (name) return name;
  throw new UsageError(`${problem}: set openshift.release in the plan, or give one such as 4.20.0-0.nightly.`);
}

/** From `good` to `bad`, oldest first. An end that has been pruned stays in, as what is known of it still holds. */
export async function buildsBetween(request: Request, lab: Lab, good: string, bad: string): Promise<string[]> {
  const listed = await releasesOf(lab).list(bad, workOf(request, lab));
  const usable = listed.filter(
    ({ version, phase = "" }) => version === good || version === bad || !["Failed", "Pending"].includes(phase),
  );
  const builds = usable.map(({ version }) => version).reverse();
  const isPruned = !builds.includes(good) && shapeOf(good) === shapeOf(bad);
  if (isPruned)
    builds.splice(builds.filter((build) => build.localeCompare(good, "en", { numeric: true }) < 0).length, 0, good);
  const missing = [good, bad].find((end) => !builds.includes(end));
  if (missing)
    throw new UsageError(`${missing} is not among the builds of that stream. See them with: rerack releases ${bad}`);
  if (builds.indexOf(good) >= builds.indexOf(bad))
    throw new UsageError(`--good must be older than --bad, and ${good} is not older than ${bad}.`);
  return builds.slice(builds.indexOf(good), builds.indexOf(bad) + 1);
}

/** A build's name without its time. */
function shapeOf(build: string): string {
  return build.replace(/\d{4}-\d\d-\d\d-\d{6}$/, "");
}

/** The oldest accepted build that is newer than the loop's first. A loop starts with the newest, unless the plan has had it. */
export async function nextRelease(
  request: Request,
  lab: Lab,
  name: string,
  loop: LoopRecord,
): Promise<{ release: string } | { wait: string; isTrouble?: boolean }> {
  const listed = await releasesOf(lab).list(name, workOf(request, lab)).catch(asRefusal);
  if (listed instanceof ReleaseError) return { wait: listed.message, isTrouble: true };
  const accepted = listed.filter(({ phase = "Accepted" }) => phase === "Accepted").map(({ version }) => version);
  const ofLoop = loop.turns.flatMap(({ release }) => release ?? []);
  const ofPlan = [...storedRuns(lab.home)].filter(
    (run) => planKey(run) === keyOf(lab.plan) && isInstall(run) && run.status !== "interrupted",
  );
  const tried = new Set([...ofLoop, ...ofPlan.map(({ release }) => release?.version)]);
  const since = ofLoop.length > 0 ? accepted.findLastIndex((build) => ofLoop.includes(build)) : 0;
  const release = accepted.slice(0, since === -1 ? undefined : since + 1).findLast((build) => !tried.has(build));
  return release ? { release } : { wait: `Waiting for a new build of ${name}.` };
}

/** The controller's changelog over the likely suspects. A bisect's result stands without it. */
export async function changesOf(
  request: Request,
  lab: Lab,
  { vary }: LoopRules,
  { suspects }: Bisection,
): Promise<Change[] | undefined> {
  if (!vary?.isRelease) return undefined;
  const likely = suspects.filter(
    (_, rank) => suspects.slice(0, rank).reduce((sum, one) => sum + one.probability, 0) < CHANGELOG_SUSPECTS,
  );
  const places = likely.map(({ value }) => vary.values.indexOf(value));
  const [from = "", to = ""] = [vary.values[Math.min(...places) - 1], vary.values[Math.max(...places)]];
  return releasesOf(lab)
    .changes(from, to, workOf(request, lab))
    .catch((error) => void request.onMessage(`There is no changelog: ${error.message}`));
}

function isInstall({ attempts, isPartial, steps }: StoredRun): boolean {
  return attempts > 0 && !isPartial && steps.some(({ id }) => phaseOf(id) !== "cleanup");
}

function asRefusal(error: unknown): ReleaseError {
  if (error instanceof ReleaseError && !error.isPermanent) return error;
  throw error;
}

function workOf({ signal, onMessage }: Request, lab: Lab): ReleaseWork {
  return { lab, signal, onProgress: onMessage };
}
