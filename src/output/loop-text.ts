import { countOf, printable, someOf } from "../formats/text.ts";
import { formatDuration } from "../formats/units.ts";
import { now } from "../model/clock.ts";
import type { Bisection, LoopState, RunSummary } from "../model/loop.ts";
import { secondsOf } from "../model/run-state.ts";
import { badHosts, badHostText } from "./bad-hosts.ts";
import { bisectVerdict, changeText, suspectLines } from "./bisect-text.ts";
import { comparisons, comparisonText } from "./comparison.ts";
import { type Field, joinBlocks, renderFields, wrap } from "./layout.ts";
import { failuresByCause, failuresByHost, passRate, runsByValue, tallyText, variedIn } from "./loop-statistics.ts";
import { runTime } from "./runs-table.ts";
import { type Destination, STATUS_TONES, styleFor } from "./style.ts";
import { capitalize } from "./wording.ts";

const SHOWN_CAUSES = 8;
const SHOWN_CHANGES = 20;

export function renderLoop(loop: LoopState, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const causes = failuresByCause(loop.runs);
  const fields: Field[] = [
    ...(loop.bisect ? bisectFields(loop.bisect) : [["Pass rate", passRate(loop.runs)] satisfies Field]),
    [
      "Causes",
      ...causes
        .slice(0, SHOWN_CAUSES)
        .flatMap(({ name, runs }) => [
          `${runs.length} x ${name}, first in run ${runs[0]?.id}`,
          runs[0]?.summary && { text: runs[0].summary, tone: "dim" as const },
        ]),
      causes.length > SHOWN_CAUSES ? `and ${causes.length - SHOWN_CAUSES} more` : undefined,
    ],
    ["Hosts", someOf(failuresByHost(loop.runs).map(({ name, runs }) => `${name} (${runs.length})`))],
    ["Bad host", ...badHosts(loop).map(badHostText)],
    ["Values", ...runsByValue(loop).map(({ name, runs }) => `${variedIn(loop)}=${name}: ${tallyText(runs)}`)],
    ["Compared", ...(comparisons(loop) ?? []).slice(0, SHOWN_CAUSES).map(comparisonText)],
    ["Waited", refusalsText(loop)],
    ["Ended", loop.reason && capitalize(loop.reason)],
    ["Report", loop.report && { text: style.path(loop.report), whole: true }],
    ["Resume", loop.status === "interrupted" ? { text: `rerack resume ${loop.id}`, whole: true } : undefined],
  ];
  const headline = style.paint(STATUS_TONES[loop.status], style.paint("bold", printable(loopHeadline(loop))));
  return joinBlocks([headline], renderFields(fields, style, 11));
}

function bisectFields(bisect: Bisection): Field[] {
  const changes = (bisect.changes ?? []).map(changeText);
  return [
    ["Sought", bisect.cause],
    ["Suspects", ...suspectLines(bisect).slice(0, SHOWN_CAUSES)],
    [
      "Changes",
      ...changes.slice(0, SHOWN_CHANGES),
      changes.length > SHOWN_CHANGES ? `and ${changes.length - SHOWN_CHANGES} more in the report` : undefined,
    ],
  ];
}

/** `Loop of rack12: 87 passed, 13 failed (100 runs in 2d03h)`. */
export function loopHeadline(loop: LoopState): string {
  if (loop.bisect)
    return `Bisect of ${loop.name}: ${bisectVerdict(loop.bisect)} (${countOf(loop.runs.length, "run")} in ${loopTime(loop)})`;
  return `Loop of ${loop.name}: ${tallyText(loop.runs)} (${countOf(loop.runs.length, "run")} in ${loopTime(loop)})`;
}

export function refusalsText({ refusals }: LoopState): string | undefined {
  return refusals ? `The lab was not ready ${countOf(refusals, "time")}` : undefined;
}

/** A killed loop counts up to the last that is known of it. */
function loopTime(loop: LoopState): string {
  const last = loop.runs.at(-1);
  const lastSeen = Date.parse(last?.finishedAt ?? last?.startedAt ?? loop.startedAt);
  return formatDuration(secondsOf(loop, loop.status === "running" ? now() : lastSeen));
}

/** The line that follows each run of a loop. */
export function renderLoopRun(run: RunSummary, loop: LoopState, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const runs = loop.runs.some(({ id }) => id === run.id) ? loop.runs : [...loop.runs, run];
  const facts = [
    run.id,
    run.release?.version,
    loop.varied && `${loop.varied}=${run.vars[loop.varied]}`,
    runTime(run),
  ].filter(Boolean);
  const cause = run.status === "passed" ? "" : [run.category, run.summary].filter(Boolean).join(": ");
  const verdict = `Run ${runs.findIndex(({ id }) => id === run.id) + 1} ${run.status}`;
  const lines = wrap(
    `${verdict} (${facts.join(", ")}). ${cause && `${cause} `}So far ${tallyText(runs)}.`,
    style.width,
  );
  return joinBlocks(lines).replace(verdict, style.paint(STATUS_TONES[run.status], verdict));
}
