import * as z from "zod";
import { oneOrMany, text, wholeNumber } from "../../formats/schema-parts.ts";
import { didYouMean } from "../../formats/suggest.ts";
import { FileError, type Problem, readYamlFile, type YamlPath } from "../../formats/yaml/file.ts";
import { ACTIONS, CAUSE_CATEGORIES } from "../../model/diagnosis.ts";
import { messageOf } from "../../model/errors.ts";
import { createLogReader } from "../reading/log-reader.ts";
import { messagesOf } from "../records/messages.ts";
import { recordOf } from "../records/record.ts";
import { createMatcher, type Matcher } from "./matcher.ts";
import { MIN_LITERAL_LENGTH, requiredLiterals, shortest } from "./pattern.ts";
import { LAYERS, MEANINGS, type Signature } from "./signature.ts";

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
    means: oneOf([...new Set(Object.values(MEANINGS).flat())]).optional(),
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
    const matcher = createMatcher([signature]);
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
  const { value, lineOf } = readYamlFile(file);
  const result = schema.safeParse(value ?? []);
  if (result.success)
    return result.data.map((signature, index) => ({ signature, place: `${file}:${lineOf([index])}` }));
  const problemAt = (path: YamlPath, message: string): Problem => ({ file, line: lineOf(path), message });
  const problems = result.error.issues.flatMap((issue) => {
    const { path } = issue;
    if (issue.code === "unrecognized_keys") {
      const hint = (key: string): string => didYouMean(key, Object.keys(fields.shape));
      return issue.keys.map((key) => problemAt([...path, key], `unknown key "${key}".${hint(key)}`));
    }
    return problemAt(path, `${path.length > 1 ? `${String(path[1])}: ` : ""}${issue.message}`);
  });
  throw new FileError(problems);
}
