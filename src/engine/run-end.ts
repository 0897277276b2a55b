import { existsSync } from "node:fs";
import { codeOf, messageOf } from "../model/errors.ts";
import type { RunEnd } from "../model/event.ts";
import { type RunState, runningStep } from "../model/run-state.ts";
import { cacheSummary } from "../store/summaries.ts";
import { saveArtifacts } from "./artifacts.ts";
import { endAttempt, RunStopped } from "./attempt.ts";
import { EXIT } from "./exit-code.ts";
import { type Renderers, type Session, scopeOf } from "./session.ts";

/** Closes what an error left open, and says how the run ends. */
export async function breakOff(session: Session, error: unknown): Promise<RunEnd> {
  const { recorder, bench } = session;
  const { run } = recorder;
  const isDiskFull = codeOf(error) === "ENOSPC";
  const message = isDiskFull
    ? `The disk of ${bench.surroundings.home} is full. Make room with \`rerack prune\`, or set RERACK_HOME to a larger disk.`
    : messageOf(error);
  if (runningStep(run)) recorder.record({ type: "step-finished", outcome: { passed: false, message } });
  if (run.attempts.at(-1)?.status === "running") await endAttempt(session, "failed");
  const status = run.attempts.length === 0 && (isDiskFull || error instanceof RunStopped) ? "refused" : "failed";
  return { status, exitCode: EXIT[status], message };
}

export function recordAbruptEnd({ recorder, interrupts }: Session): void {
  const { run } = recorder;
  if (run.status !== "running") return;
  if (runningStep(run)) recorder.record({ type: "step-finished", outcome: { passed: false }, ending: "interrupt" });
  if (run.attempts.at(-1)?.status === "running") recorder.record({ type: "attempt-finished", status: "interrupted" });
  const message = "Left at once, on a second interruption, without a bundle.";
  recorder.record({ type: "run-finished", status: "interrupted", exitCode: interrupts.exitCode, message });
}

export async function finish(session: Session, renderers: Renderers, end?: RunEnd): Promise<RunState> {
  const { recorder } = session;
  const attempt = recorder.run.attempts.at(-1);
  const kubeconfig = attempt && scopeOf(attempt).variables.KUBECONFIG;
  await session.surveyed;
  if (end)
    recorder.record({
      type: "run-finished",
      ...end,
      kubeconfig: kubeconfig && existsSync(kubeconfig) ? kubeconfig : undefined,
    });
  await saveArtifacts(session, renderers);
  await recorder.close();
  cacheSummary(recorder.run);
  return recorder.run;
}
