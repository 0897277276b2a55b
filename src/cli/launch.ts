import { join, resolve } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";
import type { Plan, PlanSource } from "../model/plan.ts";
import { UsageError } from "../model/usage-error.ts";
import { readYamlFile, type YamlFile } from "../plan/yaml-file.ts";
import { isSecretName } from "../redact/secret-names.ts";
import type { LoopRules } from "../store/loops.ts";
import { environment } from "./home.ts";
import type { RunOptions, WrapperOptions } from "./options.ts";
import { adjust, fingerprintOf, fixedPlan, openPlan } from "./plan-file.ts";
import { type WrappedCall, wrapperPlan } from "./wrapper-plan.ts";

// Private, and never bundled: the arguments are kept as they were given.
const LAUNCH_FILE = ".launch.json";

interface PlanReference {
  file: string;
  fingerprint: string;
  /** The variables that came from the environment, which a later shell or a reboot does not have. */
  inherited: Record<string, string>;
  isCleanOnly?: boolean;
}

/** How a run or a loop was started: all that `resume` needs to make the same plan again. */
export type Launch = ({ plan: PlanReference } | { call: WrappedCall }) & { options: WrapperOptions; loop?: LoopRules };

export function referTo(yaml: YamlFile, plan: Plan): PlanReference {
  const env = environment();
  const inherited = Object.entries(plan.vars).filter(([name, value]) => env[name] === value && !isSecretName(name));
  return { file: resolve(yaml.file), fingerprint: fingerprintOf(yaml), inherited: Object.fromEntries(inherited) };
}

/** Consent and the form of the output are never kept: they are for each command to say anew. */
export function saveLaunch(dir: string, launch: Launch): void {
  const { yes: _yes, json: _json, verbose: _verbose, out, signatures, ...kept } = launch.options;
  const options = { ...kept, out: out && resolve(out), signatures: signatures?.map((folder) => resolve(folder)) };
  writeJson(join(dir, LAUNCH_FILE), { ...launch, options });
}

/** The launch in `dir`, with the options of the resuming command laid over it. */
export function readLaunch(dir: string, given: RunOptions): Launch {
  const launch = readJson<Launch>(join(dir, LAUNCH_FILE));
  if (!launch)
    throw new UsageError(`${dir} no longer says how it was started, so it cannot be resumed. Start it anew.`);
  const saved = launch.options;
  const options = {
    ...saved,
    ...given,
    set: { ...saved.set, ...given.set },
    skipCheck: [...(saved.skipCheck ?? []), ...(given.skipCheck ?? [])],
    checks: saved.checks !== false && given.checks !== false,
    earlyStop: saved.earlyStop !== false && given.earlyStop !== false,
  };
  return { ...launch, options };
}

/** Reads a launch's plan file again. A changed one is refused unless `force` accepts it. */
export function rereadPlan(reference: PlanReference, force: boolean | undefined): YamlFile {
  const yaml = readYamlFile(reference.file);
  if (fingerprintOf(yaml) === reference.fingerprint || force) return yaml;
  throw new UsageError(
    `The plan ${reference.file} has changed since this was started. Undo the change, start anew, or go on with the changed plan: rerack resume --force`,
  );
}

export function planOf(launch: Launch, yaml: YamlFile | undefined): PlanSource {
  if ("call" in launch) return fixedPlan(wrapperPlan(launch.call, launch.options));
  const set = { ...launch.plan.inherited, ...launch.options.set };
  const source = openPlan(yaml ?? readYamlFile(launch.plan.file), { ...launch.options, set });
  return launch.plan.isCleanOnly ? adjust(source, cleanupOnly) : source;
}

function cleanupOnly(plan: Plan): Plan {
  return { ...plan, name: `${plan.name} (clean)`, prepare: [], steps: [] };
}
