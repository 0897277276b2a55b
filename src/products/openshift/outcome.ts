import type { Finding } from "../../model/diagnosis.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../model/step.ts";
import type { InstallerCall } from "./call.ts";
import { warnOfUnhealthyOperators } from "./cluster/operators.ts";
import { gatherClusterEvidence, judgeCluster } from "./earlier-cluster.ts";
import { earlierCluster, releaseNotRead, unansweredQuestions, unknownSubcommand } from "./findings.ts";
import { lastLineOf, parseEntry } from "./log/entries.ts";
import { oneLine } from "./log/follow.ts";
import type { ProgressReader } from "./log/progress.ts";

interface FinishedCall {
  step: Step;
  call: InstallerCall;
  folder: string;
  exitCode: number;
  reader: ProgressReader;
  /** What held up an agent install when its wait ended. */
  obstacle?: { finding: Finding; hosts: string[] };
}

export async function outcomeOf(finished: FinishedCall, context: StepContext): Promise<StepOutcome> {
  const { call, folder, exitCode, reader, obstacle } = finished;
  const timings = reader.timings();
  if (exitCode === 0) {
    const finding = await falseSuccess(finished, context);
    if (finding) return { passed: false, exitCode, message: finding.summary, finding };
    const clusterComplete =
      call.action === "create-cluster" || (call.action === "wait" && call.target === "install-complete");
    if (clusterComplete) await warnOfUnhealthyOperators(folder, context);
    return { passed: true, exitCode, clusterComplete, timings };
  }
  const reason = context.signal.aborted ? undefined : (reader.reason ?? (await usageError(context.stepDir)));
  return {
    passed: false,
    exitCode,
    message: obstacle?.finding.summary ?? (reason && oneLine(reason, context)),
    failedHosts: obstacle?.hosts,
    finding:
      obstacle?.finding ??
      (await unansweredQuestions(folder, context.stepDir)) ??
      (await releaseNotRead(context.stepDir)),
    waitExpired: reader.hasExpired && !context.signal.aborted,
    timings,
  };
}

async function falseSuccess({ step, call, folder }: FinishedCall, context: StepContext): Promise<Finding | undefined> {
  const misspelt = await unknownSubcommand(call, context.stepDir);
  if (misspelt || (call.action !== "wait" && call.action !== "create-cluster")) return misspelt;
  const reason = judgeCluster(await gatherClusterEvidence(step, call, folder, context));
  return reason === undefined ? undefined : earlierCluster(reason, context.stepDir);
}

/** These reach stderr only. */
async function usageError(stepDir: string): Promise<string | undefined> {
  const [line] = await lastLineOf(stepDir, "stderr.log", /\blevel=fatal msg=/);
  return line && (parseEntry(line.text)?.message ?? line.text.replace(/^level=fatal msg=/, ""));
}
