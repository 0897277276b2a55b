import { readFileSync, statSync } from "node:fs";
import { type Document, isNode, LineCounter, parseDocument } from "yaml";
import * as z from "zod";
import { decodeText } from "../../formats/decode.ts";
import { oneOrMany, text, wholeNumber } from "../../formats/schema-parts.ts";
import { didYouMean } from "../../formats/suggest.ts";
import { ACTIONS, CAUSE_CATEGORIES } from "../../model/diagnosis.ts";
import { codeOf, messageOf } from "../../model/errors.ts";
import { UsageError } from "../../model/usage-error.ts";
import { createLogReader } from "../reading/log-reader.ts";
import { messagesOf } from "../records/messages.ts";
import { recordOf } from "../records/record.ts";
import { createMatcher, type Matcher } from "./matcher.ts";
import { compile, MIN_LITERAL_LENGTH, requiredLiterals, shortest } from "./pattern.ts";
import { LAYERS, MEANINGS, type Signature } from "./signature.ts";

const MAX_FILE_BYTES = 2_000_000;

const sentence = z.string({ error: "expected a sentence" }).trim().min(1, "expected a sentence");
const lines = oneOrMany(text, "a log line, or a list of them");

function patterns(needsLiteral: boolean): z.ZodType<string[]> {
  return oneOrMany(text, "a regular expression, or a list of them").superRefine((sources, context) => {
    for (const [index, source] of sources.entries()) {
      const message = patternProblem(source, needsLiteral);
      if (message) context.addIssue({ code: "custom", message, path: [index] });
    }
  });
}

function patternProblem(source: string, needsLiteral: boolean): string | undefined {
  try {
    new RegExp(source, "i");
  } catch (error) {
    const reason = messageOf(error).split(": ").at(-1);
    return `not a regular expression (${reason}). Put \\ before a ( [ * + or ? that is meant as text`;
  }
  if (!needsLiteral || shortest(requiredLiterals(source)) >= MIN_LITERAL_LENGTH) return undefined;
  return `expected at least ${MIN_LITERAL_LENGTH} letters or digits of fixed text that every match holds`;
}

const oneOf = <const Word extends string>(words: readonly Word[]): z.ZodType<Word> =>
  z.enum(words, { error: ({ input }) => `expected one of ${words.join(", ")}.${didYouMean(String(input), words)}` });

const fields = z.strictObject(
  {
    id: z.string({ error: "expected a name" }).regex(/^[a-z0-9][a-z0-9.-]*$/, "expected a name such as my-lab-fault"),
    category: oneOf([...CAUSE_CATEGORIES, "unknown", "none"]),
    summary: sentence,
    fix: sentence.optional(),
    action: oneOf(ACTIONS).optional(),
    weight: wholeNumber(1, 100).optional(),
    match: patterns(true),
    tasks: patterns(false).optional(),
    unless: patterns(false).optional(),
    needs: patterns(true).optional(),
    clearedBy: patterns(true).optional(),
    watch: oneOf(["final", "lasting"]).optional(),
    means: oneOf([...MEANINGS.none, ...MEANINGS.unknown]).optional(),
    layer: oneOf(LAYERS).optional(),
    lendsTo: oneOf(["later-commands"]).optional(),
    examples: lines.default([]),
    counterexamples: lines.default([]),
  },
  { error: "expected a signature, with id, category, summary, fix, action and match" },
);

const entry = fields.superRefine((signature, context) => {
  const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", message, path: [key] });
  const { category, means } = signature;
  const allowed: readonly string[] = MEANINGS[category === "none" || category === "unknown" ? category : "cause"];
  if (means ? !allowed.includes(means) : category === "none") {
    refuse("means", `with category ${category}, expected ${allowed.join(" or ")}`);
  }
  // A pattern that is at fault has been reported, and cannot be run.
  if (context.issues.length === 0) {
    const matcher = createMatcher([compile(signature)]);
    const isMatch = (example: string): boolean => matches(signature, matcher, example);
    const [missed, matched] = [
      signature.examples.find((one) => !isMatch(one)),
      signature.counterexamples.find(isMatch),
    ];
    if (missed !== undefined) refuse("examples", `one does not match: ${missed}`);
    if (matched !== undefined) refuse("counterexamples", `one matches: ${matched}`);
  }
  if (category === "none") return;
  if (!signature.fix) refuse("fix", "expected a sentence that says what to do");
  if (!signature.action) refuse("action", `expected one of ${ACTIONS.join(", ")}`);
});

function matches(signature: Signature, matcher: Matcher, example: string): boolean {
  if (signature.category === "none") return messagesOf(example).some((message) => matcher.match(message).length > 0);
  const reader = createLogReader(matcher);
  reader.read(recordOf(example, 1), () => []);
  return reader.end({ lines: 1 }).tallies.length > 0;
}

const schema = z.array(entry, { error: 'expected a list of signatures, each starting with "- id:"' });

export interface LocatedSignature {
  signature: Signature;
  /** `file:line` */
  place: string;
}

/** Reads and checks a file of signatures. Throws a `UsageError` with every problem. */
export function readSignatureFile(file: string): LocatedSignature[] {
  const lineCounter = new LineCounter();
  const source = readText(file)
    .replace(/\r\n?/g, "\n")
    .replace(/\n---\s*$/, "\n");
  const document = parseDocument(source, { schema: "failsafe", merge: true, lineCounter, prettyErrors: false });
  const placeAt = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const placeOf = (path: PropertyKey[]): string => placeAt(offsetOf(document, path));
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const advice = "Indent with spaces, and put each pattern in single quotes.";
    throw new UsageError(`${placeAt(syntaxError.pos[0])}: not valid YAML (${syntaxError.message}). ${advice}`);
  }
  const result = schema.safeParse(contentOf(document, file) || []);
  if (result.success) return result.data.map((signature, index) => ({ signature, place: placeOf([index]) }));
  const problems = result.error.issues.flatMap((issue) => {
    if (issue.code === "unrecognized_keys") {
      const hint = (key: string): string => didYouMean(key, Object.keys(fields.shape));
      return issue.keys.map((key) => `${placeOf([...issue.path, key])}: unknown key "${key}".${hint(key)}`);
    }
    return `${placeOf(issue.path)}: ${issue.path.length > 1 ? `${String(issue.path[1])}: ` : ""}${issue.message}`;
  });
  throw new UsageError(problems.join("\n"));
}

function readText(file: string): string {
  try {
    const stat = statSync(file);
    if (stat.isFile() && stat.size <= MAX_FILE_BYTES) return decodeText(readFileSync(file));
  } catch (error) {
    throw new UsageError(`${file}: cannot read it (${codeOf(error) ?? messageOf(error)}). Check its permissions.`);
  }
  throw new UsageError(`${file}: a signature file must be a plain file of at most 2 MB. Move it, or split it.`);
}

function contentOf(document: Document, file: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}. Put a value that starts with * in single quotes.`);
  }
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const node = document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}
