import type { Action } from "./diagnosis.ts";

/** Where something stands in a user's file. */
export interface Place {
  file: string;
  line?: number;
}

/** Paths are absolute and secrets are already read. */
export interface SshSettings {
  user?: string;
  key?: string;
  port?: number;
  /** `[user@]host[:port]`, several separated by commas, as for `ssh -J`. */
  jump?: string;
  password?: string;
  becomePassword?: string;
  knownHosts?: string;
  /** Further arguments of the `ssh` program, such as an inventory's `ansible_ssh_common_args`. */
  options?: string[];
}

export interface Bmc {
  /** As install-config spells it. */
  address: string;
  username?: string;
  password?: string;
  disableCertificateVerification?: boolean;
  /** Path of a PEM file. */
  ca?: string;
  /** SHA-256 of the BMC's certificate. */
  fingerprint?: string;
  /** IPMI only. */
  cipherSuite?: number;
}

export interface Disk {
  path: string;
  /** Confirms a name that can move between boots. */
  serial?: string;
}

export const ROLES = ["bootstrap", "master", "arbiter", "worker"] as const;
export type Role = (typeof ROLES)[number];

export interface Host {
  name: string;
  role?: Role;
  /** Without one, SSH uses the name. */
  address?: string;
  /** Already merged with the plan's `ssh` block. */
  ssh: SshSettings;
  /** An inventory host with a local connection: its commands run here, without SSH. */
  local?: boolean;
  bmc?: Bmc;
  disks: Disk[];
  /** Those that a config gives it. */
  macs?: { mac: string; place: Place }[];
  place?: Place;
}

/** Host names, roles or `all`. */
export type HostSelector = string[];

export const PHASES = ["prepare", "cleanup", "steps", "tests", "finally"] as const;
export type Phase = (typeof PHASES)[number];

/** What a step's kind declares of it, so that no other code has to know kinds by name. */
export interface StepTraits {
  /** It runs a program of the user's, which may make any file or start any host. */
  runsUsersProgram?: boolean;
  /** It writes files outside the attempt's work folder. */
  writesOutsideWorkDir?: boolean;
  switchesPower?: boolean;
  /** It starts its hosts afresh, through their BMCs. */
  bootsHosts?: boolean;
  /** It has its hosts' own systems restart. */
  rebootsHosts?: boolean;
  /** It waits until its hosts are up. */
  awaitsHosts?: boolean;
  wipesDisks?: boolean;
  /** It frees a BMC that is stuck. */
  mendsBmcs?: boolean;
  needsRoot?: boolean;
  /** It runs a cluster's installer, whose configs may name hosts and BMCs. */
  runsInstaller?: boolean;
  /** That installer boots the cluster's nodes by itself. */
  bootsNodes?: boolean;
  /** It waits for nodes that something else has booted. */
  awaitsNodes?: boolean;
}

export interface Step<Config = unknown> {
  /** See step-id.ts. */
  id: string;
  /** The key of its step kind. */
  kind: string;
  name: string;
  /** What the kind's schema made of the step. */
  config: Config;
  /** The hosts that it names. */
  hosts: HostSelector;
  traits: StepTraits;
  timeoutSeconds?: number;
  env: Record<string, string>;
  onFailure?: Action;
  recover: Step[];
  reinstalls: HostSelector;
  /** Patterns of the files that a test leaves, from the plan's folder. */
  junit?: string[];
  artifacts?: string[];
  place?: Place;
}

export interface RetrySettings {
  attempts: number;
  repeats: number;
  delaySeconds: number;
  /** By signature id or category. */
  rules: Record<string, Action>;
  /** Whether a wait that timed out while the install still advanced is run again. */
  extendWaits: boolean;
}

export interface CollectSettings {
  files: string[];
  commands: string[][];
  hostTimeoutSeconds: number;
  timeoutSeconds: number;
  maxFileBytes: number;
  /** For each log of a step, in the run's folder. */
  maxLogBytes: number;
  gatherBootstrap: boolean;
  mustGather: boolean;
}

export interface WatchSettings {
  files: string[];
  earlyStop: boolean;
  /** How long a fault that may clear must last, with no progress, before it ends the step. */
  patienceSeconds: number;
  stalledAfterSeconds: number;
}

/** A command of the user's that must exit 0. */
export interface CommandCheck {
  id: string;
  command: string[];
  /** Without hosts it runs on this machine. */
  hosts?: HostSelector;
  become: boolean;
  severity: "fail" | "warn";
  fix?: string;
  timeoutSeconds?: number;
  place?: Place;
}

export const NOTIFY_EVENTS = ["failed", "refused", "stalled", "passed"] as const;

export interface NotifySettings {
  on: (typeof NOTIFY_EVENTS)[number][];
  baseUrl?: string;
  webhook?: string;
  command?: string[];
}

export interface RetentionSettings {
  runs: number;
  ageSeconds: number;
  bytes: number;
}

/** The build that a run installs. */
export interface Release {
  version: string;
  /** By digest, where rerack has looked it up. */
  image: string;
  /** Where its tools come from. Absent for the user's own installer. */
  origin?: "mirror" | "registry";
}

export interface Plan {
  name: string;
  /** Absent for a wrapper's plan. */
  file?: string;
  /** Steps run here, and relative paths start here. */
  dir: string;
  /** The tool whose single call this plan stands for. Its arguments must then pass on untouched. */
  wrapped?: string;
  /** The file or folder given to `rerack check`, where that is no plan. Such a plan has no steps. */
  inspected?: string;
  vars: Record<string, string>;
  tools: Record<string, string>;
  assets?: string;
  ssh: SshSettings;
  /** Only these are meant by `all`. Products fill in missing fields from their configs. */
  hosts: Host[];
  /** Those that `--without` has taken from `hosts`. */
  leftOut?: Host[];
  prepare: Step[];
  cleanup: Step[];
  steps: Step[];
  /** Every one runs once `steps` have passed. Their failures are never diagnosed or retried. */
  tests: Step[];
  /** After the run's last attempt. They cannot change its verdict. */
  finally: Step[];
  /** For `--only`: the steps to run, and the work folder and build of the install that they run on. */
  only?: { stepIds: string[]; workDir?: string; release?: Release };
  /** `--release`, which overrules the name in the product's section. */
  release?: string;
  retry: RetrySettings;
  collect: CollectSettings;
  watch: WatchSettings;
  checks: CommandCheck[];
  checkTimeoutSeconds: number;
  /** The site's own folders of signatures. */
  signatures: string[];
  notify: NotifySettings;
  retention: RetentionSettings;
  /** Each product's own section, by product name, as its `settings` schema made it. */
  settings: Record<string, unknown>;
  /** The values of passwords and secret-named variables. */
  secrets: string[];
}

/** Variables that only an attempt knows. Before that, they stand in a plan's strings as `${NAME}`. */
export const ATTEMPT_VARIABLES = [
  "RERACK_ATTEMPT",
  "RERACK_WORK_DIR",
  "RERACK_PREVIOUS_WORK_DIR",
  "RERACK_SERVE_URL",
  "RERACK_RELEASE",
  "RERACK_RELEASE_IMAGE",
  "RERACK_LIVE_ISO",
  "RERACK_WIPE_ISO",
  "RERACK_OUTPUT",
  "RERACK_STATUS",
  "KUBECONFIG",
] as const;

export interface PlanSource {
  plan: Plan;
  /** The same plan, with an attempt's variables filled in. */
  fill(variables: Record<string, string>): Plan;
}

export function awaitsAttempt(text: string): boolean {
  return ATTEMPT_VARIABLES.some((name) => text.includes(`\${${name}}`));
}

/** A step with `forEach` gets these for each of its hosts. Until then they stand in its strings as `${NAME}`. */
export const HOST_VARIABLES = ["RERACK_HOST", "RERACK_HOST_ADDRESS", "RERACK_HOST_ROLE"] as const;

/** The steps of an attempt in which nothing fails. */
export function mainSteps(plan: Plan): Step[] {
  const steps = [...plan.prepare, ...plan.cleanup, ...plan.steps, ...plan.tests];
  return plan.only ? steps.filter(({ id }) => plan.only?.stepIds.includes(id)) : steps;
}

/** Every step in the order of the plan, each followed by its `recover` steps. */
export function allSteps(plan: Plan): Step[] {
  return PHASES.flatMap((phase) => plan[phase]).flatMap(withRecovery);
}

/** The same, but only those that this run may get to. */
export function stepsOfRun(plan: Plan): Step[] {
  return [...mainSteps(plan), ...plan.finally].flatMap(withRecovery);
}

function withRecovery(step: Step): Step[] {
  return [step, ...step.recover];
}

/** Whether any step names this variable. */
export function usesVariable(plan: Plan, name: string): boolean {
  return JSON.stringify(stepsOfRun(plan).map(({ config, env }) => [config, env])).includes(name);
}

export function selectHosts(hosts: Host[], selector: HostSelector): Host[] {
  return hosts.filter((host) => selector.some((word) => word === "all" || word === host.name || word === host.role));
}
