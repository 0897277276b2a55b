import type { Step } from "../../model/plan.ts";
import { provideRelease, releasesOf } from "../lab/release.ts";
import type { Run } from "./run.ts";

/** The name is resolved once: every attempt, and `resume`, get the build that is on record. */
export async function obtainRelease(run: Run): Promise<void> {
  if (run.state.release || run.state.attempts.length > 0) return;
  const onProgress = (text: string): void => run.record({ type: "activity", text });
  const known = run.lab.plan.only?.release;
  const release = (await provideRelease({ lab: run.lab, signal: run.signal, onProgress }, known)) ?? known;
  if (release) run.record({ type: "release-known", release, lastPassed: run.history.lastPassed });
}

/** The user's own installer is asked beside its first step, as an earlier step may be what fetches it. */
export async function identifyRelease(run: Run, { traits }: Step): Promise<void> {
  if (run.state.release || !traits.runsInstaller) return;
  const release = await releasesOf(run.lab).identify(run.labNow());
  if (release) run.record({ type: "release-known", release, lastPassed: run.history.lastPassed });
}
