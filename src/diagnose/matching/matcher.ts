import { ANSIBLE_LITERALS } from "../reading/ansible-output.ts";
import { UNIT_LITERALS } from "../reading/units.ts";
import { COMMAND_LITERALS } from "../records/commands.ts";
import { MARKUP_LITERALS } from "../records/messages.ts";
import type { Cursor } from "../records/read-records.ts";
import { indexLiterals, type Literal } from "./literal-index.ts";
import { type Compiled, patternTest, ROLES } from "./pattern.ts";
import { clearsAll, isHint, type Signature } from "./signature.ts";

export interface Match {
  signature: Signature;
  role: "match" | "task" | "needs" | "clearedBy";
  /** Where in the text the pattern matched. */
  index: number;
}

export interface Matcher {
  /** The folded texts without which no line is looked at. */
  literals: string[];
  /** Moves the cursor to the next line that is worth a look. */
  skip(bytes: Uint8Array, cursor: Cursor, withHints: boolean): void;
  /** Whether a text may clear a match, or be what one needs. */
  mayAffectOthers(text: string): boolean;
  /** What one message matches. On a harmless one, only that it is harmless, and what it clears. */
  match(message: string): Match[];
  matchTask(name: string): Signature[];
}

const TELLING_LENGTH = 100;

/** The fields of a task's result that echo its input or a server's records. Their words say nothing of the error. */
const BYSTANDER_FIELD =
  /"(?!(?:msg|message|(?:module_)?std(?:err|out)|cmd|url|reason|response|description|\w*error|status_info|exception|content|body|details?|assertion)")[\w.-]+": ?"[^"]*"/gi;

interface Rule extends Omit<Match, "index"> {
  test(text: string): RegExpExecArray | null;
  isExcluded(text: string): boolean;
}

/** The kinds of literal. */
const [ALWAYS, HINT, AFFECTS_OTHERS] = [1, 2, 4];

export function createMatcher(signatures: Compiled[]): Matcher {
  const structure = [...ANSIBLE_LITERALS, ...COMMAND_LITERALS, ...UNIT_LITERALS, ...MARKUP_LITERALS];
  const entries = structure.map((literal): Literal<Rule | undefined> => [literal, undefined, ALWAYS]);
  for (const { signature, literals } of signatures) {
    const isExcluded = anyOf(signature.unless);
    for (const role of ROLES) {
      const affectsOthers = role !== "match" || clearsAll(signature);
      const kinds = affectsOthers ? ALWAYS | AFFECTS_OTHERS : isHint(signature) ? HINT : ALWAYS;
      for (const source of signature[role] ?? []) {
        const rule = { signature, role, test: patternTest(source), isExcluded };
        // A harmless line matters only if something else matches it too.
        const wanted = signature.means === "harmless" ? 0 : kinds;
        for (const literal of literals[source] ?? []) entries.push([literal, rule, wanted]);
      }
    }
  }
  const index = indexLiterals(entries);
  const byTask = signatures
    .filter(({ signature }) => signature.tasks)
    .map(({ signature }) => ({ signature, has: anyOf(signature.tasks) }));
  return {
    literals: entries.map(([literal]) => literal),
    skip: (bytes, cursor, withHints) => index.skip(bytes, cursor, withHints ? ALWAYS | HINT : ALWAYS),
    mayAffectOthers: (text) => index.holds(text, AFFECTS_OTHERS),
    match(message) {
      const matches: Match[] = [];
      let telling: string | undefined;
      const tellingPart = (): string =>
        (telling ??= message.replace(BYSTANDER_FIELD, ({ length }) => " ".repeat(length)));
      for (const rule of index.valuesIn(message)) {
        if (!rule || matches.some(({ signature, role }) => signature === rule.signature && role === rule.role))
          continue;
        const found = rule.test(rule.role === "match" && isHint(rule.signature) ? tellingPart() : message);
        if (!found || (rule.role === "match" && rule.isExcluded(message))) continue;
        // Where a pattern spans much text, the deciding words are at its end.
        const at = found.index + Math.max(0, found[0].length - TELLING_LENGTH);
        matches.push({ signature: rule.signature, role: rule.role, index: at });
      }
      const isHarmless = matches.some(({ signature, role }) => role === "match" && signature.means === "harmless");
      return matches.filter(({ signature, role }) => !isHarmless || role !== "match" || signature.category === "none");
    },
    matchTask: (name) => byTask.filter(({ has }) => has(name)).map(({ signature }) => signature),
  };
}

function anyOf(sources: string[] = []): (text: string) => boolean {
  const tests = sources.map(patternTest);
  return (text) => tests.some((test) => test(text) !== null);
}
