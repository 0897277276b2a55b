import { join } from "node:path";
import { readJson, writeJson } from "../../files/json-file.ts";
import type { YamlFile } from "../../formats/yaml/file.ts";
import type { Plan, PlanSource } from "../../model/plan.ts";
import { phaseOf } from "../../model/step-id.ts";
import { UsageError } from "../../model/usage-error.ts";
import { readPlan } from "../../plan/read-plan.ts";
import { isSecretName } from "../../redact/secret-names.ts";
import { INVOCATION_FILE } from "../../store/folders.ts";
import type { LoopRules } from "../../store/loops.ts";
import { storedRuns } from "../../store/summaries.ts";
import { findInstall, isInstalled } from "../installed.ts";
import type { RunOptions, WrapperOptions } from "../options.ts";
import type { Request } from "../request.ts";
import { resolveSteps } from "./choose-steps.ts";
import { adjust, fingerprintOf, fixedPlan, openPlan, warnOfSlips } from "./open-plan.ts";
import { type WrappedCall, wrapperPlan } from "./wrapper-plan.ts";

interface PlanReference {
  file: string;
  fingerprint: string;
  /** The variables that came from the environment, which a later shell or a reboot does not have. */
  inherited: Record<string, string>;
  isCleanOnly?: boolean;
  only?: Plan["only"];
}

/** How a run or a loop was started: all that `resume` needs to make the same plan again. */
export type Invocation = ({ plan: PlanReference } | { call: WrappedCall }) & {
  options: WrapperOptions;
  loop?: LoopRules;
};

/** Reads the plan once, so that its faults and slips show before anything else. `varied` is a loop's first value. */
export function invocationOf(
  request: Request,
  yaml: YamlFile,
  options: RunOptions,
  { isCleanOnly, varied }: { isCleanOnly?: boolean; varied?: Record<string, string> } = {},
): Invocation & { plan: PlanReference } {
  const set = { ...options.set, ...varied };
  const { plan } = openPlan(request, yaml, { ...options, set });
  warnOfSlips(request, plan, set);
  if (isCleanOnly && plan.cleanup.length === 0)
    throw new UsageError(`${yaml.file} has no cleanup. List the steps that make the hosts clean under \`cleanup\`.`);
  const inherited = Object.fromEntries(
    Object.entries(plan.vars).filter(([name, value]) => request.env[name] === value && !isSecretName(name)),
  );
  return { plan: { file: yaml.path, fingerprint: fingerprintOf(yaml), inherited, isCleanOnly }, options };
}

/** Runs one phase or step. From `steps` on that is on the plan's last install, with the values that it was made with. */
export function invocationOfPart(request: Request, yaml: YamlFile, given: RunOptions, part: string): Invocation {
  const known = latestValues(request.home, yaml);
  const options = { ...given, set: { ...known, ...given.set }, checks: false };
  const { plan } = openPlan(request, yaml, options);
  const stepIds = resolveSteps(plan, part);
  const phase = phaseOf(stepIds[0] ?? "");
  const install = phase === "prepare" || phase === "cleanup" ? undefined : findInstall(request.home, plan);
  if (install && phase === "tests" && !isInstalled(install))
    throw new UsageError(
      `The install of run ${install.id} did not finish, so there is nothing to test. See: rerack show ${install.id}`,
    );
  const whole = invocationOf(request, yaml, options);
  return {
    ...whole,
    plan: { ...whole.plan, only: { stepIds, workDir: install?.installDir, release: install?.release } },
  };
}

function latestValues(home: string, yaml: YamlFile): Record<string, string> {
  for (const run of storedRuns(home)) {
    const saved =
      run.planFile === yaml.path && run.installDir ? readJson<Invocation>(join(run.dir, INVOCATION_FILE)) : undefined;
    if (saved && "plan" in saved) return { ...saved.plan.inherited, ...saved.options.set };
  }
  return {};
}

export function saveInvocation(dir: string, invocation: Invocation): void {
  writeJson(join(dir, INVOCATION_FILE), invocation);
}

/** The invocation in `dir`, with the options of the resuming command laid over it. */
export function readInvocation(dir: string, given: RunOptions): Invocation {
  const invocation = readJson<Invocation>(join(dir, INVOCATION_FILE));
  if (!invocation)
    throw new UsageError(`${dir} no longer says how it was started, so it cannot be resumed. Start it anew.`);
  const saved = invocation.options;
  const options = {
    ...saved,
    ...given,
    set: { ...saved.set, ...given.set },
    skipCheck: [...(saved.skipCheck ?? []), ...(given.skipCheck ?? [])],
    checks: saved.checks !== false && given.checks !== false,
    earlyStop: saved.earlyStop !== false && given.earlyStop !== false,
  };
  return { ...invocation, options };
}

/** Reads an invocation's plan file again. A changed one is refused unless `force` accepts it. */
export function rereadPlan(reference: PlanReference, force: boolean | undefined): YamlFile {
  const yaml = readPlan(reference.file);
  if (fingerprintOf(yaml) === reference.fingerprint || force) return yaml;
  throw new UsageError(
    `The plan ${reference.file} has changed since this was started. Undo the change, start anew, or go on with the changed plan: rerack resume --force`,
  );
}

export function planOf(request: Pick<Request, "env">, invocation: Invocation, yaml: YamlFile | undefined): PlanSource {
  if ("call" in invocation) return fixedPlan(wrapperPlan(invocation.call, invocation.options));
  const { plan, options } = invocation;
  const set = { ...plan.inherited, ...options.set };
  const source = openPlan(request, yaml ?? readPlan(plan.file), { ...options, set });
  const { isCleanOnly, only } = plan;
  if (only) return adjust(source, (whole) => ({ ...whole, only, retry: { ...whole.retry, attempts: 1 } }));
  return isCleanOnly ? adjust(source, cleanupOnly) : source;
}

function cleanupOnly(plan: Plan): Plan {
  return { ...plan, name: `${plan.name} (clean)`, prepare: [], steps: [], tests: [], finally: [] };
}
