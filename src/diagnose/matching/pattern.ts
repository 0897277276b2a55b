import { foldLiteral, MAX_LITERAL_LENGTH } from "./literal-index.ts";

/** A shorter literal would send nearly every line to the regular expression. */
export const MIN_LITERAL_LENGTH = 4;

/** Compiles on first use. */
export function patternTest(source: string): (text: string) => RegExpExecArray | null {
  let regex: RegExp | undefined;
  return (text) => {
    regex ??= new RegExp(source, "i");
    return regex.exec(text);
  };
}

/** Once literals are this long, multiplying them by further alternatives only makes the index larger. */
const LONG_ENOUGH = 16;
const MAX_CHOICES = 40;

interface Part {
  /** All that the part can match, where that is a short list. */
  exact?: string[];
  /** Each match holds one of these. */
  required: string[];
}

/** Folded texts of which every match of a valid regular expression holds at least one. Empty if there are none. */
export function requiredLiterals(source: string): string[] {
  const tokens = source.match(TOKEN) ?? [];
  let position = 0;

  function alternatives(): Part {
    const branches = [sequence()];
    while (tokens[position++] === "|") branches.push(sequence());
    return {
      exact: branches.every(({ exact }) => exact) ? branches.flatMap(({ exact = [] }) => exact) : undefined,
      required: branches.every(({ required }) => required.length > 0)
        ? branches.flatMap(({ required }) => required)
        : [],
    };
  }

  function atom(): Part {
    const token = tokens[position++] ?? "";
    const inner = token.startsWith("(") ? alternatives() : plainText(token);
    const part = /^\(\?<?[=!]/.test(token) ? { required: [] } : inner;
    const quantifier = QUANTIFIER.test(tokens[position] ?? "") ? tokens[position++] : undefined;
    if (quantifier === undefined) return part;
    if (quantifier.startsWith("?")) return { exact: part.exact && ["", ...part.exact], required: [] };
    return { required: /^(\*|\{0)/.test(quantifier) ? [] : part.required };
  }

  function sequence(): Part {
    let required: string[] = [];
    let run = [""];
    let isExact = true;
    while (position < tokens.length && tokens[position] !== "|" && tokens[position] !== ")") {
      const part = atom();
      const { exact = [] } = part;
      const isWorthIt = shortest(run) < LONG_ENOUGH && run.length * exact.length <= MAX_CHOICES;
      if (part.exact && (exact.length === 1 || isWorthIt))
        run = run.flatMap((start) => exact.map((end) => start + end));
      else [run, isExact] = [part.exact ?? [""], false];
      required = better(better(required, part.required), run);
    }
    return { exact: isExact ? run : undefined, required };
  }

  return [...new Set(alternatives().required.map((literal) => literal.slice(0, MAX_LITERAL_LENGTH)))];
}

function better(one: string[], other: string[]): string[] {
  const isCheap = shortest(one) < LONG_ENOUGH || other.length <= one.length;
  return shortest(other) > shortest(one) && isCheap ? other : one;
}

export function shortest(literals: string[]): number {
  return literals.length === 0 ? 0 : Math.min(...literals.map((literal) => literal.length));
}

const QUANTIFIER = /^(?:[?*+]|\{\d+,?\d*\})\??$/;
// A run of plain characters stops short of one that has a quantifier.
const TOKEN =
  /[\w ,:;'"=/-]+(?![?*+{])|\\(?:x\w\w|u\w{4}|c\w|k<\w+>|\d+|[\s\S])|\[(?:\\[\s\S]|[^\]\\])*\]|\((?:\?(?:<?[=!]|:|<\w+>))?|(?:[?*+]|\{\d+,?\d*\})\??|[\s\S]/g;

function plainText(token: string): Part {
  if (/^(?:[.^$[]|\\\w)/.test(token)) return { required: [] };
  return { exact: [foldLiteral(token)], required: [] };
}
