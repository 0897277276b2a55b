// Looks inside base64 and percent-encoded text, where Ignition files and manifests keep whole files.
import { constants, gunzipSync } from "node:zlib";
import { type Scan, type Span, spansOf } from "./span.ts";

const SHORTEST_RUN = 40;
const LARGEST_UNPACKED = 8 * 1024 * 1024;
// In a journal, each line has a prefix.
const NEXT_LINE = /(?:\r?\n(?:[^\n]{0,160}?\]: )?|\r|(?:\\{1,4}r)?\\{1,4}n)[ \t]*([A-Za-z0-9+/]+)/y;
const MAY_GO_ON = /^(?:\r?\n?|\\{1,4}r?\\{0,4}n?)[ \t]*$/;
const USUAL_WIDTHS = [60, 64, 76];
const MAY_BE_A_PREFIX = /\r?\n[^\n]{0,170}$/y;
const KEY_END = /^=*(?:\s|\\+[rn])+-----END [A-Z0-9 ]*PRIVATE KEY/;
const DATA_URL = /data:[\w/;=-]{0,60},([\w.~%!$&()*+,;=:@/-]{20,})/g;

const IS_BASE64 = Uint8Array.from({ length: 256 }, (_, code) =>
  Number(/[A-Za-z0-9+/]/.test(String.fromCharCode(code))),
);

type Find = (decoded: string) => Span[];

export function scanEncoded(text: string, find: Find): Scan {
  const spans: Span[] = [];
  let undecidedFrom = text.length;
  for (let run = nextRun(text, 0); run; run = nextRun(text, run.end)) {
    const first = text.slice(run.start, run.end);
    // Digests and paths are long too, but have no capitals.
    if (!/[A-Z]/.test(first)) continue;
    const lines = [run, ...wrappedLines(text, run)];
    const { start } = run;
    run = lines.at(-1) ?? run;
    const after = text.slice(run.end, run.end + 80);
    const isFullLine = run.end - run.start >= SHORTEST_RUN;
    const mayGoOn = after === "" || (isFullLine && MAY_GO_ON.test(after)) || awaitsPrefix(text, lines);
    if (mayGoOn) undecidedFrom = Math.min(undecidedFrom, start);
    const found = KEY_END.test(after) ? lines : withinBase64(text, lines, find);
    for (const span of found) spans.push(span);
  }
  for (const url of text.includes("data:") ? spansOf(text, DATA_URL) : []) {
    if (url.end === text.length) undecidedFrom = Math.min(undecidedFrom, url.start);
    for (const span of withinPercents(text, url, find)) spans.push(span);
  }
  return { spans, undecidedFrom };
}

/** Tests from the far end of each window, so that most characters of a log are never looked at. */
function nextRun(text: string, from: number): Span | undefined {
  for (let start = from; start + SHORTEST_RUN <= text.length; ) {
    let probe = start + SHORTEST_RUN - 1;
    while (probe >= start && IS_BASE64[text.charCodeAt(probe)]) probe--;
    if (probe < start) {
      let end = start + SHORTEST_RUN;
      while (end < text.length && IS_BASE64[text.charCodeAt(end)]) end++;
      return { start: text[start - 1] === "\\" ? start + 1 : start, end };
    }
    start = probe + 1;
  }
  return undefined;
}

function wrappedLines(text: string, first: Span): Span[] {
  const lines: Span[] = [];
  for (let last = first; last.end - last.start >= SHORTEST_RUN; lines.push(last)) {
    NEXT_LINE.lastIndex = last.end;
    const line = NEXT_LINE.exec(text)?.[1];
    if (line === undefined) break;
    last = { start: NEXT_LINE.lastIndex - line.length, end: NEXT_LINE.lastIndex };
  }
  return lines;
}

function awaitsPrefix(text: string, lines: Span[]): boolean {
  const full = lines.findLast(({ start, end }) => USUAL_WIDTHS.includes(end - start));
  MAY_BE_A_PREFIX.lastIndex = full?.end ?? text.length;
  return MAY_BE_A_PREFIX.test(text);
}

function withinBase64(text: string, lines: Span[], find: Find): Span[] {
  const encoded = lines.map(({ start, end }) => text.slice(start, end)).join("");
  if (encoded.startsWith("H4sI") && find(gunzipped(encoded)).length > 0) return lines;
  // The run may start with a path, or in the middle of a group.
  const found = [0, 1, 2, 3].flatMap((shift) =>
    find(Buffer.from(encoded.slice(shift), "base64").toString("latin1")).map(({ start, end }) => ({
      start: shift + Math.floor((start * 4) / 3),
      end: shift + Math.ceil((end * 4) / 3),
    })),
  );
  let offset = 0;
  return lines.flatMap((line) => {
    const shift = line.start - offset;
    offset += line.end - line.start;
    return found
      .map(({ start, end }) => ({ start: Math.max(line.start, start + shift), end: Math.min(line.end, end + shift) }))
      .filter(({ start, end }) => start < end);
  });
}

function gunzipped(encoded: string): string {
  try {
    const options = { maxOutputLength: LARGEST_UNPACKED, finishFlush: constants.Z_SYNC_FLUSH };
    return gunzipSync(Buffer.from(encoded, "base64"), options).toString("latin1");
  } catch {
    return "";
  }
}

function withinPercents(text: string, url: Span, find: Find): Span[] {
  const encoded = text.slice(url.start, url.end);
  if (!encoded.includes("%")) return [];
  const positions: number[] = [];
  const decoded = encoded.replace(/%([0-9A-Fa-f]{2})|./g, (character, code: string | undefined, index: number) => {
    positions.push(url.start + index);
    return code ? String.fromCharCode(Number.parseInt(code, 16)) : character;
  });
  return find(decoded).map(({ start, end }) => ({
    start: positions[start] ?? url.end,
    end: positions[end] ?? url.end,
  }));
}
