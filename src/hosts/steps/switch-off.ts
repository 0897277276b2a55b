import * as z from "zod";
import type { StepKind } from "../../model/step.ts";
import { isRefusal } from "../../ssh/failures.ts";
import { powerOff, withPowerOver } from "../boot-host.ts";
import { onEachHost, outcomeOf } from "../each-host.ts";
import { caught } from "../failure.ts";
import { sshProblem } from "../reach.ts";

/** What `--without` adds to a plan. A host that is left on may boot its old system and take the cluster's addresses. */
export const switchOffStep: StepKind = {
  key: "switch-off",
  summary: "Switches off the hosts that are left out.",
  schema: z.never(),
  destructive: true,
  title: () => "Switch off",
  preview: async (_, { plan: { leftOut = [] } }) =>
    leftOut.map(({ name, bmc }) => `${name}: ${bmc?.address ? "power off" : "has no BMC, and is left as it is"}`),
  canRepeat: () => true,
  async run(_, context) {
    const { lab, signal } = context;
    const failures = await onEachHost(lab.plan.leftOut ?? [], context, async (host, say) => {
      if (!host.bmc?.address)
        return context.warn(`${host.name} has no BMC. Switch it off, if it could disturb the others.`);
      try {
        await withPowerOver(host, context, say, (controller) => powerOff(host, controller, context, say));
      } catch (error) {
        // A dead BMC may be the very reason to leave it out.
        const problem = caught(error).id === "bmc-unreachable" && (await sshProblem(host, lab, signal));
        if (!problem || isRefusal(problem) || signal.aborted) throw error;
        context.warn(`${host.name} could not be switched off (${caught(error).message}), but does not answer either.`);
      }
    });
    return outcomeOf(failures);
  },
};
