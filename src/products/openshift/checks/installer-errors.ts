import { printable } from "../../../formats/text.ts";
import type { Place } from "../../../model/plan.ts";
import type { Field } from "../config/field.ts";

interface Remark {
  isError: boolean;
  /** Without the chain of assets before it, and without the value of a secret. */
  text: string;
  place: Place;
}

const CONFIG_ERROR =
  /invalid "?[\w -]+(\.yaml" file| configuration): |failed to (unmarshal|upconvert)|is not valid|exceeds the configured|: (Invalid|Required|Unsupported|Duplicate) value|: Forbidden:/;
const CHAIN =
  /^(failed to (fetch|load asset|generate asset|create install config|upconvert install config)[^:]*|invalid "[\w.-]+" file|invalid [\w -]+ configuration|error unmarshaling JSON|while decoding JSON|error converting YAML to JSON|failed to unmarshal [\w.-]+): /;
const FIELD = String.raw`[A-Za-z][\w.[\]-]*`;
const KIND =
  "(?:Invalid value|Required value|Unsupported value|Duplicate value|Forbidden|Not found|Too many|Too long|Internal error)";
const NEXT_ERROR = new RegExp(`, (?=${FIELD}: ${KIND})`);
const FIELD_ERROR = new RegExp(`^(${FIELD}): ${KIND}`);
const SECRET_FIELD = /pullSecret|password|http.*proxy|sshKey|TrustBundle|credentials/i;
/** Said of sound configs, or by a check of rerack's that has the line. */
const NEEDLESS_WARNING =
  /MastersSchedulable|not enough \w+ hosts defined|release image architecture|Release Image arch/i;

/** Whether the installer stopped at the config, rather than at something of its own. */
export function isRejection(exitCode: number | undefined, stderr: string): boolean {
  return exitCode === 3 || (exitCode === 1 && CONFIG_ERROR.test(stderr));
}

/** The installer's errors and warnings, each at its line in `install` or `agent`. */
export function parseRemarks(stderr: string, install: Field, agent?: Field): Remark[] {
  const lines = stderr.split("\n").map((line) => /^level=(\w+) msg=(.*)$/.exec(printable(line).trimEnd()) ?? []);
  const textsOf = (level: string): string[] => lines.flatMap(([, own, text]) => (own === level && text ? [text] : []));
  const fatal = textsOf("fatal");
  const failure = (fatal.length > 0 ? fatal : textsOf("error")).map((text) => text.trim()).join(" ");
  const remarkOf = (isError: boolean, text: string, whole: string): Remark => {
    const isAgents = /agent-config\.yaml|Agent Config|Agent Hosts|Hosts configuration|NMState/.test(whole);
    const roots = agent && isAgents ? [agent, install] : agent ? [install, agent] : [install];
    return {
      isError,
      text: withoutSecret(text),
      place: placeOf(text, roots) ?? { file: (roots[0] ?? install).place.file },
    };
  };
  return [
    ...(failure ? splitErrors(withoutChain(failure)) : []).map((text) => remarkOf(true, text, failure)),
    ...textsOf("warning")
      .filter((text) => !NEEDLESS_WARNING.test(text))
      .map((text) => remarkOf(false, text.replace(/^failed to parse first .*json: /, ""), text)),
  ];
}

function withoutChain(text: string): string {
  let rest = text;
  while (CHAIN.test(rest)) rest = rest.replace(CHAIN, "");
  return rest.replace(/^json: /, "");
}

function splitErrors(text: string): string[] {
  return /^\[.*\]$/.test(text) ? text.slice(1, -1).split(NEXT_ERROR) : [text];
}

function withoutSecret(text: string): string {
  const field = FIELD_ERROR.exec(text)?.[1] ?? "";
  const masked = SECRET_FIELD.test(field)
    ? text.replace(/(value): "(?:[^"\\]|\\.)*"/, "$1").replace(/parse "(?:[^"\\]|\\.)*": (invalid port "[^"]*")?/, "")
    : text;
  // The pattern for names says less than the words before it.
  return masked.replace(/ \(e\.g\. .*regex used for validation.*$/, "");
}

function placeOf(text: string, roots: Field[]): Place | undefined {
  const written = new RegExp(`^(${FIELD}): `).exec(text)?.[1] ?? /struct field \w+\.([\w.]+)/.exec(text)?.[1];
  const path = written?.split(/[.[\]]+/).filter(Boolean) ?? [];
  const root =
    roots.find((candidate) => candidate.get(path[0] ?? "").isSet) ?? (path.length > 0 ? roots[0] : undefined);
  if (root && written !== "yaml") {
    const descend = (field: Field, key: string): Field =>
      /^\d+$/.test(key) ? (field.items[Number(key)] ?? field) : (field.items[0] ?? field).get(key);
    const named = path.reduce(descend, root);
    const value = /value: "([^"]*)"/.exec(text)?.[1];
    return (named.items.find((item) => item.text === value) ?? named).place;
  }
  const [, key] = /unknown field "([^"]+)"/.exec(text) ?? [];
  const [, value] = /invalid CIDR address: (\S+)/.exec(text) ?? [];
  const [, line] = /\bline (\d+):/.exec(text) ?? [];
  if (line && roots[0]) return { file: roots[0].place.file, line: Number(line) };
  const isMeant = (field: Field): boolean => (key ? field.path.at(-1) === key : field.text === value);
  return roots.flatMap((field) => field.descendants).find(isMeant)?.place;
}
