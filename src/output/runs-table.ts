import { formatDuration } from "../formats/units.ts";
import type { RunSummary } from "../model/loop.ts";
import { secondsOf } from "../model/run-state.ts";
import { type Cell, joinBlocks, renderTable } from "./layout.ts";
import { type Destination, STATUS_TONES, styleFor } from "./style.ts";
import { localTime, varsText } from "./wording.ts";

interface Column {
  title: string;
  cell(run: RunSummary): string;
  /** Left out in a terminal narrower than this. */
  fromWidth?: number;
  /** Shown only in a terminal narrower than this. */
  belowWidth?: number;
  flexible?: boolean;
}

const COLUMNS: Column[] = [
  { title: "ID", cell: (run) => run.id },
  { title: "PLAN", cell: (run) => run.name, flexible: true },
  { title: "STATUS", cell: (run) => run.status },
  { title: "BUILD", cell: (run) => run.release?.version ?? "", flexible: true },
  { title: "STARTED", cell: (run) => localTime(run.startedAt).slice(0, 16), fromWidth: 100 },
  { title: "TIME", cell: runTime },
  { title: "CAUSE", cell: (run) => run.category ?? (run.tests?.failed ? "tests" : "") },
  { title: "FAILED STEP", cell: (run) => run.failedStep ?? "", fromWidth: 120, flexible: true },
  { title: "VALUES", cell: (run) => varsText(run.vars), fromWidth: 100, flexible: true },
  { title: "VALUES", cell: (run) => Object.values(run.vars).join(" "), belowWidth: 100, flexible: true },
];

export function renderRuns(runs: RunSummary[], stream: Destination = process.stdout): string {
  if (runs.length === 0) return "No runs.\n";
  const style = styleFor(stream);
  const columns = COLUMNS.filter(
    ({ cell, fromWidth = 0, belowWidth }) =>
      style.width >= fromWidth && (!belowWidth || style.width < belowWidth) && runs.some(cell),
  );
  const head = columns.map(({ title }): Cell => ({ text: title, tone: "bold" }));
  const rows = runs.map((run) =>
    columns.map(
      ({ title, cell }): Cell => ({ text: cell(run), tone: title === "STATUS" ? STATUS_TONES[run.status] : undefined }),
    ),
  );
  const flexible = columns.flatMap((column, index) => (column.flexible ? [index] : []));
  return joinBlocks(renderTable([head, ...rows], style, flexible));
}

/** Empty for a killed run, whose end nobody saw. */
export function runTime(run: RunSummary): string {
  return run.finishedAt || run.status === "running" ? formatDuration(secondsOf(run)) : "";
}
