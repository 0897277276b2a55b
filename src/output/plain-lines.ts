import { countOf, someOf } from "../formats/text.ts";
import { formatDuration } from "../formats/units.ts";
import { now as steadyNow } from "../model/clock.ts";
import type { RunEvent } from "../model/event.ts";
import { noteOf } from "../model/event.ts";
import type { Listener } from "../model/listener.ts";
import { type RunState, runningStep, type StepState, secondsOf } from "../model/run-state.ts";
import type { Progress } from "../model/step.ts";
import { checkCountsText, groupChecks } from "./check-groups.ts";
import { clipMiddle } from "./layout.ts";
import { awaitingText, briefly, causeName, endingText, hostCountsText, localTime, varsText } from "./wording.ts";

const HEARTBEAT_MS = 60_000;
const LONGEST_LINE = 600;
/** So many stage changes are told at once; after them, one for each interval that has passed. */
const STAGE_BURST = 20;
const STAGE_INTERVAL_MS = 5000;

/** Tells a run as timestamped lines, for logs. A minute without any brings a line on where the step stands. */
export function createPlainLines(stream: { write(text: string): unknown } = process.stderr, isBrief = false): Listener {
  let heartbeat: NodeJS.Timeout | undefined;
  let toldStage: string | undefined;
  let toldRetry: string | undefined;
  let stageBacklogUntil = 0;
  let isLent = false;

  function say(run: RunState, at: string | number, lines: string[]): void {
    if (lines.length === 0 && heartbeat) return;
    for (const line of lines) stream.write(`[rerack ${localTime(at)}] ${clipMiddle(line, LONGEST_LINE)}\n`);
    clearTimeout(heartbeat);
    heartbeat = setTimeout(() => {
      heartbeat = undefined;
      say(run, steadyNow(), isLent ? [] : [heartbeatLine(run)]);
    }, HEARTBEAT_MS).unref();
  }

  function stageLines(step: StepState): string[] {
    const now = steadyNow();
    const { stage } = step.progress;
    if (
      !stage ||
      stage === toldStage ||
      stage === step.name ||
      stageBacklogUntil - now >= STAGE_BURST * STAGE_INTERVAL_MS
    )
      return [];
    toldStage = stage;
    stageBacklogUntil = Math.max(stageBacklogUntil, now) + STAGE_INTERVAL_MS;
    return [`${step.name}: ${stage}`];
  }

  /** Once for a task: Ansible's own line says that it retries, but not why. */
  function retryLines({ name, progress: { detail, detailSince, retry } }: StepState): string[] {
    if (!retry || detailSince === toldRetry) return [];
    toldRetry = detailSince;
    return [`${name}: "${detail}", ${retry}`];
  }

  return {
    onEvent(event, run) {
      const step = run.attempts.at(-1)?.steps.at(-1);
      if (event.type === "step-started") toldStage = undefined;
      const stepNews = !step
        ? []
        : event.type === "step-progress"
          ? [...stageLines(step), ...retryLines(step)]
          : stepLines(event, run, isBrief ? briefly(step) : step);
      say(run, event.at, [...runLines(event, run), ...stepNews]);
    },
    async lendTerminal() {
      isLent = true;
      return () => {
        isLent = false;
      };
    },
    async close() {
      clearTimeout(heartbeat);
    },
  };
}

function runLines(event: RunEvent, run: RunState): string[] {
  switch (event.type) {
    case "run-started":
      return [`Run ${run.id} of ${run.name} started ${varsText(run.vars) && `with ${varsText(run.vars)}`}`];
    case "run-resumed":
      return [`Run ${run.id} of ${run.name} resumed${event.from ? ` from ${event.from}` : ""}`];
    case "release-known":
      return [`Build ${event.release.version}`];
    case "activity":
      return [event.text];
    case "checks-finished":
      if (event.results.length === 0) return [];
      if (run.attempts.length > 0 && event.results.every(({ status }) => status === "pass" || status === "skip"))
        return [];
      return [
        `Checks: ${checkCountsText(event.results)}`,
        ...groupChecks(event.results)
          .filter(({ status }) => status === "warn")
          .map(({ id, hosts, message, fix }) => {
            const where = hosts.length > 0 ? ` on ${someOf(hosts)}` : "";
            return `Warning from check ${id}${where}: ${message}${fix ? ` Fix: ${fix}` : ""}`;
          }),
      ];
    case "attempt-started":
      return run.maxAttempts > 1 ? [`Attempt ${event.number} of ${run.maxAttempts}`] : [];
    case "warning":
      return [`Warning: ${event.message}`];
    case "host-key-changed":
    case "host-rebooted":
    case "step-stalled":
      return [noteOf(event) ?? []].flat();
    case "evidence-captured": {
      if (event.hosts.length === 0) return [];
      const gaps = event.hosts.filter(({ status }) => status !== "complete");
      const reached = event.hosts.filter(({ status }) => status !== "unreachable");
      const note = gaps.length > 0 ? ` (${someOf(gaps.map(({ name, status }) => `${name} ${status}`))})` : "";
      return [`Captured logs from ${reached.length} of ${countOf(event.hosts.length, "host")}${note}`];
    }
    case "diagnosed":
      return [`Cause (${causeName(event.diagnosis)}): ${event.diagnosis.summary}`];
    case "decided":
      return [event.reason];
    default:
      return [];
  }
}

function stepLines(event: RunEvent, run: RunState, step: StepState): string[] {
  if (event.type === "step-started") {
    const index = run.outline.findIndex(({ id }) => id === step.stepId);
    const usual = run.outline[index]?.usualSeconds ?? 0;
    const notes = [
      index >= 0 && run.outline.length > 1 && `step ${index + 1} of ${run.outline.length}`,
      step.phase !== "steps" && step.phase,
      usual >= 1 && `usually ${formatDuration(usual)}`,
    ].filter(Boolean);
    return [`${step.name}: started${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`];
  }
  if (event.type !== "step-finished") return [];
  const time = formatDuration(secondsOf(step));
  if (step.status === "passed") return [`${step.name}: passed in ${time}`];
  const ending = endingText(step);
  const message = step.status === "failed" && step.outcome?.message ? `: ${step.outcome.message}` : "";
  return [`${step.name}: ${step.status} after ${time}${ending ? ` (${ending})` : ""}${message}`];
}

function heartbeatLine(run: RunState): string {
  const step = runningStep(run);
  if (!step) return `Still running${run.activity ? `: ${run.activity}` : ""}`;
  const quiet = formatDuration(secondsOf({ startedAt: step.advancedAt }));
  const times = `still running after ${formatDuration(secondsOf(step))}, last progress ${quiet} ago`;
  return [`${step.name}: ${times}`, ...progressParts(step.progress)].join("; ");
}

function progressParts({
  stage,
  position,
  percent,
  detail,
  detailSince,
  retry,
  hosts,
  awaiting,
  deadline,
}: Progress): string[] {
  const left = deadline ? (Date.parse(deadline) - Date.now()) / 1000 : 0;
  return [
    stage,
    position,
    percent !== undefined && `${Math.floor(percent)}%`,
    detail && detailSince ? `${detail} for ${formatDuration(secondsOf({ startedAt: detailSince }))}` : detail,
    retry,
    hosts && hostCountsText(hosts),
    awaiting?.length && awaitingText(awaiting),
    left > 0 && `gives up in ${formatDuration(left)}`,
  ].filter((part): part is string => Boolean(part));
}
