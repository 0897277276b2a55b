import { lastLine } from "../formats/last-line.ts";
import { someOf } from "../formats/text.ts";
import type { LoopState } from "../model/loop.ts";
import type { NotifySettings } from "../model/plan.ts";
import { lastFailure, type RunState, testCounts } from "../model/run-state.ts";
import type { Secrets } from "../model/secrets.ts";
import { runProgram } from "../process/run-program.ts";
import { badHosts, badHostText } from "./bad-hosts.ts";
import { loopJson, runJson } from "./json.ts";
import { clipMiddle } from "./layout.ts";
import { failuresByCause } from "./loop-statistics.ts";
import { loopHeadline } from "./loop-text.ts";
import { postToWebhook } from "./webhook.ts";
import { buildText, causeName, endingText, testCountsText, varsText, verdictText } from "./wording.ts";

const TIMEOUT_SECONDS = 20;
const LONGEST_LINE = 400;
const SHOWN_ITEMS = 5;

interface NotifyOptions {
  settings: Omit<NotifySettings, "on">;
  /** `RERACK_HOME`, which `baseUrl` stands for. */
  home?: string;
  secrets: Secrets;
  cwd: string;
  env?: Record<string, string>;
  /** For the webhook with its retries, and for the command. */
  timeoutSeconds?: number;
}

type Line = string | false | undefined;

/** Never throws. Gives a warning for each way that did not work. */
export function notifyRun(run: RunState, options: NotifyOptions): Promise<string[]> {
  const step = lastFailure(run);
  const diagnosis = step?.diagnosis;
  const ending = step && endingText(step);
  const failedChecks = run.checks.filter(({ status }) => status === "fail").slice(0, SHOWN_ITEMS);
  const lines = [
    `rerack: ${run.name} ${verdictText(run)} (run ${run.id})`,
    labelled("Build", buildText(run)),
    labelled("Values", varsText(run.vars)),
    step && `Step: ${step.name}${ending ? ` (${ending})` : ""}`,
    labelled("Hosts", someOf(step?.outcome?.failedHosts ?? [])),
    ...failedChecks.map(({ id, host, message }) => `Check ${id}${host ? ` on ${host}` : ""}: ${message}`),
    diagnosis ? `Cause: ${diagnosis.summary} (${causeName(diagnosis)})` : labelled("Cause", run.message),
    labelled("Tests", testCountsText(testCounts(run))),
    step?.phase === "tests" && step.outcome?.message,
    labelled("Evidence", diagnosis?.evidence[0]?.text),
    labelled("Fix", diagnosis?.fix),
    labelled("Bundle", linkTo(run.bundle, options)),
    labelled("Report", linkTo(run.report, options)),
  ];
  return notify(lines, { event: "run", run: runJson(run) }, options);
}

export function notifyLoop(loop: LoopState, options: NotifyOptions): Promise<string[]> {
  const causes = failuresByCause(loop.runs).slice(0, SHOWN_ITEMS);
  const lines = [
    `rerack: ${loopHeadline(loop)}`,
    ...causes.map(({ name, runs }) => `${runs.length} x ${name}${runs[0]?.summary ? ` (${runs[0].summary})` : ""}`),
    ...badHosts(loop).map(badHostText),
    labelled("Ended", loop.reason),
    labelled("Report", linkTo(loop.report, options)),
  ];
  return notify(lines, { event: "loop", loop: loopJson(loop) }, options);
}

/** Work that goes on, but has got nowhere for long. */
export function notifyStall(
  stalled: { run: RunState } | { loop: LoopState },
  why: string,
  options: NotifyOptions,
): Promise<string[]> {
  const [kind, { id, name }] = "run" in stalled ? ["run", stalled.run] : ["loop", stalled.loop];
  const document = "run" in stalled ? { run: runJson(stalled.run) } : { loop: loopJson(stalled.loop) };
  const lines = [`rerack: ${name} has stalled (${kind} ${id})`, why, `See: rerack show ${id}`];
  return notify(lines, { event: "stalled", ...document }, options);
}

function linkTo(file: string | undefined, { settings: { baseUrl }, home }: NotifyOptions): string | undefined {
  if (!baseUrl || !home || !file?.startsWith(`${home}/`)) return file;
  return baseUrl.replace(/\/+$/, "") + encodeURI(file.slice(home.length));
}

function labelled(label: string, text: string | undefined): Line {
  return text && `${label}: ${text}`;
}

async function notify(lines: Line[], document: object, options: NotifyOptions): Promise<string[]> {
  const { settings, secrets, timeoutSeconds = TIMEOUT_SECONDS } = options;
  // Redaction comes first: a secret that is cut in two would not be recognised.
  const shorten = (text: string): string => clipMiddle(secrets.redact(text), LONGEST_LINE);
  const text = lines.flatMap((line) => (line ? [shorten(line)] : [])).join("\n");
  const stdin = JSON.stringify({ text, ...document }, (_key, value: unknown) =>
    typeof value === "string" ? secrets.redact(value) : value,
  );
  const [webhookProblem, commandProblem] = await Promise.all([
    settings.webhook && postToWebhook(settings.webhook, text, timeoutSeconds, options.env),
    settings.command && pipeToCommand(settings.command, `${stdin}\n`, { ...options, timeoutSeconds }),
  ]);
  return [
    webhookProblem && `No notification was sent: notify.webhook ${webhookProblem}`,
    commandProblem && `No notification was sent: notify.command ${commandProblem}`,
  ].flatMap((warning) => (warning ? [shorten(warning)] : []));
}

async function pipeToCommand(
  command: string[],
  stdin: string,
  { cwd, env, timeoutSeconds }: NotifyOptions,
): Promise<Line> {
  const result = await runProgram(command, { cwd, env, stdin, timeoutSeconds }).catch(() => undefined);
  if (!result) return "could not be started";
  if (result.timedOut) return `did not finish within ${timeoutSeconds}s`;
  if (result.exitCode === 0) return undefined;
  const said = lastLine(result.stderr);
  return `failed${result.exitCode ? ` with exit code ${result.exitCode}` : ""}${said && `: ${said}`}`;
}
