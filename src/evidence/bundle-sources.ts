// Turns a file into plain text that can be redacted. Archives are opened, and what cannot be searched is left out.
import { isConverted, isJournalExport, logText } from "../formats/log-text.ts";
import { MissingProgram, packingOf } from "../formats/packing.ts";
import { type NamedBytes, TooDeep, unpackedFiles } from "../formats/unpack.ts";
import { messageOf } from "../model/errors.ts";
import type { Manifest } from "./manifest.ts";
import { safePath } from "./names.ts";

const LIMITS = { nesting: 8, unpackedBytes: 4e9 };
const MOST_ENTRIES = 50_000;
// Such a file holds nothing but the secret, with no name or shape to give it away.
const BARE_SECRET = /(?:^|[/_.-])(?:password|passphrase|token|vault[_-]pass)(?:\.txt)?$|\.(?:key|p12|pfx|keytab)$/i;

/** Whether a file that starts so is read as it is, so that its middle can be skipped. */
export async function isPlain(head: Buffer): Promise<boolean> {
  return !packingOf(head) && !(await isConverted(head));
}

function nameOf(outer: string, entry?: string): string {
  if (entry === undefined) return outer.replace(/\.(?:t?gz|t?xz|zst|bz2)$/, "");
  return `${outer.replace(/\.(?:tar|zip)$/, "")}.unpacked/${safePath(entry)}`;
}

export async function* sourcesOf(file: NamedBytes, manifest: Manifest): AsyncIterable<NamedBytes> {
  const leaveOut = (name: string, why: string): void =>
    void manifest.missing.push({ name, reason: `left out: ${why}` });
  let entries = 0;
  const files = unpackedFiles(file, {
    limits: LIMITS,
    nameOf,
    wants() {
      if (++entries > MOST_ENTRIES) throw new Error(`it holds over ${MOST_ENTRIES} files`);
      return true;
    },
    onProblem(name, error) {
      if (error instanceof MissingProgram) leaveOut(name, `it cannot be redacted without the program ${error.message}`);
      else if (error instanceof TooDeep) leaveOut(name, error.message);
      else manifest.cutShort.push({ name, reason: `it could not be read to its end: ${messageOf(error)}` });
    },
  });
  for await (const { name, head, bytes } of files) {
    const text = await logText(name, head, bytes);
    if (BARE_SECRET.test(name)) leaveOut(name, "its name says that it is a secret");
    else if (!text) leaveOut(name, "a binary file cannot be redacted");
    else if (head.length > 0 || name === file.name)
      yield { name: isJournalExport(head) ? `${name}.log` : name, bytes: text };
  }
}
