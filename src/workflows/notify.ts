import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isOwn } from "../files/sharing.ts";
import { noteOf } from "../model/event.ts";
import type { Lab } from "../model/lab.ts";
import type { Listener } from "../model/listener.ts";
import type { LoopState } from "../model/loop.ts";
import { type RunState, runningStep } from "../model/run-state.ts";
import { notifyLoop, notifyRun, notifyStall } from "../output/notify.ts";
import { isOwnerAtWork } from "../store/journal.ts";
import { readRun } from "../store/runs.ts";
import { planKey, storedRuns } from "../store/summaries.ts";
import { keyOf } from "./prune.ts";
import type { Request } from "./request.ts";

/** In a run's folder from its start until its end has been told, so that a kill in between loses nothing. */
const OWED_FILE = ".notification-owed";
const RUNS_SEARCHED = 50;

function hasListeners({ plan: { notify } }: Lab): boolean {
  return Boolean(notify.webhook || notify.command);
}

export function oweNotification(lab: Lab, dir: string): void {
  if (hasListeners(lab)) writeFileSync(join(dir, OWED_FILE), "");
}

export function isNotificationOwed(run: RunState): boolean {
  return existsSync(join(run.dir, OWED_FILE)) && isOwn(run.dir) && !isOwnerAtWork(run);
}

/** Tells of a run's end, if the plan asks for that and it has not been told. A loop tells of refusals only as a stall. */
export async function notifyOfRun(request: Request, lab: Lab, run: RunState): Promise<void> {
  const owed = join(run.dir, OWED_FILE);
  const isWanted =
    lab.plan.notify.on.some((status) => status === run.status) && !(run.loopId && run.status === "refused");
  if (isWanted && existsSync(owed)) await send(request, notifyRun(run, optionsOf(lab)));
  rmSync(owed, { force: true });
}

/** For the plan's earlier runs that were killed between their end and its notification. */
export async function notifyOfEarlierRuns(request: Request, lab: Lab, ownId?: string): Promise<void> {
  if (!hasListeners(lab)) return;
  let searched = 0;
  for (const stored of storedRuns(lab.home)) {
    if (++searched > RUNS_SEARCHED) break;
    if (stored.id === ownId || planKey(stored) !== keyOf(lab.plan) || !existsSync(join(stored.dir, OWED_FILE)))
      continue;
    const run = readRun(stored.dir);
    if (run && run.exitCode !== undefined && isNotificationOwed(run)) await notifyOfRun(request, lab, run);
  }
}

export function notifyOfLoop(request: Request, lab: Lab, loop: LoopState): Promise<void> {
  return send(request, notifyLoop(loop, optionsOf(lab)));
}

export async function notifyOfStall(
  request: Request,
  lab: Lab,
  ...what: [{ run: RunState } | { loop: LoopState }, string]
): Promise<void> {
  if (lab.plan.notify.on.includes("stalled")) await send(request, notifyStall(...what, optionsOf(lab)));
}

/** Tells of a step that has fallen silent, while the run goes on. */
export function stallListener(request: Request, lab: Lab): Listener {
  const sending: Promise<void>[] = [];
  return {
    onEvent(event, run) {
      if (event.type === "step-stalled")
        sending.push(notifyOfStall(request, lab, { run }, `${runningStep(run)?.name}: ${noteOf(event)}`));
    },
    close: async () => void (await Promise.all(sending)),
  };
}

function optionsOf({ plan, secrets, env, home }: Lab): Parameters<typeof notifyRun>[1] {
  return { settings: plan.notify, secrets, cwd: plan.dir, env, home };
}

async function send(request: Request, sending: Promise<string[]>): Promise<void> {
  for (const warning of await sending) request.onMessage(warning);
}
