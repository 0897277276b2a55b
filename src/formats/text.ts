import { stripVTControlCharacters } from "node:util";

/** One line that cannot drive a terminal: no escape sequences, control characters or direction overrides. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

/** A command as a POSIX shell must be given it, so that each word stays text. */
export function quoteCommand(words: string[]): string {
  const isPlain = (word: string, index: number): boolean =>
    /^[\w@%+=:,./-]+$/.test(word) && !(index === 0 && word.includes("="));
  return words.map((word, index) => (isPlain(word, index) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** `1 host`, `3 hosts`. */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `a, b, c and 47 more`. */
export function someOf(names: string[], shown = 5): string {
  if (names.length <= shown + 1) return names.join(", ");
  return `${names.slice(0, shown).join(", ")} and ${names.length - shown} more`;
}

/** A name as one visible path component. Different names stay different. */
export function fileNameOf(name: string): string {
  return name.replace(/^\.|[^\w.@:+-]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"));
}
