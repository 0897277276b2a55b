// Finds any of thousands of literals in one pass over the bytes (Aho-Corasick, as a full table). Case is folded, and
// bytes outside the alphabet are passed over, so that quoting, escaping and wrapping do not hide a literal.
import type { Cursor } from "../records/read-records.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789:=[]()/._-!&<";
const WIDTH = ALPHABET.length + 1;
/** The start of a long literal is as telling as the whole, and keeps the table small. */
const MAX_LITERAL_LENGTH = 20;
const NEWLINE = 10;

const COLUMNS = new Uint8Array(256);
for (const [index, character] of [...ALPHABET].entries()) {
  COLUMNS[character.charCodeAt(0)] = index + 1;
  COLUMNS[character.toUpperCase().charCodeAt(0)] = index + 1;
}

export function foldLiteral(text: string): string {
  return text.replace(/[^\w:=[\]()/.!&<-]+/g, "").toLowerCase();
}

/** `kinds` is a set of bits, by which a search says which literals it wants. */
export type Literal<Value> = [text: string, value: Value, kinds?: number];

export interface LiteralIndex<Value> {
  /** Moves the cursor to the next line in which a literal of one of the `kinds` ends, or to the end. */
  skip(bytes: Uint8Array, cursor: Cursor, kinds: number): void;
  holds(text: string, kinds: number): boolean;
  /** The values of all literals in the text. */
  valuesIn(text: string): Set<Value>;
}

export function indexLiterals<Value>(literals: Literal<Value>[]): LiteralIndex<Value> {
  const { table, values, kindsAt } = buildTable(literals);
  return {
    skip(bytes, cursor, kinds) {
      let { offset: start, line } = cursor;
      let offset = start;
      for (let row = 0; offset < bytes.length; offset++) {
        const byte = bytes[offset] as number;
        row = table[row + (COLUMNS[byte] as number)] as number;
        if (byte === NEWLINE) {
          line++;
          start = offset + 1;
        }
        if (row >= 0) continue;
        row = -row;
        if ((kindsAt[row / WIDTH] as number) & kinds) break;
      }
      cursor.offset = offset < bytes.length ? start : offset;
      cursor.line = line;
    },
    holds(text, kinds) {
      for (let offset = 0, row = 0; offset < text.length; offset++) {
        row = table[row + (COLUMNS[text.charCodeAt(offset) & 255] as number)] as number;
        if (row >= 0) continue;
        row = -row;
        if ((kindsAt[row / WIDTH] as number) & kinds) return true;
      }
      return false;
    },
    valuesIn(text) {
      const found = new Set<Value>();
      for (let offset = 0, row = 0; offset < text.length; offset++) {
        const code = text.charCodeAt(offset);
        row = table[row + (code < 256 ? (COLUMNS[code] as number) : 0)] as number;
        if (row >= 0) continue;
        row = -row;
        for (const value of values[row / WIDTH] ?? []) found.add(value);
      }
      return found;
    },
  };
}

interface Table<Value> {
  /** A cell holds the offset of the next row, negated where a literal ends there. */
  table: Int32Array;
  /** These two are by the number of the row. */
  values: (Value[] | undefined)[];
  kindsAt: Uint8Array;
}

function buildTable<Value>(literals: Literal<Value>[]): Table<Value> {
  const mostRows = literals.reduce((sum, [text]) => sum + Math.min(text.length, MAX_LITERAL_LENGTH), 1);
  const table = new Int32Array(mostRows * WIDTH);
  const values = new Array<Value[] | undefined>(mostRows);
  const kindsAt = new Uint8Array(mostRows);
  // The tree of the literals, as lists of siblings.
  const [firstChild, nextSibling] = [new Int32Array(mostRows), new Int32Array(mostRows)];
  const columnOf = new Uint8Array(mostRows);
  let rows = 1;
  for (const [text, value, kinds = 1] of literals) {
    let row = 0;
    for (let offset = 0; offset < Math.min(text.length, MAX_LITERAL_LENGTH); offset++) {
      const column = COLUMNS[text.charCodeAt(offset)] as number;
      let child = firstChild[row] as number;
      while (child !== 0 && columnOf[child] !== column) child = nextSibling[child] as number;
      if (child === 0) {
        child = rows++;
        columnOf[child] = column;
        nextSibling[child] = firstChild[row] as number;
        firstChild[row] = child;
      }
      row = child;
    }
    values[row] = [...(values[row] ?? []), value];
    kindsAt[row] = (kindsAt[row] as number) | kinds;
  }

  // Breadth first, each row starts as a copy of the row of its longest suffix.
  const [queue, suffixOf] = [new Int32Array(rows), new Int32Array(rows)];
  for (let next = 0, queued = 1; next < queued; next++) {
    const row = queue[next] as number;
    const suffix = (suffixOf[row] as number) * WIDTH;
    table.copyWithin(row * WIDTH, suffix, suffix + WIDTH);
    table[row * WIDTH] = row * WIDTH;
    for (let child = firstChild[row] as number; child !== 0; child = nextSibling[child] as number) {
      const cell = row * WIDTH + (columnOf[child] as number);
      const childSuffix = Math.abs(table[cell] as number) / WIDTH;
      const inherited = values[childSuffix];
      if (inherited) values[child] = values[child]?.concat(inherited) ?? inherited;
      kindsAt[child] = (kindsAt[child] as number) | (kindsAt[childSuffix] as number);
      table[cell] = values[child] ? -child * WIDTH : child * WIDTH;
      suffixOf[child] = childSuffix;
      queue[queued++] = child;
    }
  }
  return { table, values, kindsAt };
}
