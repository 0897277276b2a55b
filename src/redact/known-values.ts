import { isSecretName } from "./secret-names.ts";
import { type Scan, type Span, spansOf } from "./span.ts";
import { base64Cores, base64Pattern, characterPatterns } from "./spellings.ts";

const SHORTEST = 4;
const SHORTEST_BASE64 = 8;
const LONGEST_PIECE = 4096;
const HEAD_CHARACTERS = 32;
/** No spelling takes more bytes than this for one byte of a value, but for runs of one sign. */
const GROWTH = 10;

// Masking these wherever they stand would ruin the logs, and the gaps would give the password away.
const LOG_WORDS = new Set(
  `admin administrator ansible cluster core default error failed false host kubeadmin localhost login master none null
  openshift pass passed passwd password root secret system test token true user worker`.split(/\s+/),
);

// An escape sequence ends in a letter or digit, but is no part of the next word.
const WORD_START = String.raw`(?:(?<![A-Za-z0-9]|[A-Za-z0-9][._-]|/)|(?<=\\[nrt]|%[0-9A-Fa-f]{2}|\[[0-9;]{1,8}m| -[pP]))`;
const WORD_END = "(?![A-Za-z0-9]|[./_-][A-Za-z0-9])";

interface Form {
  /** Text that every match holds. Looking for it is much quicker than the pattern. */
  anchor: string;
  pattern: RegExp;
}

interface Opening {
  /** Matches the start of the value at the end of a text. */
  pattern: RegExp;
  reach: number;
  spansLines: boolean;
}

/** Finds given values, however they are spelt. */
export class KnownValues {
  readonly values = new Set<string>();
  readonly #forms: Form[] = [];
  readonly #openings: Opening[] = [];

  add(given: string): void {
    const value = given.trim();
    if (value.length < SHORTEST || this.values.has(value)) return;
    this.values.add(value);
    for (const part of secretsWithin(value)) this.add(part);
    for (let start = 0; start < value.length; start += LONGEST_PIECE) {
      this.#addForms(value.slice(Math.max(0, Math.min(start, value.length - LONGEST_PIECE)), start + LONGEST_PIECE));
    }
  }

  find(text: string): Span[] {
    const spans = this.#forms.flatMap(({ anchor, pattern }) => (text.includes(anchor) ? spansOf(text, pattern) : []));
    return spans.map((span) => ({ ...span, quote: quoteForNumber(text, span) }));
  }

  /** `settled` is where the text's last, unfinished word starts. */
  scan(text: string, settled: number): Scan {
    const spans = this.find(text);
    let undecidedFrom = settled;
    for (const { pattern, reach, spansLines } of this.#openings) {
      const from = Math.max(0, settled - reach, spansLines ? 0 : text.lastIndexOf("\n", settled) + 1);
      const tail = text.slice(from, settled);
      const open = spansOf(tail, pattern).find(({ start }) => !spans.some((span) => span.start === from + start));
      if (open) undecidedFrom = Math.min(undecidedFrom, from + open.start);
    }
    return { spans, undecidedFrom };
  }

  #addForms(value: string): void {
    const characters = characterPatterns(value);
    const whole = Buffer.from(value).toString("base64");
    this.#addForm(whole, `(?<![A-Za-z0-9])${base64Pattern(whole)}(?![A-Za-z0-9])`);
    if (LOG_WORDS.has(value.toLowerCase())) return;
    this.#addForm(value, isWordLike(value) ? `${WORD_START}${characters.join("")}${WORD_END}` : characters.join(""));
    for (const core of base64Cores(value)) if (core.length >= SHORTEST_BASE64) this.#addForm(core, base64Pattern(core));

    const [first, ...rest] = characters.slice(0, HEAD_CHARACTERS);
    const spansLines = value.includes("\n");
    const more = characters.length > HEAD_CHARACTERS ? "[^]*" : "";
    // An empty match, so that an opening is also seen inside an earlier, finished value.
    const source = `(?=${first}${rest.map((character) => `(?:${character}|$)`).join("")}${more}$)[^]`;
    this.#openings.push({ pattern: new RegExp(source, "g"), reach: Buffer.byteLength(value) * GROWTH, spansLines });
  }

  #addForm(written: string, source: string): void {
    const anchor = written.split(/[^A-Za-z0-9]+/).reduce((a, b) => (b.length > a.length ? b : a));
    this.#forms.push({ anchor: anchor.slice(0, 24), pattern: new RegExp(source, "g") });
  }
}

/** Such a value can be part of a name by chance, as `redhat` is of `registry.redhat.io`. */
function isWordLike(value: string): boolean {
  return /^(?:[\w.-]{1,7}|[A-Z]?[a-z]{1,11}|[A-Z]{1,12}|\d{1,12})$/.test(value);
}

function quoteForNumber(text: string, { start, end }: Span): string | undefined {
  if (!/^\d+$/.test(text.slice(start, end))) return undefined;
  return /(\\*"): ?$/.exec(text.slice(Math.max(0, start - 10), start))?.[1];
}

/** Programs also print the parts of a secret: a key's lines, a pull secret's logins, a URL's password. */
function secretsWithin(value: string): string[] {
  if (value.includes("PRIVATE KEY-----")) return value.match(/^[A-Za-z0-9+/]{40,}=*$/gm) ?? [];
  const parts: string[] = [];
  const login = /^[\x21-\x39\x3b-\x7e]+:([\x20-\x7e]+)$/.exec(Buffer.from(value, "base64").toString("latin1"));
  if (login?.[1] && /^[A-Za-z0-9+/]{8,}=*$/.test(value)) parts.push(login[1]);
  for (const [, name = "", inner = ""] of value.matchAll(/"([\w.-]+)"\s*:\s*"([^"\\]+)/g)) {
    if (name === "auth" || name === "identitytoken" || isSecretName(name)) parts.push(inner);
  }
  try {
    parts.push(value.startsWith("{") ? JSON.stringify(JSON.parse(value)) : decodeURIComponent(new URL(value).password));
  } catch {
    // Neither JSON nor a URL.
  }
  return parts;
}
