import { formatDuration } from "../../formats/units.ts";
import type { RunEvent } from "../../model/event.ts";
import { noteOf } from "../../model/event.ts";
import { type RunState, secondsOf } from "../../model/run-state.ts";
import { groupChecks } from "../check-groups.ts";
import { problemLines } from "../checks-text.ts";
import { clipMiddle, wrap } from "../layout.ts";
import type { Style, Tone } from "../style.ts";
import { causeName, endingText } from "../wording.ts";

const LONGEST_NOTE = 400;

/** The lines that an event leaves above the list. The failure that ends a run is left to the summary. */
export function notesOf(event: RunEvent, run: RunState, style: Style): string[] {
  const note = (mark: string, tone: Tone, text: string): string[] =>
    wrap(clipMiddle(text, LONGEST_NOTE), style.width - 3).map(
      (line, index) => `${index === 0 ? style.paint(tone, mark) : " "} ${line}`,
    );
  switch (event.type) {
    case "warning":
      return note("!", "yellow", event.message);
    case "host-key-changed":
    case "step-stalled":
    case "host-rebooted": {
      const text = noteOf(event);
      return text ? note("·", "dim", text) : [];
    }
    case "checks-finished":
      return groupChecks(event.results)
        .filter(({ status }) => status === "warn")
        .flatMap((group) => problemLines(group, style));
    case "decided": {
      const attempt = run.attempts.at(-1);
      const step = attempt?.steps.at(-1);
      if (!attempt || !step || event.next === "stop") return [];
      const { diagnosis, outcome } = step;
      const isKnown = diagnosis && diagnosis.category !== "unknown";
      const cause = isKnown ? `${diagnosis.summary} (${causeName(diagnosis)})` : (outcome?.message ?? endingText(step));
      const when = `after ${formatDuration(secondsOf(step))}${run.maxAttempts > 1 ? ` in attempt ${attempt.number}` : ""}`;
      return [
        ...note("✖", "red", `${step.name} failed ${when}${cause ? `: ${cause}` : ""}`),
        ...note(" ", "dim", event.reason),
      ];
    }
    default:
      return [];
  }
}
