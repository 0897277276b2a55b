// What is kept of a run so that later ones can be compared with it. All its texts are redacted.

/** The lines of the logs of one kind that one step left. Numbers are hashes: see diagnose/baseline/shape.ts. */
export interface LinesDigest {
  /** Absent for logs that are not a run's. */
  step?: { id: string; name: string };
  kind: string;
  shapes: number[];
  /** For each shape, the numbers that it always came with. 0 where they varied. */
  values: number[];
  /** The shapes that were still coming when their log ended. */
  lasting: number[];
  /** Those that came more than once, each with how long it kept coming at most. Older digests lack it. */
  spans?: [shape: number, span: number][];
  /** Words, alone and in company. */
  phrases: number[];
  /** The first line of each shape, in order, up to a limit. */
  samples: { file: string; lines: [shape: number, text: string][] }[];
}

/** By name. A value may have many lines. */
export type Facts = Record<string, string>;

export interface RunDigest {
  id: string;
  name: string;
  status: string;
  startedAt: string;
  isPartial?: boolean;
  /** By the key of their section. */
  facts: Record<string, Facts>;
  /** Only of a run that passed. The bundle of any other has its logs. */
  lines?: LinesDigest[];
}

export interface Change {
  name: string;
  /** Absent where only the other run has it. Of a text, only the lines that differ. */
  before?: string;
  after?: string;
}

export interface StepLine {
  step: string;
  /** From the step's folder. */
  file: string;
  line?: number;
  text: string;
  host?: string;
}

type Side = Pick<RunDigest, "id" | "name" | "status" | "startedAt">;

export interface RunDiff {
  before: Side;
  after: Side;
  /** Those whose facts both runs have. */
  sections: { key: string; title: string; changes: Change[] }[];
  /** Lines that only `after` has. */
  added: StepLine[];
  gone: StepLine[];
}
