import type { RunEnd } from "./event.ts";
import type { RunState } from "./run-state.ts";

export const EXIT = { passed: 0, failed: 1, usage: 2, refused: 78, endedByRerack: 124 } as const;

/** A wrapper exits as its tool did, unless rerack ended the tool or knows that its 0 is wrong. */
export function exitCodeOf(run: RunState, status: Exclude<RunEnd["status"], "interrupted">): number {
  if (status !== "failed" || !run.wrapped) return EXIT[status];
  const last = run.attempts.at(-1)?.steps.at(-1);
  return last?.ending ? EXIT.endedByRerack : last?.outcome?.exitCode || EXIT.failed;
}

/** As a shell reports the signal that is the abort's reason. Any other reason counts as Ctrl-C. */
export function interruptionExitCode({ reason }: AbortSignal): number {
  return reason === "SIGTERM" ? 143 : 130;
}
