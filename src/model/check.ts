import type { Lab } from "./lab.ts";
import type { Host } from "./plan.ts";

export type CheckStatus = "pass" | "warn" | "fail" | "skip";

export interface Verdict {
  status: CheckStatus;
  message: string;
  fix?: string;
  host?: string;
  file?: string;
  line?: number;
  /** All that a wrapped tool said of the fault, for a refusal to show in its place. */
  output?: string;
  /** With `skip`: the probe needs what an earlier step makes, and runs again just before the step it guards. */
  later?: boolean;
}

export interface CheckResult extends Omit<Verdict, "later"> {
  id: string;
}

/** A check that runs just before the step that it guards. */
export interface DeferredCheck {
  id: string;
  stepId: string;
}

/**
 * `input` reads files and runs local tools; every other stage uses the network and is skipped offline.
 * `host` needs an OS that answers. `leftover` is judged after the cleanup, where the plan has one.
 */
export type CheckStage = "input" | "lab" | "host" | "leftover";

/** Why the checks run now. */
export type CheckTrigger =
  | { type: "start" }
  | { type: "after-cleanup" }
  | { type: "before-step"; stepId: string }
  /** The plan says that these hosts are up by now, so silence is a failure. */
  | { type: "check-step"; hosts: Host[] };

/** One concurrent piece of a check, such as its part for one host. It must change nothing. */
export interface Probe {
  host?: string;
  /** The id of the step that this probe guards. */
  guards?: string;
  /** Where the plan's check timeout does not fit. */
  timeoutSeconds?: number;
  run(signal: AbortSignal): Promise<Verdict | Verdict[]>;
}

export interface Check {
  id: string;
  /** One line for `check --list` and the docs. */
  summary: string;
  stage: CheckStage;
  /** Empty where the check is not relevant. Quick, and contacts nothing. */
  probes(lab: Lab, trigger: CheckTrigger): Probe[] | Promise<Probe[]>;
}
