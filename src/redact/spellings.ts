// Patterns for the ways in which programs write a value.

const ESCAPE_LETTERS: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", "\b": "b", "\f": "f" };
const OTHER_SPELLINGS: Record<string, string[]> = {
  " ": ["\\+"],
  "'": ["''", String.raw`'\\{1,8}''`, String.raw`'\\{0,7}"'\\{0,7}"'`, "&(?:apos|#39|#x27);"],
  '"': ["&(?:quot|#34);"],
  "&": ["&amp;"],
  "<": ["&lt;"],
  ">": ["&gt;"],
};

function hex(code: number, digits: number): string {
  return code.toString(16).padStart(digits, "0");
}

function hexInAnyCase(code: number, digits: number): string {
  return hex(code, digits).replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/** One pattern for each character: as it is, escaped up to three times, percent-encoded, or quoted for a shell. */
export function characterPatterns(value: string): string[] {
  return (value.match(/\\+|\r?\n[ \t]*|./gsu) ?? []).map((part) => {
    if (/^[A-Za-z0-9]$/.test(part)) return part;
    if (part.includes("\n"))
      return String.raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n|(?:%0[dD])?%0[aA])(?:[ \t+]|%20|%09|\\{1,4}t)*`;
    if (part.startsWith("\\")) {
      const escaped = [8, 4, 2, 1].map((times) => `\\\\{${part.length * times}}`);
      return `(?:${escaped.join("|")}|(?:%(?:25)?5[cC]){${part.length},${part.length * 2}})`;
    }
    const bytes = [...Buffer.from(part)];
    const spellings = [
      ...(OTHER_SPELLINGS[part] ?? []),
      bytes.map((byte) => `%(?:25)?${hexInAnyCase(byte, 2)}`).join(""),
      bytes.map((byte) => `\\\\{1,4}x${hexInAnyCase(byte, 2)}`).join(""),
      part.replace(/./gs, (unit) => `\\\\{1,4}u${hexInAnyCase(unit.charCodeAt(0), 4)}`),
      ...(part in ESCAPE_LETTERS ? [`\\\\{1,4}${ESCAPE_LETTERS[part]}`] : []),
      `\\\\{0,7}${bytes.map((byte) => `\\x${hex(byte, 2)}`).join("")}`,
    ];
    return `(?:${spellings.join("|")})`;
  });
}

/** The base64 characters that the value alone decides, for each of the three places where it can start in a group. */
export function base64Cores(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
}

/** Matches base64 text in the standard and the URL alphabet, also with its signs escaped. */
export function base64Pattern(encoded: string): string {
  const signs: Record<string, string> = {
    "+": "(?:[+-]|%2[bB])",
    "/": String.raw`(?:\\{0,3}/|_|%2[fF])`,
    "=": "(?:=|%3[dD])?",
  };
  return encoded.replace(/[+/=]/g, (sign) => signs[sign] ?? sign);
}
