import type { Masker, Secrets } from "../model/secrets.ts";
import { scanCommands } from "./commands.ts";
import { scanEncoded } from "./encoded.ts";
import { KnownValues } from "./known-values.ts";
import { scanNamedValues } from "./named-values.ts";
import { openKeyStart, scanShapes } from "./shapes.ts";
import { joinSpans, maskSpans, type Scan, type Span } from "./span.ts";

/** A Secret manifest in an Ignition file in the installer's state file. */
const DEEPEST_ENCODING = 3;
/** How much of what has gone out is read again, for the name or command that stands before a secret. */
const CONTEXT_BYTES = 512;
const MOST_HELD_BYTES = 128 * 1024;
const LAST_WORD = /[\w+/=%$~.\\&#'"\x80-\xff-]/;

export function createSecrets(): Secrets {
  const known = new KnownValues();
  return {
    add(values) {
      for (const value of values) known.add(value);
    },
    values: known.values,
    redact(text) {
      const bytes = Buffer.from(text).toString("latin1");
      const spans = joinSpans(find(bytes, known, DEEPEST_ENCODING));
      return spans.length === 0 ? text : Buffer.from(maskSpans(bytes, spans, 0, bytes.length), "latin1").toString();
    },
    createMasker: (options) => createMasker(known, options?.keepsLines),
  };
}

function scanForms(text: string, known: KnownValues, depth: number): Scan[] {
  const scans = [scanNamedValues(text), scanShapes(text), scanCommands(text)];
  return depth === 0 ? scans : [...scans, scanEncoded(text, (decoded) => find(decoded, known, depth - 1))];
}

function find(text: string, known: KnownValues, depth: number): Span[] {
  return known.find(text).concat(...scanForms(text, known, depth).map(({ spans }) => spans));
}

function startOfLastWord(text: string): number {
  let start = text.length;
  while (start > 0 && LAST_WORD.test(text.charAt(start - 1))) start--;
  // Dots that show progress start no word.
  while (text[start] === ".") start++;
  return start;
}

/** It can be used on after `flush`. */
function createMasker(known: KnownValues, keepsLines?: boolean): Masker {
  let text = "";
  let sent = 0;

  function release(isFinal: boolean): Buffer {
    const scans = [known.scan(text, startOfLastWord(text)), ...scanForms(text, known, DEEPEST_ENCODING)];
    const spans = joinSpans(scans.flatMap((scan) => scan.spans));
    const undecided = Math.min(...scans.map((scan) => scan.undecidedFrom));
    let cut = isFinal ? text.length : Math.max(undecided, text.length - MOST_HELD_BYTES);
    const split = isFinal ? undefined : spans.find(({ start, end }) => start < cut && end >= cut);
    if (split) cut = text.length - split.start > 2 * MOST_HELD_BYTES ? split.end : split.start;
    cut = Math.max(cut, sent);

    const masked = Buffer.from(maskSpans(text, spans, sent, cut, keepsLines), "latin1");
    const keptFrom = Math.max(0, Math.min(cut - CONTEXT_BYTES, openKeyStart(text.slice(0, cut)) ?? cut));
    text = text.slice(keptFrom);
    sent = cut - keptFrom;
    return masked;
  }

  return {
    push(chunk) {
      text += chunk.toString("latin1");
      return release(false);
    },
    flush: () => release(true),
  };
}
