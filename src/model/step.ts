import type { ZodType } from "zod";
import type { CheckResult } from "./check.ts";
import type { Finding } from "./diagnosis.ts";
import type { Lab } from "./lab.ts";
import type { Host, HostSelector, Plan, Step, StepTraits } from "./plan.ts";

export interface HostCounts {
  total: number;
  ok: number;
  changed: number;
  failed: number;
  unreachable: number;
  skipped: number;
  ignored: number;
  rescued: number;
}

/** Where a step stands. Each report replaces the last. */
export interface Progress {
  /** The large unit: an installer stage, a play, a phase. */
  stage?: string;
  /** How far it is, in the tool's own units: "play 1 of 3, task 4". */
  position?: string;
  /** The small one: a role and task, the last line printed. */
  detail?: string;
  /** When that began, in RFC 3339. */
  detailSince?: string;
  /** Why the tool is trying it again. */
  retry?: string;
  percent?: number;
  /** When the tool will give up by itself, in RFC 3339. */
  deadline?: string;
  /** Operators or hosts still awaited. */
  awaiting?: string[];
  hosts?: Partial<HostCounts>;
}

/** How the tasks ended on one host. */
export interface HostRecap extends Omit<HostCounts, "total"> {
  host: string;
}

export interface Timing {
  name: string;
  seconds: number;
}

export interface StepOutcome {
  passed: boolean;
  /** The tool's own code, even where `passed` disagrees with it. */
  exitCode?: number;
  /** One line on what failed, such as the task and host. */
  message?: string;
  /** The same without the tool's own words. */
  briefMessage?: string;
  failedHosts?: string[];
  /** Those that `resume --failed-hosts` goes on with: the failed ones, and any that the failure kept from finishing. */
  hostsLeft?: string[];
  /** `FILE:LINE` of the task that failed. */
  place?: string;
  recap?: HostRecap[];
  /** The cause, where the step knows it better than any log. */
  finding?: Finding;
  /** Some of its work may still be going on, so nothing may follow it. */
  mayStillRun?: boolean;
  /** The tool gave up waiting by itself. The engine runs it again if the install still advanced. */
  waitExpired?: boolean;
  /** An installer has reported the cluster complete. */
  clusterComplete?: boolean;
  /** Of the tasks or the stages. */
  timings?: Timing[];
}

export type OutputStream = "stdout" | "stderr";

export interface ToolCall {
  /** The program's path, then its arguments. */
  command: string[];
  /** Beside the lab's and the step's. */
  env?: Record<string, string>;
  /** Keep the terminal as stdin, for prompts. Unattended, only a wrapped tool keeps its stdin. */
  interactive?: boolean;
  /** Sees all output as it is written. Leave out where it is not needed: the logs are then not read. */
  onOutput?(stream: OutputStream, chunk: Buffer): void;
}

export type Release = () => void | Promise<void>;

/** Which boot each host is in. It outlasts `resume`. */
export interface Boots {
  /** Asks the host. Gives false while it is still in a boot that a step has set out to end. Throws `SshError`. */
  isUp(host: Host, signal: AbortSignal): Promise<boolean>;
  /** The host's present boot is about to end. Throws `SshError`. */
  expectNew(host: Host, signal: AbortSignal): Promise<void>;
  /** Its power is cut, so whatever answers next is a new boot. */
  forget(host: Host): void;
}

export interface StepContext {
  lab: Lab;
  attempt: number;
  workDir: string;
  /** A new folder for this one execution. It is diagnosed and bundled, except for names that start with a dot. */
  stepDir: string;
  /** Aborted by a timeout, an early stop or an interruption. The step must then return soon. */
  signal: AbortSignal;
  /** The failure that this execution repeats. */
  repeats?: StepOutcome;
  /** From `resume --failed-hosts`. */
  onlyHosts?: string[];
  /** Cheap, so call it on every change. Pass `advanced: false` for news that is no sign of progress. */
  report(progress: Progress, options?: { advanced?: boolean }): void;
  warn(message: string): void;
  /** Prints a part of the tool's output that its user must see. Absent unless a display hides that output. */
  show?(text: string): void;
  /** Adds a line to the step's stdout.log, for steps that run no tool. */
  log(line: string): void;
  /**
   * Runs the step's one tool in the plan's folder, into stdout.log and stderr.log, and gives its exit code (128 + N
   * for signal N). It ends the whole process tree on abort. After `resume` the step runs again with the same
   * `stepDir`, and this call then picks up the tool that is already there.
   */
  runTool(call: ToolCall): Promise<number>;
  /** A JSON value that is made once for this execution, and is the same after `resume`. */
  remember<Value>(key: string, create: () => Value | Promise<Value>): Promise<Value>;
  /** Hides the live display and shows the tool's output, until the returned function is called. */
  lendTerminal(): Promise<() => void>;
  /** Settles once all that the tool has printed so far is passed on. */
  awaitOutput(): Promise<void>;
  /** Sets one of the attempt's variables for the steps that follow. */
  setVariable(name: string, value: string): void;
  /** Keeps something, such as a served file, until the attempt ends. */
  onAttemptEnd(release: Release): void;
  /**
   * Keeps something beyond the attempt, and in a loop beyond the run, in place of what had this name. Without
   * `release`, it only ends that.
   */
  keep(name: string, release?: Release): Promise<void>;
  boots: Boots;
  /** Runs and records the host checks. */
  checkHosts(hosts: Host[]): Promise<CheckResult[]>;
}

/** In the folder of a step that has started something on hosts which outlives rerack. */
export const ON_HOSTS_FILE = ".on-hosts";

export interface WorkOnHosts {
  /** True also for a while where a host does not answer. */
  isRunning(): Promise<boolean>;
  end(): Promise<void>;
}

export interface StepKind<Config = unknown> {
  /** The plan key that selects it. */
  key: string;
  /** One line for the docs. */
  summary: string;
  /** A strict object schema: `key` itself, and any keys beside it that only this kind has. */
  schema: ZodType<Config>;
  /** The value of `key` is a list of arguments, or a string to be split into one. */
  takesArguments?: boolean;
  /** The name of a step that has none. */
  title(config: Config): string;
  defaultTimeoutSeconds?(config: Config): number | undefined;
  /** The hosts that the step names, so that a wrong name is caught with the plan. */
  hosts?(config: Config): HostSelector | undefined;
  traits?(config: Config): StepTraits;
  /** The step gives its hosts a new OS. */
  reinstalls?(config: Config): boolean;
  /** The step wipes, powers or boots, so the plan needs consent. */
  destructive?: boolean;
  /** The programs that must be installed here. */
  tools?(step: Step<Config>, plan: Plan): string[];
  /** What it would do, for consent and `--dry-run`. Changes nothing, and contacts nothing when the lab is offline. */
  preview(step: Step<Config>, lab: Lab): Promise<string[]>;
  run(step: Step<Config>, context: StepContext): Promise<StepOutcome>;
  /** After `resume`, brings back what a finished step had left running. It gets the earlier `stepDir`. */
  restore?(step: Step<Config>, context: StepContext): Promise<void>;
  /** For a kind that writes `ON_HOSTS_FILE`. The hosts stay locked while that work runs, also without its rerack. */
  workOnHosts?(step: Step<Config>, lab: Lab, stepDir: string): WorkOnHosts;
  /** Whether a repeat is safe after this failure. By default it is, except after a timeout. */
  canRepeat?(config: Config, failure: { outcome: StepOutcome; timedOut: boolean }): boolean;
}
