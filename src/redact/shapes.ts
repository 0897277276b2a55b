// Secrets that their own form, or the command round them, gives away.
import { type Scan, type Span, spansOf } from "./span.ts";

const WORD = String.raw`[^\s"'\\]`;
const QUOTE = String.raw`(?:\\{0,7}["'])?`;
const GAP = `${QUOTE},? ?${QUOTE}`;

/** `hint` is text that every match holds. The secret is the pattern's first group, or all of it. */
const SHAPES: { hint: string; pattern: RegExp }[] = [
  { hint: "://", pattern: /:\/\/[^\s:/"\\]{0,128}:([^\s/"\\]{1,512})(?=@(?!sha256:)[\w[])/g },
  {
    hint: "uthorization",
    pattern: new RegExp(`uthorization${QUOTE}[:=] ?\\[?${QUOTE}[A-Za-z]{5,9} ([\\w+/=.~-]{6,})`, "g"),
  },
  // Logins with no scheme before them: CHAP on a kernel's command line, and proxy variables.
  { hint: "iscsi:", pattern: /iscsi:[^\s:/"\\@]{1,128}:([^\s/"\\@]{1,512})(?=@)/g },
  { hint: "@", pattern: /_(?:proxy|PROXY)=["']?[^\s:/"\\@]{1,128}:([^\s/"\\]{1,512})(?=@[\w[])/g },
  // As Go prints a map of headers, and a struct.
  { hint: ":[", pattern: /(?:Authorization|X-Secret-Key|X-Auth-Token):\[(?![A-Za-z]{5,9} )([\w+/=.~-]{6,})/g },
  { hint: "Password:", pattern: /(?<=[{ ])\w{0,20}Password:(?!0x)([^\s"'\\{}[<*][^\s"\\}]{3,200})/g },
  { hint: "racadm", pattern: new RegExp(`racadm[^\\n]{0,300}?[ "']-p${GAP}(${WORD}+)`, "g") },
  { hint: "Bearer ", pattern: /Bearer ([\w+/=.~-]{20,})/g },
  { hint: "sha256~", pattern: /sha256~([\w-]{20,})/g },
  { hint: "eyJ", pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g },
  { hint: "_", pattern: /\b(?:gh[pousr]_|github_pat_)\w{30,}/g },
  { hint: "glpat-", pattern: /glpat-[\w-]{20,}/g },
  { hint: "xox", pattern: /\bxox[abprs]-[\w-]{20,}/g },
  { hint: "AKIA", pattern: /\bAKIA[A-Z0-9]{16}\b/g },
  { hint: "hooks.slack.com", pattern: /hooks\.slack\.com\/\w+\/([\w/]{20,})/g },
  { hint: "$", pattern: /\$(?:[156y]|2[aby]|apr1)\$[\w./=$]{24,}/g },
  // The form of the kubeadmin password.
  { hint: "-", pattern: /-(?<=(?<![\w-])\w{5}-)\w{5}-\w{5}-\w{5}(?![\w-])/g },
  { hint: "ipmitool", pattern: new RegExp(`ipmitool[^\\n]{0,300}?[ "']-P${GAP}(${WORD}+)`, "g") },
  { hint: "sshpass", pattern: new RegExp(`sshpass${GAP}-p${GAP}(${WORD}+)`, "g") },
  {
    hint: " login",
    pattern: new RegExp(`(?:oc|podman|docker|skopeo) login[^\\n]{0,300}? -p[ =]${QUOTE}(${WORD}+)`, "g"),
  },
  { hint: "curl", pattern: new RegExp(`curl[^\\n]{0,300}? (?:-u|--user) ${QUOTE}[\\w.@-]+:(${WORD}+)`, "g") },
];
const UNFINISHED =
  /(?::\/\/|iscsi:|_(?:proxy|PROXY)=)[^\s:/"\\]{0,128}:([^\s/"\\]{1,512})$|(?: -[pP]| -u |--user )["' ]*(\S+)$/;

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LINE_BREAK = /(?:[\r\n]|\\{1,4}[rn])+/g;
const LONGEST_KEY = 16 * 1024;

export function scanShapes(text: string): Scan {
  const spans = SHAPES.flatMap(({ hint, pattern }) => (text.includes(hint) ? spansOf(text, pattern) : []));
  const [, inUrl, afterFlag] = UNFINISHED.exec(text.slice(-700)) ?? [];
  return {
    spans: [...spans.flatMap((span) => wholeKubeadminPassword(text, span)), ...privateKeys(text)],
    undecidedFrom: text.length - (inUrl ?? afterFlag ?? "").length,
  };
}

/** Where a private key starts whose end has not come yet. */
export function openKeyStart(text: string): number | undefined {
  const from = Math.max(0, text.length - LONGEST_KEY);
  const tail = text.slice(from);
  const last = spansOf(tail, KEY_START).at(-1);
  return last && !tail.includes("-----END", last.end) ? from + last.start : undefined;
}

function wholeKubeadminPassword(text: string, span: Span): Span[] {
  if (text[span.start] !== "-" || span.end - span.start !== 18) return [span];
  const word = text.slice(span.start - 5, span.end);
  return /[a-z][A-Z]|[A-Z]{2}/.test(word) && /[a-z]/.test(word) ? [{ start: span.start - 5, end: span.end }] : [];
}

/** Masks a key line by line, so that log prefixes stay, and a key that was cut short hides nothing after it. */
function privateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  return spansOf(text, KEY_START).flatMap(({ end: bodyStart }) => {
    const body = text.slice(bodyStart, bodyStart + LONGEST_KEY).split("-----END", 1)[0] ?? "";
    const onOneLine = /^(?: [A-Za-z0-9+/=]+)+/.exec(body)?.[0];
    if (onOneLine && /\S{40}/.test(onOneLine)) return [{ start: bodyStart + 1, end: bodyStart + onOneLine.length }];
    const spans: Span[] = [];
    let lineStart = 0;
    for (const lineBreak of [...spansOf(body, LINE_BREAK), { start: body.length, end: body.length }]) {
      const line = body.slice(lineStart, lineBreak.start);
      const [, data, after = ""] = /(?<![^\s"'>])([A-Za-z0-9+/]+=*)(["',\s]*)$/.exec(line) ?? [];
      const previous = spans.at(-1);
      const isLastLine = previous && previous.end - previous.start >= 60 && (data?.length ?? 1) % 2 === 0;
      const end = bodyStart + lineBreak.start - after.length;
      if (data && (data.length >= 40 || isLastLine || data === line.trim()))
        spans.push({ start: end - data.length, end });
      else if (previous || (lineStart > 0 && !/Proc-Type|DEK-Info|Version|^\W*$/.test(line))) break;
      lineStart = lineBreak.end;
    }
    return spans;
  });
}
