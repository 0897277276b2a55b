import { someOf } from "../../formats/text.ts";
import { formatDuration } from "../../formats/units.ts";
import type { LoopState, RunSummary } from "../../model/loop.ts";
import { comparisons, comparisonText } from "../comparison.ts";
import {
  failuresByCause,
  median,
  medianPassSeconds,
  passRate,
  type RunGroup,
  runsByValue,
  tally,
  tallyText,
  variedIn,
} from "../loop-statistics.ts";
import { type Content, markup } from "../markup.ts";
import { bar, type Point, plot, type Segment } from "./charts.ts";
import { details, section, table } from "./page.ts";
import type { RunLinks } from "./run-links.ts";

const OPEN_ROWS = 10;
const OPEN_PLOTS = 8;

export function causesSection(loop: LoopState, links: RunLinks): Content {
  return countsSection("Failures by cause", failuresByCause(loop.runs), ({ name, runs }) => {
    const [first, last] = [runs[0], runs.at(-1)];
    if (!first || !last) return name;
    const values = runsByValue(loop, runs).map((value) => `${value.name} (${value.runs.length})`);
    const seen = [
      first === last ? "in " : "first in ",
      links.link(first),
      first !== last && [", last in ", links.link(last)],
      values.length > 0 && `; with ${variedIn(loop)} ${someOf(values, 3)}`,
    ];
    return markup`${first.summary ?? name}<small><b>${name}</b>, ${seen}</small>`;
  });
}

/** A bar for each group, with the rare ones folded away. */
export function countsSection(title: string, groups: RunGroup[], label = withMainCause): Content {
  const most = groups[0]?.runs.length;
  if (most === undefined) return undefined;
  const rows = groups.map((group) => {
    const size = group.runs.length;
    return [label(group), size, bar([{ tone: "failed", start: 0, size }], most, `${group.name}: ${size}`)];
  });
  const columns = ["text", "number", "chart"];
  const rest = rows.slice(OPEN_ROWS);
  const more = rest.length > 0 && details(`${rest.length} more`, table(columns, rest));
  return section(title, table(columns, rows.slice(0, OPEN_ROWS)), more);
}

function withMainCause({ name, runs }: RunGroup): Content {
  const [main] = failuresByCause(runs);
  return markup`${name}<small>${main && `${main.runs.length} × ${main.name}`}</small>`;
}

export function valuesSection(loop: LoopState): Content {
  const groups = runsByValue(loop);
  if (groups.length === 0) return undefined;
  const rows = groups.map((group) => {
    const seconds = medianPassSeconds(group.runs);
    const { passed, failed } = tally(group.runs);
    const chart = bar(statusSegments(group.runs), group.runs.length, tallyText(group.runs));
    return [
      withMainCause(group),
      passed,
      failed,
      seconds !== undefined && formatDuration(seconds),
      passRate(group.runs),
      chart,
    ];
  });
  const head = ["Value and main cause", "Passed", "Failed", "Median pass", "Pass rate", ""];
  return section(
    `Results by ${variedIn(loop)}`,
    table(["text", "number", "number", "number", "number", "chart"], rows, head),
    comparisons(loop)?.map(
      (comparison) => markup`<p class="${comparison.isWorse ? "lead" : "muted"}">${comparisonText(comparison)}</p>`,
    ),
  );
}

function statusSegments(runs: RunSummary[]): Segment[] {
  let end = 0;
  return Object.entries(tally(runs))
    .filter(([, size]) => size > 0)
    .map(([tone, size]) => {
      end += size;
      return { tone, start: end - size, size };
    });
}

/** A plot for each step in the plan's order. Only the longest steps stand open. */
export function durationsSection(loop: LoopState): Content {
  const steps = new Map<string, { name: string; points: Point[] }>();
  for (const [index, run] of loop.runs.entries())
    for (const { id, name, passed, seconds } of run.steps) {
      const step = steps.get(id) ?? { name, points: [] };
      steps.set(id, step);
      const label = `Run ${index + 1}: ${formatDuration(seconds)}${passed ? "" : ", failed"}`;
      step.points.push({ run: index + 1, seconds, tone: passed ? "passed" : "failed", label });
    }
  if (steps.size === 0) return undefined;

  const figures = [...steps.values()].map(({ name, points }) => {
    const usual = median(points.filter(({ tone }) => tone === "passed").map(({ seconds }) => seconds));
    const note = usual === undefined ? "never passed" : `median ${formatDuration(usual)}`;
    const chart = plot(points, loop.runs.length, usual, `Time of ${name} in each run`);
    const total = points.reduce((sum, { seconds }) => sum + seconds, 0);
    return { total, figure: markup`<figure><figcaption>${name} <small>${note}</small></figcaption>${chart}</figure>` };
  });
  const open = new Set(figures.toSorted((a, b) => b.total - a.total).slice(0, OPEN_PLOTS));
  const grid = (isOpen: boolean): Content =>
    markup`<div class="columns">${figures.filter((one) => open.has(one) === isOpen).map(({ figure }) => figure)}</div>`;
  return section(
    "Step durations over time",
    grid(true),
    figures.length > open.size && details(`Shorter steps (${figures.length - open.size})`, grid(false)),
    markup`<small>Each dot is one run, red where the step failed. The dashed line is the median of the passes.</small>`,
  );
}
