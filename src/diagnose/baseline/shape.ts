// A line without what differs each time the same thing happens: times, ids, addresses, counters and random names.
// Words all stay, so `ready` is not `not ready`, and so do exit codes and HTTP statuses.
import type { LogRecord } from "../records/record.ts";

export interface Shape {
  hash: number;
  /** In lower case. `0` stands for whatever was masked, and a status has `§` in front. */
  words: string[];
}

const LONGEST = 2000;

const ANSIBLE_RESULT = /^(?:ok|changed|(skipping|fatal|failed)): \[[^\]]{1,300}\]/;
const STATUS =
  /((?:status|code|\brc|\bexit(?:ed)?|returned|HTTP\/[\d.]{1,3}|\bresp(?:onse)?|\bgot|\bsignal)(?: with| of| is| was)?[\s\\"'=:(-]{1,6})(\d{1,3})(?!\w|[.:-]\d)|( )(40[013489]|429|50[0234])(?= |$)/gi;
const PARTICULAR = new RegExp(
  [
    String.raw`\\[nrt]`,
    String.raw`/tmp[\w./-]{1,200}|ansible[._][\w.]{6,40}`,
    // UUIDs, MACs and IPv6 addresses, some of whose parts have no digit.
    String.raw`\b[\da-fA-F]{1,12}(?:(?:-|::?)[\da-fA-F]{1,12}){2,9}\b`,
    // Kubernetes makes up names without vowels.
    String.raw`-[b-df-hj-np-tv-xz]{5,10}\b`,
    String.raw`\b(?=[a-z+]{0,20}[A-Z])(?=[A-Za-z+/]{0,39}\d)[A-Za-z\d+/]{40,}`,
    String.raw`\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6},?(?= +(?:\d|[A-Z][a-z]{2} +\d))`,
  ].join("|"),
  "g",
);
const WORD = /§\d+|[a-z\d\u00c0-\u1fff\u3040-\ud7ff]+/g;

export function shapeOf({ body, level }: LogRecord): Shape {
  const masked = body
    .slice(0, LONGEST)
    // Whether a task had something to change depends on the run before.
    .replace(ANSIBLE_RESULT, (_, result = "ok") => result)
    .replace(STATUS, "$1$3 §$2$4")
    .replace(PARTICULAR, (text) => (text[0] === "\\" ? " " : " 0 "));
  const words = level === "error" || level === "fatal" ? ["error"] : [];
  for (const word of masked.toLowerCase().match(WORD) ?? []) {
    const isMasked = word[0] !== "§" && /\d/.test(word);
    if (!isMasked) words.push(word);
    else if (words.at(-1) !== "0") words.push("0");
  }
  return { hash: hashOf(words), words };
}

/** All that a line teaches of usual speech: its phrases, its words, and which program uses them. */
export function speechOf(words: string[], unit: string | undefined): number[] {
  return [...phrasesOf(words), ...words.flatMap((word) => [hashOf([word]), hashOf([unit ?? "", word])])];
}

/** Each word with its neighbours. Those that no passing run has show which part of a line is new. */
export function phrasesOf(words: string[]): number[] {
  return words.map((word, index) => hashOf([words[index - 1] ?? "", word, words[index + 1] ?? ""]));
}

/** An IPv4 address counts by its first three parts. Times, dates, durations and ids do not count. */
const VALUE = /(?<![\w.:+-])(?:\d+\.\d+\.\d+(?=\.\d)|\d{1,5}(?:\.\d+\.\d+)?(?![\w]|[.:-]\d| ?(?:ms|s|sec\w*)\b))/g;

/** The numbers of a line that may well be the same in every run: counts, sizes, versions and subnets. */
export function valuesOf({ body }: LogRecord): number {
  return hashOf(body.slice(0, LONGEST).match(VALUE) ?? []);
}

/** FNV-1a, in the 30 bits that V8 keeps without allocating. Never 0. */
export function hashOf(words: string[]): number {
  let hash = 0x811c9dc5 | 0;
  for (const word of words) {
    for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
    hash = Math.imul(hash ^ 32, 0x01000193);
  }
  return hash >>> 2 || 1;
}
