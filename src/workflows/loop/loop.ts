import { lackOfRoom } from "../../checks/this-machine.ts";
import { lockKeys } from "../../engine/lab/lock-keys.ts";
import { checksOf } from "../../engine/lab/open-lab.ts";
import { Releases } from "../../engine/run/releases.ts";
import { isMine } from "../../files/sharing.ts";
import type { YamlFile } from "../../formats/yaml/file.ts";
import { now } from "../../model/clock.ts";
import { messageOf } from "../../model/errors.ts";
import type { Lab } from "../../model/lab.ts";
import type { RunState } from "../../model/run-state.ts";
import { UsageError } from "../../model/usage-error.ts";
import { latest } from "../../store/find.ts";
import { createFolder, folderOf, newId } from "../../store/folders.ts";
import { Bid } from "../../store/locks/bid.ts";
import type { Keys } from "../../store/locks/claim.ts";
import { describeWatch } from "../../store/locks/refusals.ts";
import { Tenure } from "../../store/locks/tenure.ts";
import { isResumable, type LoopRecord, type LoopRules, type PlannedRun, readLoop } from "../../store/loops.ts";
import { foldRun } from "../../store/runs.ts";
import { notifyOfEarlierRuns, notifyOfLoop, notifyOfRun, notifyOfStall } from "../notify.ts";
import type { RunOptions } from "../options.ts";
import { type Invocation, invocationOf, planOf, readInvocation, saveInvocation } from "../plans/invocation.ts";
import { fingerprintOf } from "../plans/open-plan.ts";
import { clearForStart } from "../preflight.ts";
import { applyRetention } from "../prune.ts";
import { locksOf, Rack } from "../rack.ts";
import { changesOf, nextRelease } from "../releases.ts";
import { type Request, withLab } from "../request.ts";
import { CannotResume, type RunOrder, startOrResume } from "../single-run.ts";
import { LoopDriver, type LoopWork } from "./driver.ts";
import { exportLoopReports, writeLoopReports } from "./reports.ts";

const REPORT_INTERVAL_MS = 10_000;

interface LoopOrder {
  invocation: Invocation & { loop: LoopRules };
  /** Read once: consent was given for the plan as it was then. */
  yaml: YamlFile;
  resumed?: LoopRecord;
}

type OfLoop = Pick<RunOrder, "loopId" | "keptBy" | "releases">;

/** Runs a plan again and again. With `resume`, an interrupted loop of the same plan goes on in place of a new one. */
export function loopPlan(
  request: Request,
  yaml: YamlFile,
  rules: LoopRules,
  { resume, ...options }: RunOptions & { resume?: boolean },
): Promise<LoopRecord> {
  const isOfPlan = (loop: LoopRecord | undefined): boolean =>
    loop?.planFile === yaml.path && isMine(loop.dir) && Boolean(loop.bisect) === Boolean(rules.bisect);
  const earlier = resume ? latest(request.home, "loops", (dir) => [readLoop(dir)].find(isOfPlan)) : undefined;
  if (earlier?.status === "running")
    throw new UsageError(`Loop ${earlier.id} of this plan is still running. See: rerack show --follow ${earlier.id}`);
  if (earlier && isResumable(earlier)) {
    const invocation = readInvocation(earlier.dir, options);
    if ("plan" in invocation && invocation.plan.fingerprint === fingerprintOf(yaml))
      return continueLoop(request, earlier, invocation, yaml);
    request.onMessage(`The plan has changed since loop ${earlier.id} was interrupted, so a new loop starts.`);
  }
  const invocation = { ...invocationOf(request, yaml, options, { varied: variedOf(rules, 0) }), loop: rules };
  return runLoop(request, { invocation, yaml });
}

export function continueLoop(
  request: Request,
  resumed: LoopRecord,
  invocation: Invocation,
  yaml: YamlFile,
): Promise<LoopRecord> {
  if (!invocation.loop) throw new UsageError(`${resumed.dir} no longer holds the loop's rules. Start a new loop.`);
  return runLoop(request, { invocation: { ...invocation, loop: invocation.loop }, yaml, resumed });
}

function runLoop(asked: Request, order: LoopOrder): Promise<LoopRecord> {
  // Nobody is there to answer a prompt, even where the loop was started at a terminal.
  const request = { ...asked, isAttended: undefined };
  const { invocation, yaml, resumed } = order;
  const { options, loop: rules } = invocation;
  const values = rules.vary && !rules.vary.isRelease ? rules.vary.values : [""];
  // A value that breaks the plan is found now, not on Saturday.
  const [source = planOf(request, invocation, yaml), ...variants] = [...new Set(values)].map((value) =>
    planOf(request, invocationOfRun(order, values.indexOf(value)), yaml),
  );
  return withLab(request, source, options, async (opened) => {
    await clearForStart(request, opened, options, variants);
    const lab = await opened.readConfigs();
    const { plan, secrets } = lab;
    const id = resumed?.id ?? newId(request.home);
    const name = secrets.redact(plan.name);
    const locks = locksOf(request);
    const bid = new Bid(locks, locks.claim({ kind: "rack", id, name, keys: { [`loop ${id}`]: id } }));
    const locking = await bid.settle(request.signal, (conflict) => request.onMessage(describeWatch(conflict)));
    if ("holder" in locking)
      throw new UsageError(`Loop ${id} is already being run by process ${locking.holder.claim.owner.pid}.`);
    const tenure = new Tenure(locks, locking);
    const rack = new Rack(locks, { id, name, isOfLoop: true }, { queues: options.wait });
    const releases = new Releases();
    try {
      const dir = resumed?.dir ?? createFolder(request.home, "loops", id);
      saveInvocation(dir, invocation);
      const opening = resumed ? { resumed } : { id, dir, name, planFile: plan.file };
      const driver = new LoopDriver(
        request,
        opening,
        workOf(request, order, lab, { loopId: id, keptBy: id, releases }, rack),
      );
      request.onMessage(`Loop ${id}. To end it after its current run: rerack loop --stop ${id}`);
      await notifyOfEarlierRuns(request, lab);
      const loop = await driver.run();
      saveReports(request, loop, options);
      request.onResult?.({ loop });
      await notifyOfLoop(request, lab, loop);
      return loop;
    } finally {
      await releases.endAll();
      await rack.release();
      await tenure.release();
    }
  });
}

function variedOf({ vary }: LoopRules, valueIndex: number): Record<string, string> | undefined {
  return vary && !vary.isRelease ? { [vary.name]: vary.values[valueIndex] ?? "" } : undefined;
}

function invocationOfRun(
  { invocation: { loop, ...invocation } }: LoopOrder,
  valueIndex: number,
  planned?: string,
): Invocation {
  const release = planned ?? (loop.vary?.isRelease ? loop.vary.values[valueIndex] : invocation.options.release);
  const set = { ...invocation.options.set, ...variedOf(loop, valueIndex) };
  return { ...invocation, options: { ...invocation.options, out: undefined, set, release } };
}

function workOf(request: Request, order: LoopOrder, lab: Lab, ofLoop: OfLoop, rack: Rack): LoopWork {
  const inputChecks = checksOf(lab).filter(({ stage, id }) => stage === "input" && id !== "free-disk");
  let reportedAt = 0;
  const keys = new Map<number, Keys>();
  // A varied value can choose the rack.
  const keysFor = (valueIndex: number): Promise<Keys> => {
    if (!order.invocation.loop.vary || order.invocation.loop.vary.isRelease) return lockKeys(lab);
    const invocation = invocationOfRun(order, valueIndex);
    const source = planOf(request, invocation, order.yaml);
    return withLab(request, source, invocation.options, async (varied) => lockKeys(await varied.readConfigs()));
  };
  return {
    rules: order.invocation.loop,
    async keepHosts({ valueIndex, runId }) {
      const wanted = keys.get(valueIndex) ?? (await keysFor(valueIndex));
      keys.set(valueIndex, wanted);
      return rack.keep(wanted, runId);
    },
    carryOut: (planned) => carryOut(request, order, ofLoop, planned),
    isInputCheck: (id) => inputChecks.some((check) => check.id === id),
    redact: (text) => lab.secrets.redact(text),
    obstacle() {
      const lack = lackOfRoom(lab);
      return (
        lack &&
        `There is no room for another run: ${lack}. Make room with \`rerack prune\`, then: rerack resume ${ofLoop.loopId}`
      );
    },
    nextRelease: (loop) => nextRelease(request, lab, order.invocation.loop.eachRelease ?? "", loop),
    changesOf: (bisect) => changesOf(request, lab, order.invocation.loop, bisect),
    stalledAfterSeconds: lab.plan.watch.stalledAfterSeconds,
    onStalled: (loop, why) => notifyOfStall(request, lab, { loop }, why),
    afterRun(loop) {
      const run = loop.runs.at(-1);
      if (run) request.onLoopRun?.(run, loop);
      applyRetention(request, lab.plan);
      if (now() - reportedAt < REPORT_INTERVAL_MS) return;
      reportedAt = now();
      saveReports(request, loop, order.invocation.options);
    },
  };
}

function carryOut(
  request: Request,
  order: LoopOrder,
  ofLoop: OfLoop,
  planned: PlannedRun,
): Promise<RunState | undefined> {
  const invocation = invocationOfRun(order, planned.valueIndex, planned.release);
  const [id, dir] = [planned.runId, folderOf(request.home, "runs", planned.runId)];
  return withLab(request, planOf(request, invocation, order.yaml), invocation.options, async (lab) => {
    const begun = foldRun(dir);
    if (begun?.isSaved && begun.status !== "interrupted") return begun;
    try {
      const run = await startOrResume(request, lab, { id, dir, invocation, ...ofLoop });
      await notifyOfRun(request, lab, run);
      if (!run.lostLock) return run;
      request.onMessage(`Run ${id} is given up, and a new one takes its place: ${run.message}`);
      return undefined;
    } catch (error) {
      if (!(error instanceof CannotResume)) throw error;
      request.onMessage(`Run ${id} is given up, and a new one takes its place: ${error.obstacle}`);
      return undefined;
    }
  });
}

function saveReports({ onMessage }: Request, loop: LoopRecord, { out }: RunOptions): void {
  try {
    loop.report = writeLoopReports(loop).report;
    if (out) exportLoopReports(loop, out, onMessage);
  } catch (error) {
    onMessage(`Could not write the loop's report: ${messageOf(error)}`);
  }
}
