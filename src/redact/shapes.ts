// Secrets that their own form, or the words round them, give away.
import { type Scan, type Span, spansOf } from "./span.ts";

const WORD = String.raw`[^\s"'\\]`;
const QUOTE = String.raw`(?:\\{0,7}["'])?`;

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
  { hint: "Bearer ", pattern: /Bearer ([\w+/=.~-]{20,})/g },
  { hint: "sha256~", pattern: /sha256~([\w-]{20,})/g },
  { hint: "eyJ", pattern: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/g },
  { hint: "_", pattern: /\b(?:gh[pousr]_|github_pat_)\w{30,}/g },
  { hint: "gl", pattern: /\bgl(?:pat|rt|dt|ptt|cbt)-[\w-]{20,}/g },
  { hint: "xox", pattern: /\bxox[abeprs]-[\w-]{20,}/g },
  { hint: "AKIA", pattern: /\bAKIA[A-Z0-9]{16}\b/g },
  { hint: "hooks.slack.com", pattern: /hooks\.slack\.com\/\w+\/([\w/]{20,})/g },
  { hint: "$", pattern: /\$(?:[156y]|2[aby]|apr1)\$[\w./=$]{24,}/g },
  // The form of the kubeadmin password.
  { hint: "-", pattern: /-(?<=(?<![\w-])\w{5}-)\w{5}-\w{5}-\w{5}(?![\w-])/g },
  { hint: "hv", pattern: /\bhv[sb]\.[\w-]{40,}/g },
  { hint: "AGE-SECRET-KEY-1", pattern: /AGE-SECRET-KEY-1([A-Z0-9]{20,})/g },
  { hint: "AIza", pattern: /\bAIza[\w-]{35}\b/g },
  { hint: "AKCp", pattern: /\bAKCp[A-Za-z0-9]{60,}/g },
  { hint: "glsa_", pattern: /\bglsa_\w{30,}/g },
  { hint: "pypi-AgE", pattern: /\bpypi-AgE[\w-]{40,}/g },
  // Ceph's keys.
  { hint: "AQ", pattern: /(?<![\w+/])AQ[A-D][A-Za-z0-9+/]{35}==/g },
  { hint: "webhook.office.com", pattern: /webhook\.office\.com\/webhookb2\/([\w@/-]{20,})/g },
  { hint: "ookie: ", pattern: /\b(?:Set-)?[Cc]ookie: [\w.-]{1,64}=([^\s;"'\\]{16,})/g },
  // Settings with no sign between name and value: keepalived, HAProxy, kickstart, Redis and LDAP.
  {
    hint: "",
    pattern: new RegExp(
      `(?:auth_pass|insecure-password|requirepass|masterauth|bindpw|rootpw(?: +--[a-z-]+){0,4}|stats +auth) +(?![-=:{$])${QUOTE}(?:(?<=auth +)[\\w.-]+:)?(${WORD}+)`,
      "g",
    ),
  },
  { hint: "assword>", pattern: /<(?:\w{1,20}:)?\w{0,20}[Pp]assword>([^\s<][^\n<]{0,200})(?=<\/)/g },
  // The last line of mirror-registry's install.
  { hint: "credentials (", pattern: /credentials \([\w.-]{1,64}, ([^\s)]+)/g },
];
const UNFINISHED = /(?::\/\/|iscsi:|_(?:proxy|PROXY)=)[^\s:/"\\]{0,128}:([^\s/"\\]{1,512})$|assword>([^\n<]{1,200}<?)$/;

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
const LINE_BREAK = /(?:[\r\n]|\\{1,4}[rn])+/g;
const LONGEST_KEY = 16 * 1024;

export function scanShapes(text: string): Scan {
  const spans = SHAPES.flatMap(({ hint, pattern }) => (text.includes(hint) ? spansOf(text, pattern) : []));
  const [, inUrl, inElement] = UNFINISHED.exec(text.slice(-700)) ?? [];
  return {
    spans: [...spans.flatMap((span) => wholeKubeadminPassword(text, span)), ...privateKeys(text)],
    undecidedFrom: text.length - (inUrl ?? inElement ?? "").length,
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
