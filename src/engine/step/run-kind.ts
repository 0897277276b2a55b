import { missingTool } from "../../checks/this-machine.ts";
import type { Finding } from "../../model/diagnosis.ts";
import { messageOf } from "../../model/errors.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../model/step.ts";
import { UsageError } from "../../model/usage-error.ts";
import { toolStatus } from "../../process/supervised-tool.ts";
import { describeDiskError, MAKE_ROOM } from "../../store/home.ts";
import { stepKindOf } from "../lab/open-lab.ts";

const COMMAND_NOT_FOUND = 127;

/** Calls the step's kind. Whatever goes wrong there comes back as a failure with a cause. */
export async function runKind(step: Step, context: StepContext): Promise<StepOutcome> {
  const { lab } = context;
  const kind = stepKindOf(lab, step.kind);
  const isPickedUp = toolStatus(context.stepDir) !== "none";
  const absent = isPickedUp ? undefined : kind.tools?.(step, lab.plan).find((tool) => !lab.findTool(tool));
  if (absent !== undefined) {
    const { message, fix } = missingTool(absent, lab.plan, lab.allProducts);
    return {
      ...failure({ id: "tool-missing", category: "tooling", summary: message, fix }),
      exitCode: COMMAND_NOT_FOUND,
    };
  }
  try {
    return await kind.run(step, context);
  } catch (error) {
    if (context.signal.aborted) return { passed: false };
    if (error instanceof UsageError) {
      return failure({
        id: "step-input",
        category: "config",
        summary: error.message,
        fix: "Correct the step or its input.",
      });
    }
    const diskProblem = describeDiskError(lab.home, error);
    return failure(
      diskProblem
        ? {
            id: "rerack-disk-full",
            category: "disk",
            summary: `${diskProblem}.`,
            fix: MAKE_ROOM,
          }
        : {
            id: "step-error",
            category: "tooling",
            summary: `The step could not run: ${messageOf(error)}`,
            fix: "Mend what the message names. If it names nothing of yours, report it as a rerack bug, with the bundle.",
          },
    );
  }
}

function failure(finding: Omit<Finding, "action" | "evidence">): StepOutcome {
  return { passed: false, message: finding.summary, finding: { ...finding, action: "stop", evidence: [] } };
}
