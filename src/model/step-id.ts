// A step's id is its position, counted from 1: `steps.2`, `steps.2.recover.1`. Run folders store it, and `--from` takes it.
import { PHASES, type Phase } from "./plan.ts";

const RECOVER = "recover";
const CHECKS = "checks";

/** `index` counts from 0. */
export function stepId(phase: Phase, index: number): string {
  return `${phase}.${index + 1}`;
}

export function recoverStepId(parentId: string, index: number): string {
  return `${parentId}.${RECOVER}.${index + 1}`;
}

/** Checks that fail between steps are recorded as an execution of their own, before a step or after a whole phase. */
export function failedChecksId(beside: string): string {
  return `${beside}.${CHECKS}`;
}

export function isFailedChecksId(id: string): boolean {
  return id.split(".").at(-1) === CHECKS;
}

/** A recover step is in the phase of the step that it belongs to. */
export function phaseOf(id: string): Phase {
  return PHASES.find((phase) => phase === id.split(".")[0]) ?? "steps";
}

export function isRecoverStep(id: string): boolean {
  return id.split(".").includes(RECOVER);
}

/** The step that a recover step or failed checks belong to. Checks after a whole phase have none. */
export function mainStepId(id: string): string | undefined {
  const [, number] = id.split(".");
  return number === CHECKS ? undefined : stepId(phaseOf(id), Number(number) - 1);
}

/** A user may give a step under `steps` by its bare number. */
export function isMeantBy(id: string, given: string): boolean {
  return id === given || (/^\d+$/.test(given) && id === stepId("steps", Number(given) - 1));
}
