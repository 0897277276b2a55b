import { type Document, isScalar, visit } from "yaml";
import { UNDECODABLE } from "../decode.ts";

interface Fault {
  offset: number;
  message: string;
}

// Slips that are hard to see, and that the parser blames on something else.
const HIDDEN_CAUSES: [RegExp, string][] = [
  [/^```/m, "this is a Markdown fence. Remove it, and the closing one."],
  [/^ *(- *)?([\w-]+:)?\u00a0/m, "this line has a no-break space, as in text from a web page. Use plain spaces."],
  [/^ *\t[ \t]*[^\s#]/m, "this line is indented with a tab, which YAML forbids. Use spaces."],
];

/** In our own words: the parser's messages can quote a secret. */
export function syntaxFaults({ errors }: Document, text: string): Fault[] {
  const faults = errors.map(({ pos, code }) => ({
    offset: pos[0],
    // By what follows it, the parser takes the brace of `[${NAME}]` for any of several faults.
    message: explain(text.startsWith("${", pos[0] - 1) ? "UNEXPECTED_TOKEN" : code),
  }));
  if (faults.length === 0) return [];
  const hidden = HIDDEN_CAUSES.map(([pattern, message]) => ({ offset: text.search(pattern), message }));
  const found = hidden.filter(({ offset }) => offset !== -1);
  return found.length > 0 ? found : faults;
}

function explain(code: string): string {
  const advice: Record<string, string> = {
    TAB_AS_INDENT: "this line is indented with a tab, which YAML forbids. Use spaces.",
    MULTIPLE_DOCS: "a second YAML document starts here. Keep one, or remove this `---`.",
    BAD_INDENT: "the indentation is off, or a bracket above is not closed. Line it up with its neighbours.",
    MISSING_CHAR: "a quote, bracket, comma or colon is missing here or just above.",
    BLOCK_AS_IMPLICIT_KEY: 'the indentation is off, or a value holds ": ". Line it up, or put the value in quotes.',
    BAD_DQ_ESCAPE: "a backslash in double quotes starts an escape. Use single quotes.",
    BAD_SCALAR_START: "a value starts with a character that YAML reserves. Put it in quotes.",
    UNEXPECTED_TOKEN: 'this is not valid YAML. Inside [ ] or { }, a value with ${NAME} or a comma needs "quotes".',
  };
  return advice[code] ?? "this is not valid YAML. Check the indentation, and quote values with special characters.";
}

/** Bytes of another encoding would change a value without a word. In a comment they do no harm. */
export function encodingFaults(document: Document, text: string): Fault[] {
  const fix = "Save the file as UTF-8.";
  if (text.includes("\0"))
    return [
      { offset: text.indexOf("\0"), message: `this is not text, or it is UTF-16 without a byte order mark. ${fix}` },
    ];
  const faults: Fault[] = [];
  if (!text.includes(UNDECODABLE)) return faults;
  visit(document, {
    Scalar(_, { source, range }) {
      if (!source?.includes(UNDECODABLE)) return;
      const message = `a character here is not UTF-8, as in a file saved as Latin-1 or Windows-1252. ${fix}`;
      faults.push({ offset: text.indexOf(UNDECODABLE, range?.[0]), message });
    },
  });
  return faults;
}

export function duplicateKeys(document: Document): Fault[] {
  const duplicates: Fault[] = [];
  visit(document, {
    Map(_, map) {
      const seen = new Set<unknown>();
      for (const { key } of map.items) {
        if (!isScalar(key) || key.value === "<<") continue;
        const message = `the key "${key.value}" stands twice in this block. Remove one.`;
        if (seen.has(key.value)) duplicates.push({ offset: key.range?.[0] ?? 0, message });
        seen.add(key.value);
      }
    },
  });
  return duplicates;
}
