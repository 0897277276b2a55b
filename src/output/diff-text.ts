import type { Change, RunDiff, StepLine } from "../model/digest.ts";
import { clipMiddle, type Field, joinBlocks, type Paragraph, renderFields } from "./layout.ts";
import { type Destination, styleFor } from "./style.ts";
import { localTime, placeOf } from "./wording.ts";

const LONGEST_LINE = 300;
const MOST_LINES = 20;

export function renderDiff(diff: RunDiff, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const sideOf = ({ id, name, status, startedAt }: RunDiff["before"]): string =>
    `${id}: ${name} ${status}, started ${localTime(startedAt)}`;
  const fields: Field[] = [
    ...diff.sections.map(({ title, changes }): Field => [title, ...changes.flatMap(changeLines)]),
    ["New lines", ...stepLines(diff.added, "+")],
    ["Gone", ...stepLines(diff.gone, "-")],
  ];
  const same = diff.sections.flatMap(({ title, changes }) => (changes.length > 0 ? [] : title.toLowerCase()));
  if (diff.added.length + diff.gone.length === 0) same.push("lines");
  const head: Field[] = [
    ["From", sideOf(diff.before)],
    ["To", sideOf(diff.after)],
    ["Same", same.join(", ")],
  ];
  return joinBlocks(renderFields(head, style), ...fields.map((field) => renderFields([field], style)));
}

function changeLines({ name, before, after }: Change): Paragraph[] {
  const isText = [before, after].some((text) => text === "" || /\n|^\s/.test(text ?? ""));
  if (before === undefined || after === undefined)
    return [
      { text: `${name}: ${isText ? (after ? "added" : "removed") : `${before ?? "none"} -> ${after ?? "none"}`}` },
    ];
  if (!isText) return [{ text: `${name}: ${before} -> ${after}` }];
  return [{ text: name, tone: "cyan" }, ...marked(before, "-"), ...marked(after, "+")];
}

function marked(text: string, sign: "+" | "-"): Paragraph[] {
  const lines = text === "" ? [] : text.split("\n");
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more lines`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => ({
    text: `${sign} ${line.length > LONGEST_LINE ? clipMiddle(line, LONGEST_LINE) : line}`,
    tone: sign === "+" ? "green" : "red",
    whole: true,
  }));
}

function stepLines(lines: StepLine[], sign: "+" | "-"): Paragraph[] {
  const placeIn = (line: StepLine | undefined): string | undefined => line && `${line.step}, ${placeOf(line)}`;
  return lines.flatMap((line, index) => [
    ...(placeIn(line) === placeIn(lines[index - 1]) ? [] : [{ text: placeIn(line) ?? "", tone: "cyan" } as const]),
    ...marked(line.text, sign),
  ]);
}
