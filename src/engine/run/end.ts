import { existsSync } from "node:fs";
import { messageOf } from "../../model/errors.ts";
import type { RunEnd } from "../../model/event.ts";
import { EXIT, interruptionExitCode } from "../../model/exit-code.ts";
import { lastResultOf } from "../../model/host-status.ts";
import { ReleaseError } from "../../model/release.ts";
import { type RunState, runningStep } from "../../model/run-state.ts";
import { Refusal } from "../../model/usage-error.ts";
import { describeDiskError, MAKE_ROOM } from "../../store/home.ts";
import { recordResult } from "../../store/results.ts";
import { cacheSummary, summarise } from "../../store/summaries.ts";
import { readVariables } from "../../store/variables.ts";
import { saveArtifacts } from "./artifacts.ts";
import { endAttempt, RunStopped } from "./attempt.ts";
import { keepDigest } from "./digest.ts";
import { hasOnlyPrepared } from "./next-move.ts";
import type { Run } from "./run.ts";

/** Closes what an error left open, and says how the run ends. */
export async function breakOff(run: Run, error: unknown): Promise<RunEnd> {
  const { state } = run;
  const diskProblem = describeDiskError(run.lab.home, error);
  const message = diskProblem ? `${diskProblem}. ${MAKE_ROOM}` : messageOf(error);
  if (runningStep(state)) run.record({ type: "step-finished", outcome: { passed: false, message } });
  if (state.attempts.at(-1)?.status === "running") await endAttempt(run, "failed");
  if (state.attempts.length === 0 && run.signal.aborted)
    return { status: "interrupted", exitCode: interruptionExitCode(run.signal) };
  const isRefusal = diskProblem || error instanceof RunStopped || error instanceof ReleaseError;
  const status = (error instanceof Refusal ? hasOnlyPrepared(state) : state.attempts.length === 0 && isRefusal)
    ? "refused"
    : "failed";
  return {
    status,
    exitCode: EXIT[status],
    message,
    lacksRelease: (error instanceof ReleaseError && error.isPermanent) || undefined,
  };
}

export function recordAbruptEnd(run: Run): void {
  const { state } = run;
  if (state.status !== "running") return;
  if (runningStep(state)) run.record({ type: "step-finished", outcome: { passed: false }, ending: "interrupt" });
  if (state.attempts.at(-1)?.status === "running") run.record({ type: "attempt-finished", status: "interrupted" });
  const message = "Left at once, on a second interruption, without a bundle.";
  run.record({ type: "run-finished", status: "interrupted", exitCode: interruptionExitCode(run.signal), message });
}

export async function finish(run: Run, end?: RunEnd): Promise<RunState> {
  const attempt = run.state.attempts.at(-1);
  const kubeconfig = attempt && readVariables(attempt.workDir).KUBECONFIG;
  await run.configsRead;
  if (end)
    run.record({
      type: "run-finished",
      ...end,
      kubeconfig: kubeconfig && existsSync(kubeconfig) ? kubeconfig : undefined,
    });
  keepDigest(run);
  if (run.hasTakenHosts && !run.state.isPartial)
    await run.lock.noteUse(run.state.name, lastResultOf(summarise(run.state)));
  await saveArtifacts(run);
  await run.close();
  cacheSummary(run.state, recordResult(run.lab.home, summarise(run.state)));
  return run.state;
}
