// Redaction reads bytes as latin1 text, one character a byte, so that any encoding passes through unchanged.

export const MARK = "[REDACTED]";

export interface Span {
  start: number;
  end: number;
  /** Goes round the mark where the secret was a JSON number. */
  quote?: string;
}

export interface Scan {
  spans: Span[];
  /** From here on, the verdict depends on text that has not come yet. */
  undecidedFrom: number;
}

export function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end === -1 ? text.length : end;
}

/** The span of each match, or of its first group, which must end the match. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    spans.push({ start: pattern.lastIndex - (match[1] ?? match[0]).length, end: pattern.lastIndex });
  }
  return spans;
}

/** In order, with those that overlap joined. */
export function joinSpans(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push({ ...span });
  }
  return joined;
}

/** The text from `from` to `to`, with a mark for each of the joined spans. */
export function maskSpans(text: string, spans: Span[], from: number, to: number, keepsLines = false): string {
  let masked = "";
  let position = from;
  for (const { start, end, quote = "" } of spans) {
    if (end <= from || start >= to || from === to) continue;
    masked += `${text.slice(position, Math.max(position, start))}${quote}${MARK}${quote}`;
    if (keepsLines) masked += text.slice(Math.max(position, start), Math.min(end, to)).replace(/[^\n]+/g, "");
    position = Math.min(end, to);
  }
  return masked + text.slice(position, to);
}
