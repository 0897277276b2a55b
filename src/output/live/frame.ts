import { countOf } from "../../formats/text.ts";
import { formatDuration } from "../../formats/units.ts";
import type { StepOutline } from "../../model/event.ts";
import { type RunState, type StepState, secondsOf } from "../../model/run-state.ts";
import { checkCountsText } from "../check-groups.ts";
import type { Style } from "../style.ts";
import { endingText, secondsIn, statusIn, stepTitle } from "../wording.ts";
import { fitLine, type Note, progressLines, silenceNote, usualNote } from "./step-row.ts";

export const MAX_ROWS = 10;

export interface Row {
  state: "waiting" | "running" | "passed" | "failed" | "interrupted";
  title: string;
  details?: string[];
}

interface Frame {
  header: string;
  rows: Row[];
}

/** An execution of a step, or a step that has yet to start. */
interface Entry {
  outline?: StepOutline;
  step?: StepState;
  /** How often it has started in this attempt. */
  tries: number;
}

/** What the live list shows at `now`, in at most `height` lines that are printable and fit the terminal. */
export function frameOf(run: RunState, now: number, style: Style, height: number = MAX_ROWS): Frame {
  const width = style.width - 3;
  const line = (name: Note, ...notes: (Note | undefined)[]): string => fitLine(name, notes, width, style);
  const isRunning = run.status === "running";

  function rowOf({ outline, step, tries }: Entry): Row {
    if (!step) {
      const name: Note = { text: outline ? stepTitle(outline) : "", tone: "dim" };
      return { state: "waiting", title: line(name, isRunning ? usualNote(outline?.usualSeconds) : undefined) };
    }
    const state = statusIn(run, step);
    const name = { text: stepTitle(step) };
    const repeat: Note | undefined = tries > 1 ? { text: `try ${tries}`, tone: "yellow" } : undefined;
    if (state !== "running") {
      const ending: Note = { text: state === "passed" ? "" : (endingText(step) ?? state), tone: "red" };
      return { state, title: line(name, { text: formatDuration(secondsIn(run, step)), tone: "dim" }, repeat, ending) };
    }
    const elapsed = secondsOf(step, now);
    const notes = [
      { text: formatDuration(elapsed) },
      silenceNote(step, now),
      usualNote(outline?.usualSeconds, elapsed),
    ];
    const details = progressLines(step, now, width - 2, style).slice(0, Math.max(0, height - 4));
    return { state, title: line({ ...name, tone: "bold" }, ...notes, repeat), details };
  }

  const entries = entriesOf(run);
  const started = entries.filter(({ step }) => step);
  const waiting = entries.filter(({ step }) => !step);
  const current = started.slice(-1).map(rowOf);
  const isBetweenSteps = isRunning && current[0]?.state !== "running";
  if (run.activity || (isBetweenSteps && started.length === 0))
    current.push({ state: "running", title: line({ text: run.activity ?? "Starting" }) });

  const checks = run.checks.length > 0 ? [checksRow(run, line)] : [];
  const room = Math.max(0, height - 1 - current.length - (current[0]?.details?.length ?? 0));
  const earlier = started.slice(0, -1);
  const earlierCount = checks.length + earlier.length;
  const laterRoom = isRunning ? Math.min(waiting.length, Math.max(room - earlierCount, Math.floor(room / 2))) : 0;
  const earlierRoom = room - laterRoom;

  const more = (state: Row["state"], count: number, noun: string): Row => ({
    state,
    title: line({ text: countOf(count, noun), tone: "dim" }),
  });
  const shownEarlier = earlier.slice(Math.max(0, earlier.length - earlierRoom + 1));
  const before =
    earlierCount <= earlierRoom
      ? [...checks, ...earlier.map(rowOf)]
      : [more("passed", earlier.length - shownEarlier.length, "earlier step"), ...shownEarlier.map(rowOf)];
  const after =
    waiting.length <= laterRoom
      ? waiting.map(rowOf)
      : [
          ...waiting.slice(0, Math.max(0, laterRoom - 1)).map(rowOf),
          more("waiting", waiting.length - laterRoom + 1, "more step"),
        ];
  const rows = [...before.slice(0, earlierRoom), ...current, ...after.slice(0, laterRoom)];
  return { header: line({ text: run.name, tone: "bold" }, ...headerNotes(run, now)), rows: rows.slice(0, height - 1) };
}

function headerNotes(run: RunState, now: number): Note[] {
  const attempt = run.attempts.at(-1)?.number ?? 1;
  const attempts = run.maxAttempts > 1 ? `attempt ${attempt} of ${Math.max(attempt, run.maxAttempts)}` : "";
  return [
    { text: attempts, tone: attempt > 1 ? "yellow" : "dim" },
    { text: formatDuration(secondsOf(run, now)) },
    { text: `run ${run.id}`, tone: "dim" },
  ];
}

function checksRow({ checks }: RunState, line: (name: Note, note: Note) => string): Row {
  const state = checks.some(({ status }) => status === "fail") ? "failed" : "passed";
  return { state, title: line({ text: "Checks" }, { text: checkCountsText(checks), tone: "dim" }) };
}

/** The latest execution of each step of this attempt, in the order of their starts; then the steps to come. */
function entriesOf(run: RunState): Entry[] {
  const places = new Map(run.outline.map(({ id }, index) => [id, index]));
  const { steps = [], from } = run.attempts.at(-1) ?? {};
  const started = new Map<string, Entry>();
  let next = (from && places.get(from.stepId)) ?? 0;
  const redoneFrom = next;
  for (const [index, step] of steps.entries()) {
    const place = places.get(step.stepId) ?? -1;
    if (from && index < from.after && (place < 0 || place >= redoneFrom)) continue;
    const tries = (started.get(step.stepId)?.tries ?? 0) + 1;
    started.delete(step.stepId);
    started.set(step.stepId, { outline: run.outline[place], step, tries });
    next = Math.max(next, place + 1);
  }
  return [...started.values(), ...run.outline.slice(next).map((outline) => ({ outline, tries: 0 }))];
}
