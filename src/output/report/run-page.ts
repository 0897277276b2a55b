import { recapLines } from "../../formats/recap.ts";
import { countOf } from "../../formats/text.ts";
import { formatDuration, utcTime } from "../../formats/units.ts";
import type { RunState } from "../../model/run-state.ts";
import { type Content, markup } from "../markup.ts";
import { buildText, varsText, verdictText, warningsOf } from "../wording.ts";
import { bar } from "./charts.ts";
import { checksSection } from "./checks-section.ts";
import { badge, definitions, details, page, section, table } from "./page.ts";
import { testsSection } from "./tests-section.ts";
import { timelineSection } from "./timeline.ts";
import { verdictSection } from "./verdict.ts";

const SLOWEST_TASKS = 10;
const OPEN_WARNINGS = 10;

export function renderRunReport(run: RunState): string {
  const facts = [`Run ${run.id}`, `Started ${utcTime(run.startedAt)}`, buildText(run), varsText(run.vars)];
  return page(
    { status: run.status, title: `${run.name} ${verdictText(run)}`, facts },
    verdictSection(run),
    testsSection(run),
    timelineSection(run),
    warningsSection(run),
    checksSection(run.checks),
    recapSections(run),
    slowestSection(run),
    captureSection(run),
    filesSection(run),
  );
}

function warningsSection(run: RunState): Content {
  const items = warningsOf(run).map((warning) => markup`<li>${warning}</li>`);
  const rest = items.slice(OPEN_WARNINGS);
  if (items.length === 0) return undefined;
  return section(
    "Warnings",
    markup`<ul>${items.slice(0, OPEN_WARNINGS)}</ul>`,
    rest.length > 0 && details(`${rest.length} more`, markup`<ul>${rest}</ul>`),
  );
}

/** Of the last attempt. */
function slowestSection(run: RunState): Content {
  const timings = (run.attempts.at(-1)?.steps ?? [])
    .flatMap((step) => (step.outcome?.timings ?? []).map((timing) => ({ ...timing, step: step.name })))
    .sort((a, b) => b.seconds - a.seconds);
  const longest = timings[0]?.seconds;
  if (longest === undefined) return undefined;
  const rows = timings.map(({ name, step, seconds }) => {
    const time = seconds < 10 ? `${seconds.toFixed(1)}s` : formatDuration(seconds);
    const where = run.outline.length > 1 && markup` <span class="muted">in ${step}</span>`;
    return [[name, where], time, bar([{ tone: "plain", start: 0, size: seconds }], longest, time)];
  });
  const tableOf = (some: Content[][]): Content => table(["text", "time", "chart"], some);
  const rest = rows.slice(SLOWEST_TASKS);
  return section(
    "Slowest tasks and stages",
    tableOf(rows.slice(0, SLOWEST_TASKS)),
    rest.length > 0 && details(`${rest.length} more`, tableOf(rest)),
  );
}

/** Of the last attempt. */
function recapSections(run: RunState): Content {
  return run.attempts
    .at(-1)
    ?.steps.map(({ name, outcome }) =>
      outcome?.recap?.length
        ? section(`Recap of ${name}`, markup`<pre>${recapLines(outcome.recap).join("\n")}</pre>`)
        : undefined,
    );
}

function captureSection(run: RunState): Content {
  const hosts = run.attempts.flatMap(({ steps }) => steps).findLast(({ captured }) => captured)?.captured ?? [];
  if (hosts.length === 0) return undefined;
  const gaps = hosts.filter(({ status }) => status !== "complete");
  const rows = gaps.map(({ name, status, reason, fix }) => [badge(status), name, fix ? `${reason}. ${fix}` : reason]);
  return section(
    "Captured logs",
    markup`<p>Complete from ${hosts.length - gaps.length} of ${countOf(hosts.length, "host")}</p>`,
    gaps.length > 0 && table(["status", "tight", "text"], rows),
  );
}

function filesSection(run: RunState): Content {
  const code = (text: string | undefined): Content => text && markup`<code>${text}</code>`;
  return section(
    "About this run",
    definitions([
      ["Plan", code(run.planFile)],
      ["Release image", code(run.release?.image)],
      ["Wrapped tool", code(run.wrapped)],
      ["Loop", code(run.loopId)],
      ["Folder", code(run.dir)],
      ["Bundle", code(run.bundle)],
      ["Bundle problem", run.bundleProblem],
      ["Kubeconfig", code(run.kubeconfig)],
      ["rerack", run.rerackVersion],
    ]),
  );
}
