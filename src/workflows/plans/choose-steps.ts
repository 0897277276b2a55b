import { didYouMean } from "../../formats/suggest.ts";
import { mainSteps, PHASES, type Plan } from "../../model/plan.ts";
import { isMeantBy } from "../../model/step-id.ts";
import { UsageError } from "../../model/usage-error.ts";

/** The id of the step that a flag names: by name, by id, or by its number under `steps`. */
export function resolveStep(plan: Plan, wanted: string, flag: string): string {
  const steps = mainSteps(plan);
  const named = steps.filter(({ name }) => name === wanted);
  const [match, another] = named.length > 0 ? named : steps.filter(({ id }) => isMeantBy(id, wanted));
  if (match && !another) return match.id;
  const names = steps.map(({ name }) => name);
  const problem = another
    ? `Several steps are called "${wanted}".`
    : `No step is called "${wanted}".${didYouMean(wanted, names)}`;
  const list = steps.map(({ id, name }) => `\n  ${id}  ${name}`).join("");
  throw new UsageError(`${problem} Give ${flag} a name or an id:${list}`);
}

/** The ids of a phase's steps, or of one step. */
export function resolveSteps(plan: Plan, wanted: string): string[] {
  const phase = PHASES.find((name) => name === wanted && !mainSteps(plan).some((step) => step.name === wanted));
  if (!phase) return [resolveStep(plan, wanted, "--only")];
  if (plan[phase].length === 0) throw new UsageError(`The plan has nothing under \`${phase}\`.`);
  return plan[phase].map(({ id }) => id);
}
