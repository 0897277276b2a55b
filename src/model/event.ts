import type { CheckResult, DeferredCheck } from "./check.ts";
import type { Diagnosis } from "./diagnosis.ts";
import type { HostCapture } from "./evidence.ts";
import type { HostInventory } from "./inventory.ts";
import type { Host, Phase, Release, RetentionSettings } from "./plan.ts";
import type { HostKeyChange } from "./ssh.ts";
import type { Progress, StepOutcome } from "./step.ts";
import type { TestResults } from "./tests.ts";

export const EVENT_VERSION = 1;

/** Enough to tell a process from a later one with the same pid, also across reboots. */
export interface ProcessIdentity {
  pid: number;
  startTime: string;
  bootId: string;
  /** Where the pid has its meaning: a digest of the machine's name and id, and the PID namespace. */
  machine?: string;
  pidSpace?: string;
}

export type RunStatus = "passed" | "failed" | "refused" | "interrupted" | "running";
export type StepStatus = "passed" | "failed" | "interrupted" | "running";

/** Why rerack ended a step. */
export type Ending = "timeout" | "early-stop" | "interrupt";

export interface StepOutline {
  id: string;
  name: string;
  phase: Phase;
  /** The median of its passes in earlier runs of the same plan. */
  usualSeconds?: number;
}

export interface Decision {
  /** `extend` waits again, `recover` runs the step's recover steps and then repeats it, `go-on` runs the next test. */
  next: "repeat" | "extend" | "recover" | "new-attempt" | "go-on" | "stop";
  reason: string;
}

export interface RunStart {
  id: string;
  name: string;
  dir: string;
  owner: ProcessIdentity;
  rerackVersion: string;
  planFile?: string;
  wrapped?: string;
  loopId?: string;
  /** It runs some steps on an earlier run's install, and makes none of its own. */
  isPartial?: boolean;
  /** The values given by `--set` and `--vary`. */
  vars: Record<string, string>;
  /** The plan's, and those that its configs name. */
  hosts?: Pick<Host, "name" | "role">[];
  /** It has locked some, so they can be held. */
  locksHosts?: boolean;
  outline: StepOutline[];
  maxAttempts: number;
  retention?: RetentionSettings;
}

export interface StepStart {
  stepId: string;
  name: string;
  phase: Phase | "recover";
  /** Its folder, below the run's. */
  dir: string;
  timeoutSeconds?: number;
}

export interface RunEnd {
  status: Exclude<RunStatus, "running">;
  exitCode: number;
  /** Why it ended so, where no step or check says it. */
  message?: string;
  /** It was refused for a release that does not exist, or no longer does. */
  lacksRelease?: boolean;
  /** It was ended because its lock was lost, which says nothing of the build. */
  lostLock?: boolean;
  /** By `--hold-on-failure`. */
  heldUntil?: string;
  kubeconfig?: string;
}

/** The files made to be shared. */
export interface Artifacts {
  bundle?: string;
  report?: string;
  junit?: string;
  /** Why a failed run has no bundle, or only part of one. */
  bundleProblem?: string;
}

export type EventBody =
  | ({ type: "run-started" } & RunStart)
  | { type: "run-resumed"; owner: ProcessIdentity; from?: string; hosts?: string[]; outline: StepOutline[] }
  /** What rerack itself is busy with between steps. The next event of another type ends it. */
  | { type: "activity"; text: string }
  /** `lastPassed` is the version with which the plan last passed. */
  | { type: "release-known"; release: Release; lastPassed?: string }
  | { type: "checks-finished"; results: CheckResult[]; deferred: DeferredCheck[] }
  | { type: "inventory-taken"; hosts: HostInventory[] }
  | { type: "attempt-started"; number: number; workDir: string }
  | ({ type: "step-started" } & StepStart)
  | { type: "step-progress"; progress: Progress; advanced: boolean }
  /** The step has printed nothing, and made no progress, for this long, such as `30m`. It goes on. */
  | { type: "step-stalled"; silence: string }
  | ({ type: "tests-collected" } & TestResults)
  | { type: "step-finished"; outcome: StepOutcome; ending?: Ending }
  | { type: "warning"; message: string }
  | ({ type: "host-key-changed" } & HostKeyChange)
  /** A host answers from another boot than before, and no BMC step of this run made it so. `isPlanned`: a step set out to end that boot. */
  | { type: "host-rebooted"; host: string; isPlanned: boolean }
  | { type: "evidence-captured"; hosts: HostCapture[] }
  | { type: "diagnosed"; diagnosis: Diagnosis }
  | ({ type: "decided" } & Decision)
  | { type: "attempt-finished"; status: StepStatus }
  | ({ type: "run-finished" } & RunEnd)
  | ({ type: "artifacts-saved" } & Artifacts);

/** The line that an event adds to a step's notes, for those that are only that. */
export function noteOf(event: EventBody): string | undefined {
  if (event.type === "host-key-changed") return `${event.host} has a new SSH host key: ${event.to}`;
  if (event.type === "host-rebooted" && !event.isPlanned) return `${event.host} has rebooted`;
  if (event.type === "step-stalled") return `The step has been silent for ${event.silence}`;
  return undefined;
}

/** One line of events.jsonl. Its texts are redacted before it is written. */
export type RunEvent = { v: number; at: string } & EventBody;
