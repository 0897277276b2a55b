import { printable } from "../formats/text.ts";
import type { Style, Tone } from "./style.ts";

const NARROWEST_COLUMN = 20;
const MAYBE_NOT_SINGLE_WIDTH = /[^ -~·…━─]/;
const DOUBLE_WIDTH =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/u;

/** The columns that uncoloured text takes. Close enough, and far cheaper than splitting it into graphemes. */
export function widthOf(text: string): number {
  if (!MAYBE_NOT_SINGLE_WIDTH.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += /\p{Mn}/u.test(character) ? 0 : DOUBLE_WIDTH.test(character) ? 2 : 1;
  return width;
}

/** One printable line of at most `width` columns. */
export function clip(text: string, width: number): string {
  const line = printable(text);
  if (widthOf(line) <= width) return line;
  let kept = "";
  let room = width - 1;
  for (const character of line) {
    room -= widthOf(character);
    if (room < 0) break;
    kept += character;
  }
  return width < 1 ? "" : `${kept}…`;
}

/** Like `clip`, but keeps both ends: a log line says where at its start, and why at its end. */
export function clipMiddle(text: string, length: number): string {
  const line = printable(text).trim();
  if (line.length <= length) return line;
  const characters = [...line];
  const head = Math.floor(length * 0.4);
  const tail = Math.max(head, characters.length - (length - head - 5));
  return `${characters.slice(0, head).join("")} ... ${characters.slice(tail).join("")}`;
}

export function pad(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** Printable lines. Breaks only at spaces, so that a path or an address can still be copied. */
export function wrap(text: string, width: number): string[] {
  const room = Math.max(width, NARROWEST_COLUMN);
  return text
    .trimEnd()
    .split("\n")
    .flatMap((paragraph) => {
      const lines: string[] = [];
      for (const word of printable(paragraph).trimEnd().split(" ")) {
        const last = lines.at(-1);
        if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= room) lines[lines.length - 1] += ` ${word}`;
        else lines.push(word);
      }
      return lines;
    });
}

export interface Paragraph {
  text: string;
  tone?: Tone;
  /** A path or a command, which must stay on one line. */
  whole?: boolean;
}

/** A label, and what stands beside it. A field with nothing to say is left out. */
export type Field = [label: string, ...content: (Paragraph | string | undefined)[]];

export function renderFields(fields: Field[], style: Style, labelWidth = 10): string[] {
  return fields.flatMap(([label, ...content]) =>
    content
      .flatMap((item) => {
        if (!item) return [];
        const { text, tone, whole }: Paragraph = typeof item === "string" ? { text: item } : item;
        const lines = whole ? [printable(text)] : wrap(text, style.width - labelWidth - 2);
        return lines.map((line) => style.paint(tone, line));
      })
      .map((line, index) => `  ${style.paint("bold", pad(index === 0 ? label : "", labelWidth))}${line}`),
  );
}

export type Cell = string | { text: string; tone?: Tone };

/** Aligned columns. Where the terminal is too narrow, the columns in `flexible` give way, the widest first. */
export function renderTable(rows: Cell[][], style: Style, flexible: number[] = []): string[] {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === "string" ? { text: printable(cell) } : { ...cell, text: printable(cell.text) })),
  );
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, { text }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(text));
  const at = (column: number): number => widths[column] ?? 0;
  for (let excess = widths.reduce((sum, width) => sum + width + 2, -2) - style.width; excess > 0; excess--) {
    const [widest] = flexible.toSorted((a, b) => at(b) - at(a));
    if (widest === undefined || at(widest) <= 8) break;
    widths[widest] = at(widest) - 1;
  }
  return cells.map((row) =>
    row
      .map(({ text, tone }: Exclude<Cell, string>, column) => {
        const shown = clip(text, at(column));
        return style.paint(tone, shown) + " ".repeat(Math.max(0, at(column) - widthOf(shown)));
      })
      .join("  ")
      .trimEnd(),
  );
}

/** Blocks of lines as one text, with a blank line between them and a line break at the end. */
export function joinBlocks(...blocks: string[][]): string {
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => `${block.join("\n")}\n`)
    .join("\n");
}
