import { countOf } from "../../formats/text.ts";
import { formatDuration } from "../../formats/units.ts";
import type { LoopMove, LoopRecord, LoopRules } from "../../store/loops.ts";
import { nextBisectMove } from "./bisect-rule.ts";

/** How many runs in a row must fail of one cause that needs a person, before the loop gives up. */
const REPEATS_TO_GIVE_UP = 3;

/** Whether a loop goes on, and with which of its varied values. */
export function nextLoopMove(loop: LoopRecord, rules: LoopRules, now: number): LoopMove {
  if (rules.bisect) return nextBisectMove(loop, rules);
  const last = loop.runs.at(-1);
  if (rules.untilFailure && last && last.status !== "passed")
    return { end: `Run ${last.id} failed, and the lab is kept as it is.` };
  if (rules.count !== undefined && loop.runs.length >= rules.count)
    return { end: `It made its ${countOf(rules.count, "run")}.` };
  if (secondsLeft(loop, rules, now) <= 0)
    return { end: `Its time of ${formatDuration(rules.forSeconds ?? 0)} is over.` };

  const valueCount = rules.vary?.values.length ?? 1;
  const first = (loop.turns.at(-1)?.valueIndex ?? -1) + 1;
  const inTurn = Array.from({ length: valueCount }, (_, offset) => (first + offset) % valueCount);
  const valueIndex = inTurn.find((index) => !whyGivenUp(loop, index));
  if (valueIndex !== undefined) return { valueIndex };
  const why = whyGivenUp(loop, loop.turns.at(-1)?.valueIndex ?? 0);
  return { end: rules.vary ? `Every value of ${rules.vary.name} needs a person. ${why}` : `${why}` };
}

export function secondsLeft(loop: LoopRecord, { forSeconds }: LoopRules, now: number): number {
  return (forSeconds ?? Number.POSITIVE_INFINITY) - (now - Date.parse(loop.startedAt)) / 1000;
}

function whyGivenUp(loop: LoopRecord, valueIndex: number): string | undefined {
  const turns = loop.turns.map((turn, index) => ({ ...turn, run: loop.runs[index] }));
  const latest = turns.filter((turn) => turn.valueIndex === valueIndex).slice(-REPEATS_TO_GIVE_UP);
  const last = latest.at(-1);
  if (!last?.needsPerson) return undefined;
  if (last.run?.status === "refused") return `The config was refused: ${last.run.summary}`;
  const isStuck = latest.filter(({ needsPerson, run }) => needsPerson && run?.diagnosisId === last.run?.diagnosisId);
  if (isStuck.length < REPEATS_TO_GIVE_UP) return undefined;
  return `${REPEATS_TO_GIVE_UP} runs in a row failed of a cause that only a person can mend: ${last.run?.summary}`;
}
