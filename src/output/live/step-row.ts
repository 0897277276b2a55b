import { formatDuration } from "../../formats/units.ts";
import { type StepState, secondsOf } from "../../model/run-state.ts";
import type { Progress } from "../../model/step.ts";
import { clip, widthOf } from "../layout.ts";
import type { Style, Tone } from "../style.ts";
import { awaitingText, hostCountsText } from "../wording.ts";

const SEPARATOR = " · ";
const SHORTEST_NAME = 16;
const BAR_WIDTH = 12;
/** Seconds without progress, and how they are shown from then on. */
const SILENCES: { from: number; tone: Tone; say(time: string): string }[] = [
  { from: 900, tone: "red", say: (time) => `no progress for ${time}` },
  { from: 120, tone: "yellow", say: (time) => `no progress for ${time}` },
  { from: 5, tone: "dim", say: (time) => `progress ${time} ago` },
];

export interface Note {
  text: string;
  tone?: Tone;
}

/** A name and its notes on one line. The name gives way first, then the notes from the last. */
export function fitLine(name: Note, allNotes: (Note | undefined)[], width: number, style: Style): string {
  const notes = allNotes.filter((note): note is Note => Boolean(note?.text));
  const room = (): number => width - notes.reduce((sum, { text }) => sum + SEPARATOR.length + widthOf(text), 0);
  while (notes.length > 0 && room() < Math.min(SHORTEST_NAME, widthOf(name.text))) notes.pop();
  return [{ ...name, text: clip(name.text, room()) }, ...notes]
    .filter(({ text }) => text)
    .map(({ text, tone }) => style.paint(tone, text))
    .join(style.paint("dim", SEPARATOR));
}

export function usualNote(usualSeconds: number | undefined, elapsed = 0): Note | undefined {
  if (usualSeconds === undefined || usualSeconds < 1) return undefined;
  return { text: `usually ${formatDuration(usualSeconds)}`, tone: elapsed > usualSeconds * 1.5 + 5 ? "yellow" : "dim" };
}

/** What tells a slow step from a hung one. */
export function silenceNote(step: StepState, now: number): Note | undefined {
  const seconds = secondsOf({ startedAt: step.advancedAt }, now);
  const silence = SILENCES.find(({ from }) => seconds >= from);
  return silence && { text: silence.say(formatDuration(seconds)), tone: silence.tone };
}

/** Up to four lines below a running step. */
export function progressLines(step: StepState, now: number, width: number, style: Style): string[] {
  const {
    stage = "",
    position = "",
    detail = "",
    detailSince,
    retry = "",
    percent,
    awaiting = [],
    hosts,
  } = step.progress;
  const isTroubled = Boolean(hosts?.failed || hosts?.unreachable);
  const counts: Note = { text: hostCountsText(hosts ?? {}), tone: isTroubled ? "red" : "dim" };
  const hasResults = hostCountsText({ ...hosts, total: 0 }) !== "";
  const deadline = deadlineNote(step, now);
  return [
    fitLine({ text: stage }, [{ text: position, tone: "dim" }, percentNote(percent), deadline], width, style),
    fitLine(
      { text: detail, tone: "dim" },
      [detailSince ? { text: formatDuration(secondsOf({ startedAt: detailSince }, now)), tone: "dim" } : undefined],
      width,
      style,
    ),
    style.paint("yellow", clip(retry, width)),
    awaiting.length > 0
      ? fitLine({ text: awaitingText(awaiting, 20), tone: "dim" }, [hasResults ? counts : undefined], width, style)
      : fitLine(counts, [], width, style),
  ].filter((line) => line.trim());
}

function percentNote(percent: Progress["percent"]): Note | undefined {
  if (typeof percent !== "number") return undefined;
  const whole = Math.floor(Math.min(100, Math.max(0, percent)));
  const filled = Math.floor((whole / 100) * BAR_WIDTH);
  return { text: `${"━".repeat(filled)}${"─".repeat(BAR_WIDTH - filled)} ${whole}%`, tone: "cyan" };
}

/** The tool's own deadline; or the step's timeout, where that comes first or is half used up. */
function deadlineNote(step: StepState, now: number): Note | undefined {
  const limit = step.timeoutSeconds ?? Number.POSITIVE_INFINITY;
  const untilTimeout = limit - secondsOf(step, now);
  const untilDeadline = (Date.parse(step.progress.deadline ?? "") - now) / 1000;
  const note = (verb: string, left: number): Note => ({
    text: `${verb} in ${formatDuration(left)}`,
    tone: left < 300 ? "yellow" : "dim",
  });
  if (untilDeadline > 0 && untilDeadline < untilTimeout) return note("gives up", untilDeadline);
  return untilDeadline > 0 || untilTimeout < limit / 2 ? note("times out", untilTimeout) : undefined;
}
