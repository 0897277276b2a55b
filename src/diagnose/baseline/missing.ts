// The lines that every passing run printed and this one did not. A hang prints nothing new.
import type { MissingLine } from "../../model/diagnosis.ts";
import type { Baseline } from "./baseline.ts";
import type { PrintedLog } from "./printed.ts";

const MOST_SHOWN = 10;
const OF_ONE_GAP = 3;

/** The start of each stretch that is missing: the step's own output first, and there the longest stretch. */
export function missingLines(logs: PrintedLog[], { expected }: Baseline): MissingLine[] {
  const printed = new Set(logs.flatMap(({ lines }) => lines.flatMap((line) => (line.isEarlier ? [] : line.hash))));
  // A host that could not be reached has left no journal, which says nothing of its lines.
  const kinds = new Set(logs.map(({ kind }) => kind));
  const gaps: { isOutput: boolean; lines: MissingLine[] }[] = [];
  for (const { kind, file, lines } of expected.filter(({ kind }) => kinds.has(kind))) {
    let gap: MissingLine[] = [];
    for (const [shape, text] of lines) {
      if (printed.has(shape)) gap = [];
      else if (gap.push({ file, text }) === 1) gaps.push({ isOutput: kind === "output", lines: gap });
    }
  }
  return gaps
    .sort((a, b) => Number(b.isOutput) - Number(a.isOutput) || b.lines.length - a.lines.length)
    .flatMap(({ lines }) => lines.slice(0, OF_ONE_GAP))
    .slice(0, MOST_SHOWN);
}
