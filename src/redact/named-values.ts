// Values that a name gives away: `password: x`, `"token": "x"`, `API_KEY=x`, `--password x`.
import { isSecretName } from "./secret-names.ts";
import { endOfLine, MARK, type Scan, type Span } from "./span.ts";

const LONGEST_VALUE = 32 * 1024;
const NAME_END =
  /(?:pass|secret|token|key|auth|credential|creds|pw|psk|cak|webhook|dockerc)[\w.-]{0,40}(\\{0,7}["'])?([ \t]{0,40}=[ \t]*| ?: *| +)/gi;
const MORE_SECRET_NAMES =
  /^(?:auth|identitytoken|client-key-data|.*\.dockerc(?:onfigjson|fg)|tls\.key|-*(?:\w+-)?creds)$/;
const NOT_SECRET_NAMES =
  /^(?:NOPASSWD|OLDPWD)$|Ref$|^(?:ask|no|use|has|update|generate)[_-]|[_-](?:stdin|id|hash_?type)$/;
const NOT_A_VALUE =
  /^(?:(?:true|false)\.?|yes|no|null|none|nil|<.*>|\*+|~|[|>][+-]?|\{\{.*|\$\{?[A-Z_]+\}?|!vault.*|[{[\]}]+,?)$/i;
// The quote after `Password: ` may end a string, rather than start a value.
const AFTER_A_STRING = /^(?:,\s*\\*["'{]|[}\]]+(?:[,\s]|\\*"|$)|,?\s*$|:\s| \w+=)/;
// A single quote that is never closed must not pair with one in a later field.
const NEXT_JSON_FIELD = /^"(?:, ?\\*"[\w.-]+\\*":|\}+,)/;
// In Kubernetes' environment lists, the name and the value are two fields.
const VALUE_FIELD = /(\\{0,7}"?),?(?:\s|\\n){1,80}\\{0,7}"?value\\{0,7}"?: ?|\\{0,7}",\\{0,7}"value\\{0,7}":/y;
const LISTED_NAME = /name\\{0,7}"?: ?\\{0,7}"?([A-Z][A-Z0-9_]{1,60})\b/g;

interface Field {
  name: string;
  /** The quote that closes the name. */
  nameQuote: string | undefined;
  separator: string;
  /** Only indentation is before the name, as in YAML, INI and environment files. */
  startsLine: boolean;
}

export function scanNamedValues(text: string): Scan {
  const spans: Span[] = [];
  let undecidedFrom = text.length;
  const lastLine = text.lastIndexOf("\n") + 1;
  const take = (field: Field, start: number): number => {
    const window = text.slice(start, start + LONGEST_VALUE);
    const rest = window.slice(0, endOfLine(window, 0)).replace(/\r$/, "");
    if (field.startsLine && /^[|>][+-]?$/.test(rest)) for (const line of blockLines(text, start)) spans.push(line);
    const span = quotedValue(field, rest) ?? plainValue(field, rest);
    const value = span && rest.slice(span.start, span.end);
    if (start >= lastLine && rest.length < LONGEST_VALUE) undecidedFrom = Math.min(undecidedFrom, start);
    if (!span || !value || !isSecretValue(field, value)) return start;
    spans.push({ ...span, start: start + span.start, end: start + span.end });
    return start + span.end;
  };

  NAME_END.lastIndex = 0;
  for (let match = NAME_END.exec(text); match; match = NAME_END.exec(text)) {
    const field = fieldAt(text, match);
    if (field) NAME_END.lastIndex = take(field, NAME_END.lastIndex);
  }
  for (const match of text.matchAll(LISTED_NAME)) {
    const name = match[1] ?? "";
    VALUE_FIELD.lastIndex = match.index + match[0].length;
    if (!isSecretName(name) || !VALUE_FIELD.test(text)) continue;
    take({ name, nameQuote: undefined, separator: "=", startsLine: false }, VALUE_FIELD.lastIndex);
  }
  return { spans, undecidedFrom };
}

function fieldAt(text: string, match: RegExpExecArray): Field | undefined {
  const [whole, nameQuote, written = ""] = match;
  const separator = written.trim();
  let start = match.index;
  while (match.index - start < 60 && /[\w.-]/.test(text.charAt(start - 1))) start--;
  // The letter of an escaped line break is no part of the name.
  if (text[start - 1] === "\\" && start < match.index) start++;
  const name = text.slice(start, match.index + whole.length - written.length - (nameQuote?.length ?? 0));
  if (separator === "" && (nameQuote || !name.startsWith("--") || name.startsWith("--ask"))) return undefined;
  if (text[start - 1] === "/" || (written === ":" && !nameQuote)) return undefined;
  if (!(isSecretName(name) || MORE_SECRET_NAMES.test(name)) || NOT_SECRET_NAMES.test(name)) return undefined;
  const before = text.slice(Math.max(0, start - 80), start);
  const startsLine = /\n[ \t]*(?:- |export )?$/.test(start <= 80 ? `\n${before}` : before);
  return { name, nameQuote, separator, startsLine };
}

/** The lines of a YAML block scalar: those that are indented further than its key. */
function blockLines(text: string, indicator: number): Span[] {
  const keyLine = text.slice(text.lastIndexOf("\n", indicator) + 1, indicator);
  const indented = new RegExp(`\\r?\\n {${keyLine.search(/[^ -]/) + 1},}([^\\r\\n ][^\\r\\n]*)`, "y");
  const spans: Span[] = [];
  indented.lastIndex = endOfLine(text, indicator);
  for (let line = indented.exec(text)?.[1]; line; line = indented.exec(text)?.[1]) {
    spans.push({ start: indented.lastIndex - line.length, end: indented.lastIndex });
  }
  return spans;
}

function quotedValue({ nameQuote }: Field, rest: string): Span | undefined {
  const [opening, escapes = "", quote] = /^[ub]?(\\{0,7})(["'])/.exec(rest) ?? [];
  if (opening === undefined) return undefined;
  const start = opening.length;
  if (!nameQuote && AFTER_A_STRING.test(rest.slice(start))) return { start, end: start };
  for (let end = start, slashes = 0; end < rest.length; end++) {
    if (quote === "'" && NEXT_JSON_FIELD.test(rest.slice(end, end + 80)) && !rest.startsWith("{", start)) break;
    // Of the backslashes before a quote, 0, 1, 3 or 7 are its own, by how deeply it is nested.
    const own = ((slashes + 1) & ~slashes) - 1;
    if (rest[end] === quote && own <= escapes.length) {
      if (quote === "'" && rest[end + 1] === "'") end++;
      else return { start, end: end - own };
    }
    slashes = rest[end] === "\\" ? slashes + 1 : 0;
  }
  return { start, end: start + (/^[^\s"\\]*/.exec(rest.slice(start))?.[0].length ?? 0) };
}

function plainValue({ name, nameQuote, separator, startsLine }: Field, rest: string): Span | undefined {
  const upTo = (pattern: RegExp): Span => ({ start: 0, end: pattern.exec(rest)?.[0].length ?? 0 });
  if (nameQuote) return { ...upTo(/^\d+(?=\s*(?:[,}]|$))/), quote: nameQuote };
  if (startsLine && /^\S+\s*(?: #.*)?$/.test(rest)) return upTo(/^\S+/);
  const span = upTo(/^(?![[{(-])(?:[^\s"'\\&,;]|[&,;](?![\w-]+=|[\s"'\\]|$))+/);
  if (separator !== ":") return span;

  // After a colon there may be prose, as in `cannot get token: connection refused`.
  const word = rest.slice(0, span.end);
  const isPassword = /pass|psk/i.test(name);
  if (startsLine && isPassword && /^[a-z0-9]/.test(rest) && !/: /.test(rest)) return upTo(/^.*?(?= #|\s*$)/);
  const isLast = /^(?:\s*$|\\+[nr]|\\*["',])/.test(rest.slice(span.end));
  const looksRandom = /^(?=.*[A-Za-z])(?=.*\d)(?!.*:)(?!\/).{8,}$/.test(word);
  return looksRandom || (isPassword && isLast) ? span : undefined;
}

function isSecretValue({ name }: Field, value: string): boolean {
  if (value === MARK || NOT_A_VALUE.test(value)) return false;
  // Kubernetes logs the names of its Secret objects and webhooks so.
  if (/^(?:secrets?|--secret)$/i.test(name)) return !/^[a-z]+(?:[-/.][a-z0-9]+)+$/.test(value);
  if (/webhook/i.test(name)) return value.startsWith("http") && !value.includes(".svc");
  return name !== "auth" || /^[\w+/=-]{8,}$/.test(value);
}
