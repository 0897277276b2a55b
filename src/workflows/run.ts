import type { YamlFile } from "../formats/yaml/file.ts";
import type { RunState } from "../model/run-state.ts";
import { folderOf, newId } from "../store/folders.ts";
import type { RunOptions, WrapperOptions } from "./options.ts";
import { type Invocation, invocationOf, invocationOfPart, planOf } from "./plans/invocation.ts";
import type { WrappedCall } from "./plans/wrapper-plan.ts";
import { clearForStart } from "./preflight.ts";
import { previewSteps, type StepPreview } from "./preview.ts";
import { inTurn } from "./rack.ts";
import { type Request, withLab } from "./request.ts";
import { concludeRun, startOrResume } from "./single-run.ts";

export interface PlanOptions extends RunOptions {
  /** A phase, or a step's name or id. */
  only?: string;
}

export function runPlan(request: Request, yaml: YamlFile, options: PlanOptions): Promise<RunState> {
  return runOnce(request, invocationFor(request, yaml, options), yaml);
}

/** Runs only the plan's cleanup. */
export function cleanHosts(request: Request, yaml: YamlFile, options: RunOptions): Promise<RunState> {
  return runOnce(request, invocationOf(request, yaml, options, { isCleanOnly: true }), yaml);
}

/** Runs one call of a tool as a plan of one step. */
export function wrapCall(request: Request, call: WrappedCall, options: WrapperOptions): Promise<RunState> {
  return runOnce(request, { call, options });
}

/** What `runPlan` or `cleanHosts` would do. */
export function dryRun(
  request: Request,
  yaml: YamlFile,
  options: PlanOptions,
  { isCleanOnly }: { isCleanOnly: boolean },
): Promise<{ name: string; steps: StepPreview[] }> {
  const source = planOf(request, invocationFor(request, yaml, options, isCleanOnly), yaml);
  return withLab({ ...request, isAttended: undefined }, source, options, async (lab) => {
    const steps = await previewSteps(lab);
    return { name: lab.secrets.redact(lab.plan.name), steps };
  });
}

function invocationFor(
  request: Request,
  yaml: YamlFile,
  { only, ...options }: PlanOptions,
  isCleanOnly?: boolean,
): Invocation {
  return only === undefined
    ? invocationOf(request, yaml, options, { isCleanOnly })
    : invocationOfPart(request, yaml, options, only);
}

function runOnce(request: Request, invocation: Invocation, yaml?: YamlFile): Promise<RunState> {
  const { options } = invocation;
  return withLab(request, planOf(request, invocation, yaml), options, async (lab) => {
    await clearForStart(request, lab, options);
    const start = (keptBy?: string): Promise<RunState> => {
      // Only now, so that the order of ids stays the order of runs.
      const id = newId(request.home);
      return startOrResume(request, lab, { id, dir: folderOf(request.home, "runs", id), invocation, keptBy });
    };
    const run = await (options.wait ? inTurn(request, lab, { id: newId() }, start) : start());
    return concludeRun(request, lab, run, options);
  });
}
