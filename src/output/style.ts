import { homedir } from "node:os";
import { printable } from "../formats/text.ts";

const TONES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;
export type Tone = keyof typeof TONES;

/** The stream that a text is for. */
export interface Destination {
  isTTY?: boolean;
  columns?: number;
}

export interface Style {
  /** Infinite for a file or a pipe, where whole lines are easier to search. */
  width: number;
  paint(tone: Tone | undefined, text: string): string;
  /** A terminal gets `~` for the home folder. */
  path(path: string): string;
}

export const STATUS_TONES = {
  passed: "green",
  failed: "red",
  refused: "yellow",
  interrupted: "yellow",
  running: "cyan",
} as const;

export function styleFor(stream: Destination): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isColoured = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb");
  const home = `${homedir()}/`;
  return {
    // A pseudo-terminal that nobody has sized reports 0 columns.
    width: stream.isTTY ? stream.columns || 80 : Number.POSITIVE_INFINITY,
    paint: (tone, text) =>
      isColoured && tone && text ? `\x1b[${TONES[tone][0]}m${text}\x1b[${TONES[tone][1]}m` : text,
    path: (path) => printable(stream.isTTY && path.startsWith(home) ? `~/${path.slice(home.length)}` : path),
  };
}
