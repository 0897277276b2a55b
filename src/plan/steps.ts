import { didYouMean } from "../formats/suggest.ts";
import { isMapping, placeIn, type YamlFile, type YamlPath } from "../formats/yaml/file.ts";
import { type HostSelector, type Phase, ROLES, type Step } from "../model/plan.ts";
import type { StepKind } from "../model/step.ts";
import { isRecoverStep, phaseOf, recoverStepId, stepId } from "../model/step-id.ts";
import { type Problems, suggestKey } from "./problems.ts";
import { commonStep } from "./schema.ts";

export interface StepReading {
  yaml: YamlFile;
  kinds: StepKind[];
  hostNames: string[];
  problems: Problems;
}

/** An interruption does not end a `finally` step, so something must. */
const FINALLY_SECONDS = 600;
const COMMON_KEYS = Object.keys(commonStep.shape);

export function readSteps(written: unknown, phase: Phase, reading: StepReading): Step[] {
  if (!Array.isArray(written)) return [];
  return written.flatMap((step, index) => readStep(step, stepId(phase, index), [phase, index], reading) ?? []);
}

function readStep(written: unknown, id: string, path: YamlPath, reading: StepReading): Step | undefined {
  const { problems, yaml } = reading;
  if (!isMapping(written)) {
    problems.add(path, "expected a step, such as `- command: [make, image]`.");
    return undefined;
  }
  const entries = Object.entries(written);
  const shared = entries.filter(([key, value]) => COMMON_KEYS.includes(key) && value !== null);
  const own = Object.fromEntries(entries.filter(([key]) => !COMMON_KEYS.includes(key)));
  const common = problems.parse(commonStep, Object.fromEntries(shared), path);
  const recover = readRecovery(written.recover, id, path, reading);
  const kind = findKind(own, path, reading);
  if (!kind) return undefined;
  const config = problems.parse(kind.schema, { ...own, [kind.key]: own[kind.key] ?? {} }, path, COMMON_KEYS);
  if (!common || config === undefined) return undefined;

  const hostsKey = ["hosts", "forEach"].find((key) => key in own);
  checkSelector(kind.hosts?.(config), [...path, ...(hostsKey ? [hostsKey] : [kind.key, "hosts"])], reading);
  // Without hosts of its own, a plan can name those of its configs and inventories.
  if (reading.hostNames.length > 0) checkSelector(common.reinstalls, [...path, "reinstalls"], reading);
  checkPhase(phaseOf(id), written, path, problems);
  return {
    id,
    kind: kind.key,
    name: common.name ?? kind.title(config),
    config,
    hosts: kind.hosts?.(config) ?? [],
    traits: kind.traits?.(config) ?? {},
    timeoutSeconds:
      common.timeout ??
      (phaseOf(id) === "finally" ? FINALLY_SECONDS : undefined) ??
      kind.defaultTimeoutSeconds?.(config),
    env: common.env,
    onFailure: common.onFailure,
    recover,
    reinstalls: [...(common.reinstalls ?? []), ...(kind.reinstalls?.(config) ? (kind.hosts?.(config) ?? []) : [])],
    junit: common.junit,
    artifacts: common.artifacts,
    place: placeIn(yaml, path),
  };
}

function checkPhase(phase: Phase, written: Record<string, unknown>, path: YamlPath, problems: Problems): void {
  const isRetried = phase !== "tests" && phase !== "finally";
  for (const key of Object.keys(written).filter((given) => written[given] !== null)) {
    if (phase !== "tests" && (key === "junit" || key === "artifacts"))
      problems.add([...path, key], "only a test has this key. Move the step under `tests`.");
    if (!isRetried && (key === "recover" || key === "onFailure"))
      problems.add([...path, key], `a step under \`${phase}\` is never tried again. Remove this key.`);
  }
}

function readRecovery(written: unknown, parentId: string, stepPath: YamlPath, reading: StepReading): Step[] {
  const path = [...stepPath, "recover"];
  if (written && isRecoverStep(parentId)) {
    reading.problems.add(path, "a recover step cannot have recover steps. List them one after the other.");
    return [];
  }
  if (!Array.isArray(written)) return [];
  return written.flatMap(
    (step, index) => readStep(step, recoverStepId(parentId, index), [...path, index], reading) ?? [],
  );
}

function findKind(
  own: Record<string, unknown>,
  path: YamlPath,
  { kinds, problems }: StepReading,
): StepKind | undefined {
  const found = kinds.filter(({ key }) => key in own);
  if (found.length === 1) return found[0];
  const kindKeys = kinds.map(({ key }) => key);
  const [unknown] = Object.keys(own).filter((key) => !["hosts", "forEach", "become"].includes(key));
  if (found.length > 1) {
    const names = found.map(({ key }) => key).join(" and ");
    problems.add(path, `a step has one kind, and this has ${names}. Start each with a dash of its own.`);
  } else if (unknown === undefined) {
    problems.add(path, `the step does nothing. Give it one of: ${kindKeys.join(", ")}.`);
  } else {
    problems.add([...path, unknown], `unknown kind of step.${suggestKey(unknown, kindKeys)}`);
  }
  return undefined;
}

export function checkSelector(selector: HostSelector | undefined, path: YamlPath, reading: StepReading): void {
  const { hostNames, problems } = reading;
  if (selector && hostNames.length === 0) {
    problems.add(path, "the plan has no hosts. List them under `hosts`, each with its name.");
    return;
  }
  const valid = ["all", ...ROLES, ...hostNames];
  for (const [index, word] of (selector ?? []).entries()) {
    const hint = didYouMean(word, valid) || ' Use "all", a role, or a name under `hosts`.';
    if (!valid.includes(word)) problems.add([...path, index], `no host or role is called "${word}".${hint}`);
  }
}
