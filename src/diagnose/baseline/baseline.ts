// What the passing runs of a job have printed, as it bears on one step.
import type { LinesDigest } from "../../model/digest.ts";

/** The digest of one passing run, or of the logs of one. */
export type Pass = LinesDigest[];

export interface Usual {
  /** How many passes have logs of this kind. */
  passes: number;
  /** For each shape, the numbers that it has in all of them, or else 0. */
  values: Map<number, number>;
  /** In how many of them each shape is. */
  counts: Map<number, number>;
  lasting: Set<number>;
  spans: Map<number, number>;
  phrases: Set<number>;
}

export interface Baseline {
  /** By the kind of log. */
  usual: Map<string, Usual>;
  /** The lines that every pass has in this step, in the order of the first. */
  expected: { kind: string; file: string; lines: [shape: number, text: string][] }[];
}

/** The name follows a step that was moved, and the position one whose name holds a varied value. */
export function partsOfStep(pass: Pass, step: LinesDigest["step"]): Pass {
  if (!step) return pass;
  const named = pass.filter((part) => !part.step || part.step.name === step.name);
  const same = named.filter((part) => part.step?.id === step.id);
  return [same, named, pass.filter((part) => part.step?.id === step.id)].find((found) => found.length > 0) ?? [];
}

export function baselineOf(passes: Pass[], step: LinesDigest["step"]): Baseline {
  const usual = new Map<string, Usual>();
  const ofStep = passes.map((pass) => partsOfStep(pass, step));
  for (const [index, pass] of passes.entries()) {
    // A host logs on from step to step, so all that its journal had in a pass is usual.
    const parts = pass.filter((part) => part.kind !== "output" || ofStep[index]?.includes(part));
    for (const kind of new Set(parts.map((part) => part.kind))) {
      const known = usual.get(kind) ?? nothingUsual();
      usual.set(kind, known);
      add(
        known,
        parts.filter((part) => part.kind === kind),
      );
    }
  }
  const [first = [], ...others] = ofStep.filter((parts) => parts.length > 0);
  const shapesOfOthers = others.map((parts) => new Set(parts.flatMap(({ shapes }) => shapes)));
  const expected = first.flatMap(({ kind, samples }) =>
    samples.map(({ file, lines }) => {
      return { kind, file, lines: lines.filter(([shape]) => shapesOfOthers.every((shapes) => shapes.has(shape))) };
    }),
  );
  return { usual, expected };
}

function nothingUsual(): Usual {
  return { passes: 0, values: new Map(), counts: new Map(), lasting: new Set(), spans: new Map(), phrases: new Set() };
}

function add(usual: Usual, parts: Pass): void {
  usual.passes++;
  for (const shape of new Set(parts.flatMap(({ shapes }) => shapes)))
    usual.counts.set(shape, (usual.counts.get(shape) ?? 0) + 1);
  for (const { shapes, values, lasting, spans = [], phrases } of parts) {
    for (const [index, shape] of shapes.entries()) {
      const value = values[index] ?? 0;
      usual.values.set(shape, (usual.values.get(shape) ?? value) === value ? value : 0);
    }
    for (const shape of lasting) usual.lasting.add(shape);
    for (const [shape, span] of spans) usual.spans.set(shape, Math.max(span, usual.spans.get(shape) ?? 0));
    for (const phrase of phrases) usual.phrases.add(phrase);
  }
}
