import * as z from "zod";
import {
  argumentList,
  duration,
  flag,
  hostSelector,
  oneOrMany,
  size,
  text,
  timeout,
  wholeNumber,
} from "../formats/schema-parts.ts";
import { ACTIONS } from "../model/diagnosis.ts";
import { NOTIFY_EVENTS, ROLES } from "../model/plan.ts";
import type { Product } from "../model/product.ts";
import { VARIABLE_NAME } from "./variables.ts";

const PLAN_VERSION = 1;

const secret = z.union([text, z.strictObject({ env: text }), z.strictObject({ file: text })], {
  error: "expected { env: NAME }, { file: PATH } or a string",
});
export type WrittenSecret = z.infer<typeof secret>;

const variables = z.record(z.string().regex(VARIABLE_NAME, "expected a name of letters, digits and _"), z.string());
const action = z.enum(ACTIONS);
const notAnOption = text.regex(/^[^-\s]\S*$/, "expected one word that does not start with -");

const ssh = z.strictObject({
  user: notAnOption.optional().describe("The login."),
  key: text.optional().describe("A private key file. Your agent, default keys and ssh config are used too."),
  port: wholeNumber(1, 65_535).optional().describe("The SSH port."),
  jump: notAnOption.optional().describe("Jump hosts, as for `ssh -J`."),
  password: secret.optional().describe("The login's password."),
  becomePassword: secret.optional().describe("The password for sudo."),
  knownHosts: text.optional().describe("A known_hosts file in place of your own. It is never edited."),
});
export type WrittenSsh = z.infer<typeof ssh>;

const bmc = z.strictObject({
  address: text.optional().describe("As install-config spells it."),
  username: text.optional().describe("The BMC login."),
  password: secret.optional().describe("The BMC password."),
  disableCertificateVerification: flag.optional().describe("Accept any TLS certificate."),
  ca: text.optional().describe("A PEM file that the BMC's certificate must chain to."),
  fingerprint: text.optional().describe("The SHA-256 fingerprint of the BMC's certificate."),
  cipherSuite: wholeNumber(0, 17).optional().describe("The IPMI cipher suite. Default: 17, then 3."),
});

const disk = z.union([text.transform((path) => ({ path })), z.strictObject({ path: text, serial: text.optional() })], {
  error: "expected a path, or { path, serial }",
});

const host = z.strictObject({
  name: text.describe("How steps and reports name the host."),
  role: z.enum(ROLES).optional().describe("Steps can choose hosts by role."),
  address: notAnOption.optional().describe("For SSH. Default: from the configs or the inventory, else the name."),
  ssh: ssh.optional().describe("Overrules the plan's `ssh`, key by key."),
  bmc: bmc.optional().describe("For the steps that power and boot the host, and for its serial console."),
  disks: z.array(disk).default([]).describe("The only disks that `wipe` may touch."),
});
export type WrittenHost = z.infer<typeof host>;

const files = oneOrMany(text, "a path, or a list of paths");
const steps = z.array(z.unknown(), { error: "expected a list of steps, each starting with a dash" });

/** The keys that every step may have, beside those of its kind. */
export const commonStep = z.object({
  name: text.optional().describe("Shown in place of the command."),
  timeout: timeout.optional().describe("Ends the step and all its processes after this time."),
  env: variables.default({}).describe("Further environment variables."),
  onFailure: action.optional().describe("Overrules the diagnosis and `retry.rules`."),
  recover: steps.default([]).describe("Steps that clear leftovers before this one is repeated."),
  reinstalls: hostSelector.optional().describe("Hosts that get a new OS, so that their SSH host keys may change."),
  junit: files.optional().describe("For a test: the JUnit files that it writes. `*` and `**` match."),
  artifacts: files.optional().describe("For a test: files and folders to keep with the run."),
});

const commandCheck = z.strictObject({
  name: text.optional().describe("Gives the check its id, `plan-NAME`."),
  command: argumentList.describe("Must exit 0."),
  hosts: hostSelector.optional().describe("Run it on these hosts, not on this machine."),
  become: flag.default(false).describe("Run it as root on the hosts."),
  severity: z.enum(["fail", "warn"]).default("fail").describe("Whether a failure refuses the run."),
  fix: text.optional().describe("What to tell the user when it fails."),
  timeout: timeout.optional().describe("Default: `checkTimeout`."),
});

const retry = z.strictObject({
  attempts: wholeNumber(1, 1000).prefault(1).describe("Attempts in a run."),
  repeats: wholeNumber(0, 1000).prefault(2).describe("Repeats of a step in one attempt."),
  delay: duration.prefault("0s").describe("The pause before a repeat or a new attempt."),
  rules: z.record(z.string(), action).default({}).describe("An action by signature id or category."),
});

const collect = z.strictObject({
  files: z.array(text).default([]).describe("Further files to take from each host."),
  commands: z.array(argumentList).default([]).describe("Further commands to run on each host."),
  hostTimeout: timeout.prefault("2m").describe("The time for one host."),
  timeout: timeout.prefault("10m").describe("The time for the whole capture."),
  maxFileSize: size.prefault("20MB").describe("A longer captured log keeps its start and its end."),
  maxLogSize: size.prefault("200MB").describe("A step's longer stdout or stderr keeps its start and its end."),
  gatherBootstrap: flag.default(false).describe("Also run the installer's `gather bootstrap`."),
  mustGather: flag.default(false).describe("Also run `oc adm must-gather`."),
});

const watch = z.strictObject({
  files: z.array(text).default([]).describe("Further files to follow on each host during a step."),
  earlyStop: flag.prefault(true).describe("End a step as soon as a log shows that it is lost."),
  patience: timeout.prefault("10m").describe("How long a fault that may clear must last, with no progress."),
  stalledAfter: timeout
    .prefault("30m")
    .describe("Notify of a step that prints nothing, or a loop whose runs are refused, for this long."),
});

const notify = z.strictObject({
  webhook: secret.optional().describe("A Slack-compatible URL. It gets the events in `on`, and each loop's end."),
  command: argumentList.optional().describe("A command that gets each notification as JSON on stdin."),
  on: oneOrMany(z.enum(NOTIFY_EVENTS), `${NOTIFY_EVENTS.join(", ")}, or a list of them`)
    .prefault(["failed", "refused", "stalled"])
    .describe("When to notify: any of `failed`, `refused`, `stalled` and `passed`."),
  baseUrl: text
    .refine((url) => /^https?:\/\/\S+$/.test(url), "expected a URL that starts with https:// or http://")
    .optional()
    .describe("Where a web server shows RERACK_HOME. Notifications then link to reports and bundles."),
});

const retention = z.strictObject({
  runs: wholeNumber(1, 1_000_000).prefault(1000).describe("Runs of this plan to keep."),
  age: timeout.prefault("90d").describe("Older runs are removed."),
  size: size.prefault("20GB").describe("The disk space for this plan's runs."),
});

const plan = z.strictObject({
  version: z
    .literal([PLAN_VERSION, String(PLAN_VERSION)], {
      error: ({ input }) =>
        input === undefined
          ? `missing; start the plan with "version: ${PLAN_VERSION}"`
          : `expected ${PLAN_VERSION}, the only version that this rerack reads`,
    })
    .describe("The plan format: always 1."),
  include: files.optional().describe("Files of keys that several plans share. This file's own keys win."),
  name: text.optional().describe("Default: the name of the plan's file or folder."),
  vars: variables.default({}).describe("Defaults for `${NAME}`. `--set` and the environment overrule them."),
  tools: z.record(z.string(), text).default({}).describe("The path of each program. Default: PATH."),
  assets: text.optional().describe("A folder that is copied into each attempt's work folder."),
  ssh: ssh.default({}).describe("How to log in to the hosts."),
  hosts: z.array(host).default([]).describe("The servers. `all` means these."),
  checks: z.array(commandCheck).default([]).describe("Your own pre-checks."),
  checkTimeout: timeout.prefault("10s").describe("The time for one check on one host."),
  prepare: steps.default([]).describe("Steps that touch no host. They run before the cleanup."),
  cleanup: steps.default([]).describe("Steps that make used hardware clean. They run in every attempt."),
  steps: steps.min(1, "expected at least one step").describe("The install."),
  tests: steps.default([]).describe("Run once `steps` have passed. Every one runs, and none is diagnosed or retried."),
  finally: steps.default([]).describe("Run last, whatever happened. They cannot change the verdict."),
  retry: retry.prefault({}).describe("What happens after a failure."),
  collect: collect.prefault({}).describe("What is captured after a failure."),
  watch: watch.prefault({}).describe("What is followed during a step."),
  signatures: oneOrMany(text, "a folder, or a list of folders").default([]).describe("Folders of your own signatures."),
  notify: notify.prefault({}).describe("Where notifications go."),
  retention: retention.prefault({}).describe("Which finished runs are kept."),
});
export type WrittenPlan = z.infer<typeof plan> & Record<string, unknown>;

export const planSections = plan.shape;

/** Steps are left unread here: each is read by its own kind. */
export function planSchema(products: Product[]): z.ZodObject {
  const sections = products.flatMap(({ name, settings }) => (settings ? [[name, settings.optional()]] : []));
  return plan.extend(Object.fromEntries(sections));
}

/** A plan that sets nothing, and has no steps. */
export function defaultPlan(): WrittenPlan {
  return { ...plan.parse({ version: PLAN_VERSION, steps: [null] }), steps: [] };
}
