import type { ZodType } from "zod";
import type { Check } from "./check.ts";
import type { EvidenceList, WatchTarget } from "./evidence.ts";
import type { HostInventory } from "./inventory.ts";
import type { Lab } from "./lab.ts";
import type { Host, Plan, Step } from "./plan.ts";
import type { Releases } from "./release.ts";
import type { StepKind } from "./step.ts";

/** What a product's configs and inventories say of the lab. */
export interface ConfigFacts {
  hosts?: Host[];
  secrets?: string[];
}

export interface ConfigReading {
  /** A run starts without checks, so what is slow to learn may wait until something needs it. */
  isUnchecked?: boolean;
}

/** The failure that evidence is captured for. Empty for `rerack collect`. */
export interface FailedStep {
  step?: Step;
  stepDir?: string;
  failedHosts?: string[];
}

/** How a tool is wrapped. */
export interface Wrapper {
  /** The tool's name, which is also its step kind's key. */
  tool: string;
  /** Calls that install nothing, and questionnaires, run straight through. */
  runsStraightThrough(args: string[], where: { cwd: string; attended: boolean }): boolean;
  /** The user has chosen the form of the tool's output, so no live list takes its place. */
  isStdoutItsOwn?(where: { cwd: string; env: Record<string, string> }): boolean;
}

/** All that rerack knows of one product. Only its step kinds, `settings`, `releases` and `wrapper` are used where it does not apply. */
export interface Product {
  name: string;
  stepKinds?: StepKind[];
  /** Those that rerack adds to a plan, and no plan can name. */
  ownStepKinds?: StepKind[];
  wrapper?: Wrapper;
  /** The schema of the plan key that has the product's name. */
  settings?: ZodType;
  /** How to get each program that the product needs. */
  toolHints?: Record<string, string>;
  /** Whether the plan uses the product, or `plan.inspected` is one of its files. Quick. */
  appliesTo(plan: Plan): boolean;
  /** Never throws on a bad config (the checks say that), and contacts nothing. Called again before each capture. */
  readConfigs?(lab: Lab, reading?: ConfigReading): Promise<ConfigFacts>;
  releases?: Releases;
  checks?: Check[];
  /** Further variables for the steps of an attempt. */
  variables?(plan: Plan, workDir: string): Record<string, string>;
  /** Takes `plan.leftOut` out of the attempt's configs, before each step. Gives the reason where that cannot be done. */
  leaveOut?(lab: Lab): Promise<string | undefined>;
  /** What makes an attempt unfit to be resumed, such as expired certificates. */
  resumeObstacle?(lab: Lab): Promise<string | undefined>;
  /** What the hosts are made of, for the record. It only reads. */
  inventory?(lab: Lab, signal: AbortSignal): Promise<HostInventory[]>;
  watch?(step: Step, lab: Lab): WatchTarget[] | Promise<WatchTarget[]>;
  /** A sentence on what can be seen of a silent host from outside. Only reads, and never throws. */
  describeHost?(host: Host, lab: Lab, signal: AbortSignal): Promise<string | undefined>;
  evidence?(lab: Lab, failedStep: FailedStep): EvidenceList | Promise<EvidenceList>;
}
