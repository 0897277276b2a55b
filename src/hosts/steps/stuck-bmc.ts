import type { StepKind } from "../../model/step.ts";
import { STUCK_BMC } from "../failure.ts";

/**
 * A BMC's faults are taken as transient, and a repeat passes over `recover` steps. Where those can mend a BMC, a fault
 * that one repeat has not cleared no longer counts as transient, so that they run.
 */
export function recoveringStuckBmcs(kind: StepKind): StepKind {
  return {
    ...kind,
    async run(step, context) {
      const outcome = await kind.run(step, context);
      const { finding } = outcome;
      const canMend = step.recover.some(({ traits }) => traits.mendsBmcs);
      // A recovery uses up a repeat too, so the last one is not spent on a plain try.
      const mayTryPlainly = !context.repeats && context.lab.plan.retry.repeats > 1;
      if (!finding || !STUCK_BMC.includes(finding.id) || !canMend || mayTryPlainly) return outcome;
      return { ...outcome, finding: { ...finding, action: "unclear" } };
    },
  };
}
