import { lackOfRoom } from "../checks/this-machine.ts";
import { Interrupts } from "../engine/interrupts.ts";
import { Loop, type LoopTools } from "../engine/loop.ts";
import { claimForResume, findObstacle } from "../engine/resume.ts";
import { continueRun, type RunTools, startRun } from "../engine/run.ts";
import type { Workbench } from "../engine/workbench.ts";
import { messageOf } from "../model/errors.ts";
import type { RunState } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { loopJson } from "../output/json.ts";
import { renderLoop, renderLoopRun } from "../output/loop-text.ts";
import { notifyLoop } from "../output/notify.ts";
import type { YamlFile } from "../plan/yaml-file.ts";
import { createFolder, folderOf, newId } from "../store/folders.ts";
import { lock } from "../store/locks.ts";
import type { LoopRecord, LoopRules, PlannedRun } from "../store/loops.ts";
import { foldRun, hasLiveTool } from "../store/runs.ts";
import { withBench } from "./bench.ts";
import { clearForStart, notifyOf, recordLaunch, runTools } from "./conduct.ts";
import { rerackHome } from "./home.ts";
import { tidyAfter } from "./housekeeping.ts";
import { type Launch, planOf, saveLaunch } from "./launch.ts";
import { exportLoopReports, writeLoopReports } from "./loop-reports.ts";
import { print, printJson, tell } from "./streams.ts";

const REPORT_INTERVAL_MS = 10_000;

interface LoopOrder {
  launch: Launch & { loop: LoopRules };
  /** Read once: consent was given for the plan as it was then. */
  yaml: YamlFile;
  resumed?: LoopRecord;
}

/** Takes a new or resumed loop from consent to summary, and gives its exit code. */
export function conductLoop(order: LoopOrder): Promise<number> {
  const { launch, yaml, resumed } = order;
  const values = launch.loop.vary?.values ?? [""];
  // A value that breaks the plan is found now, not on Saturday.
  const [source = planOf(launch, yaml), ...variants] = [...new Set(values)].map((value) =>
    planOf(launchFor(order, values.indexOf(value)), yaml),
  );
  return withBench(source, { offline: launch.options.offline }, async (bench) => {
    await clearForStart(bench, launch.options, variants);
    await bench.readConfigs();
    const id = resumed?.id ?? newId();
    const dir = resumed?.dir ?? createFolder(rerackHome(), "loops", id);
    const name = bench.secrets.redact(bench.plan.name);
    const locking = await lock(rerackHome(), { id, name, dir, keys: { [`loop ${id}`]: id } });
    if ("holder" in locking)
      throw new UsageError(`Loop ${id} is already being run by process ${locking.holder.owner.pid}.`);
    try {
      saveLaunch(dir, launch);
      const interrupts = new Interrupts();
      const tools = loopTools(order, id, bench, interrupts);
      const loop = new Loop(resumed ? { resumed } : { id, dir, name, planFile: bench.plan.file }, tools);
      tell(`Loop ${id}. To end it after its current run: rerack loop --stop ${id}`);
      await loop.run();
      await concludeLoop(loop.record, bench, launch);
      return loop.record.status === "interrupted" ? interrupts.exitCode : Number(loop.record.status !== "passed");
    } finally {
      locking.release();
    }
  });
}

function launchFor({ launch: { loop, ...launch } }: LoopOrder, valueIndex: number): Launch {
  const varied = loop.vary && { [loop.vary.name]: loop.vary.values[valueIndex] ?? "" };
  return { ...launch, options: { ...launch.options, out: undefined, set: { ...launch.options.set, ...varied } } };
}

function loopTools(order: LoopOrder, loopId: string, bench: Workbench, interrupts: Interrupts): LoopTools {
  const inputChecks = bench.checks().filter(({ stage, id }) => stage === "input" && id !== "free-disk");
  let reportedAt = 0;
  return {
    home: rerackHome(),
    rules: order.launch.loop,
    interrupts,
    tell,
    carryOut: (planned) => carryOut(order, loopId, planned, interrupts),
    isInputCheck: (id) => inputChecks.some((check) => check.id === id),
    redact: (text) => bench.secrets.redact(text),
    obstacle() {
      const lack = lackOfRoom(bench.lab());
      return (
        lack &&
        `There is no room for another run: ${lack}. Make room with \`rerack prune\`, then: rerack resume ${loopId}`
      );
    },
    afterRun(loop) {
      const run = loop.runs.at(-1);
      if (run) print(renderLoopRun(run, loop, process.stderr), process.stderr);
      tidyAfter(bench.plan);
      if (Date.now() - reportedAt < REPORT_INTERVAL_MS) return;
      reportedAt = Date.now();
      saveReports(loop, order.launch.options.out);
    },
  };
}

/** Nobody is there to answer a prompt, even where the loop was started at a terminal. */
function carryOut(
  order: LoopOrder,
  loopId: string,
  { runId, valueIndex }: PlannedRun,
  interrupts: Interrupts,
): Promise<RunState> {
  const launch = launchFor(order, valueIndex);
  return withBench(planOf(launch, order.yaml), { offline: launch.options.offline }, async (bench) => {
    const begun = foldRun(folderOf(rerackHome(), "runs", runId));
    if (begun?.isSaved && begun.status !== "interrupted") return begun;
    const base = await runTools(bench, launch.options, interrupts);
    const tools = { ...base, settings: { ...base.settings, needsRoom: true } };
    const run = begun ? await takeOn(begun, tools) : await startRun(tools, { ...recordLaunch(runId, launch), loopId });
    if (run.status === "failed") await notifyOf(run, bench);
    return run;
  });
}

async function takeOn(run: RunState, tools: RunTools): Promise<RunState> {
  const release = await claimForResume(tools.bench, run);
  try {
    const obstacle = hasLiveTool(run) ? undefined : await findObstacle(tools.bench, run);
    if (!obstacle) return await continueRun(tools, run);
    tell(`Run ${run.id} is given up: ${obstacle}`);
    return { ...run, status: "interrupted", message: obstacle };
  } finally {
    release();
  }
}

function saveReports(loop: LoopRecord, out: string | undefined): void {
  try {
    loop.report = writeLoopReports(loop).report;
    if (out) exportLoopReports(loop, out);
  } catch (error) {
    tell(`Could not write the loop's report: ${messageOf(error)}`);
  }
}

async function concludeLoop(loop: LoopRecord, { plan, secrets }: Workbench, { options }: Launch): Promise<void> {
  saveReports(loop, options.out);
  const stream = options.json ? process.stderr : process.stdout;
  // The empty line also sets the summary apart from a terminal's ^C.
  print(`${stream.isTTY ? "\n" : ""}${renderLoop(loop, stream)}`, stream);
  if (options.json) printJson(loopJson(loop));
  for (const warning of await notifyLoop(loop, { settings: plan.notify, secrets, cwd: plan.dir })) tell(warning);
}

/** The order that continues a loop on record. */
export function orderToResume(resumed: LoopRecord, launch: Launch, yaml: YamlFile): LoopOrder {
  if (!launch.loop) throw new UsageError(`${resumed.dir} no longer holds the loop's rules. Start a new loop.`);
  return { launch: { ...launch, loop: launch.loop }, yaml, resumed };
}
