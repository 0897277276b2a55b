import { formatDuration, utcTime } from "../../formats/units.ts";
import type { AttemptState, RunState, StepState } from "../../model/run-state.ts";
import { type Content, markup } from "../markup.ts";
import { causeName, endingText, secondsIn, statusIn, stepTitle } from "../wording.ts";
import { bar } from "./charts.ts";
import { badge, details, section, table } from "./page.ts";
import { evidenceLine } from "./verdict.ts";

/** Every execution of a step, as a bar on the time scale of the whole run. */
export function timelineSection(run: RunState): Content {
  const attempts = run.attempts.filter(({ steps }) => steps.length > 0);
  return (
    attempts.length > 0 &&
    section(
      "Timeline",
      attempts.map((attempt) => attemptTable(run, attempt)),
    )
  );
}

function attemptTable(run: RunState, attempt: AttemptState): Content {
  const started = new Set(attempt.steps.map(({ stepId }) => stepId));
  const notRun = attempt === run.attempts.at(-1) ? run.outline.filter(({ id }) => !started.has(id)) : [];
  const rows = [
    ...attempt.steps.map((step) => stepRow(run, step)),
    ...notRun.map((step) => [badge("skip", "not run"), markup`<span class="muted">${stepTitle(step)}</span>`, "", ""]),
  ];
  const facts = `${statusIn(run, attempt)}, ${formatDuration(secondsIn(run, attempt))}`;
  return [
    run.attempts.length > 1 && markup`<h3>Attempt ${attempt.number} <span class="muted">${facts}</span></h3>`,
    table(["status", "text", "time", "chart"], rows),
  ];
}

function stepRow(run: RunState, step: StepState): Content[] {
  const status = statusIn(run, step);
  const seconds = secondsIn(run, step);
  const start = (Date.parse(step.startedAt) - Date.parse(run.startedAt)) / 1000;
  const usual = run.outline.find(({ id }) => id === step.stepId)?.usualSeconds;
  const isSlow = usual !== undefined && seconds > usual * 1.5 + 5;
  return [
    badge(status),
    [
      stepTitle(step),
      isSlow && markup` <span class="muted">(usually ${formatDuration(usual)})</span>`,
      status === "failed" && failureNotes(step),
    ],
    formatDuration(seconds),
    bar([{ tone: status, start, size: seconds }], secondsIn(run), `Started ${utcTime(step.startedAt)}`),
  ];
}

/** The failure that ended the run is told in full by the verdict. */
function failureNotes(step: StepState): Content {
  const { diagnosis, decision, outcome } = step;
  if (!decision || decision.next === "stop") return markup`<small>${endingText(step)}</small>`;
  const cause = diagnosis ? `${diagnosis.summary} (${causeName(diagnosis)})` : (outcome?.message ?? endingText(step));
  return [
    markup`<small>${cause}</small><small>${decision.reason}</small>`,
    diagnosis && diagnosis.evidence.length > 0 && details("Evidence", diagnosis.evidence.map(evidenceLine)),
  ];
}
