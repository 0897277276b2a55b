// When a check runs, in a plan whose own commands or playbooks make the configs or set up the lab.
import type { Check, CheckTrigger, Probe, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import { PHASES, type Step } from "../../../model/plan.ts";
import { installOf } from "./install.ts";

/** Lets each probe guard the first step that it matters to, and holds the check back while there is no config yet. */
export function scheduled(check: Check): Check {
  async function probes(lab: Lab, trigger: CheckTrigger): Promise<Probe[]> {
    const install = await installOf(lab);
    if (!install) return [];
    const { configs, firstStep, labStep } = install;
    const guards = (check.stage === "input" ? firstStep : (labStep ?? firstStep))?.id;
    if (!configs.installFile && !configs.state && mayYetChange(lab, trigger, firstStep)) {
      const message = "There is no install-config yet. This is checked once the earlier steps have run.";
      return [{ guards, run: async () => ({ status: "skip", later: true, message }) }];
    }
    return (await check.probes(lab, trigger)).map((probe) => ({ guards, ...probe }));
  }
  return { ...check, probes };
}

/** Whether a command or playbook of the user's is still to run before the step, beside those in `harmless`. */
export function mayYetChange(
  { plan, workDir }: Lab,
  trigger: CheckTrigger,
  step: Step | undefined,
  harmless: Step[] = [],
): boolean {
  if (!step || trigger.type === "before-step" || trigger.type === "check-step") return false;
  const done = trigger.type === "after-cleanup" ? [...plan.prepare, ...plan.cleanup] : workDir ? plan.prepare : [];
  const steps = PHASES.flatMap((phase) => plan[phase]);
  return steps
    .slice(0, Math.max(0, steps.indexOf(step)))
    .filter((earlier) => !done.includes(earlier) && !harmless.includes(earlier))
    .some(({ traits }) => traits.runsUsersProgram);
}

/** Turns a failure that an earlier step may put right into a second look before the guarded step. */
export function postponed(verdict: Verdict): Verdict {
  if (verdict.status !== "fail") return verdict;
  const message = `${verdict.message} An earlier step may change that, so it is checked again.`;
  return { ...verdict, status: "skip", later: true, message };
}
