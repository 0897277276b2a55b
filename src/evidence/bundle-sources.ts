// Turns a file into plain text that can be redacted. Archives are opened, and what cannot be searched is left out.
import { stripVTControlCharacters } from "node:util";
import { decompress, HEAD_BYTES, MissingProgram, packingOf } from "../diagnose/archive.ts";
import { type Bytes, peek, untilBroken } from "../diagnose/byte-stream.ts";
import { journalExportAsText } from "../diagnose/journal-export.ts";
import { tarEntries } from "../diagnose/tar.ts";
import { encodingOf } from "../formats/text.ts";
import { formatSize } from "../formats/units.ts";
import { messageOf } from "../model/errors.ts";
import type { Manifest } from "./manifest.ts";
import { safePath } from "./names.ts";

const DEEPEST_PACKING = 8;
const MOST_UNPACKED_BYTES = 4e9;
const MOST_ENTRIES = 50_000;
// Such a file holds nothing but the secret, with no name or shape to give it away.
const BARE_SECRET = /(?:^|[/_.-])(?:password|passphrase|token|vault[_-]pass)(?:\.txt)?$|\.(?:key|p12|pfx|keytab)$/i;

export interface Source {
  name: string;
  /** To be read before the next source is asked for. */
  bytes: Bytes;
}

/** Whether a file that starts so is read as it is, so that its middle can be skipped. */
export function isPlain(head: Buffer): boolean {
  return !packingOf(head) && !isJournalExport(head) && encodingOf(head) === "utf-8";
}

function isJournalExport(head: Buffer): boolean {
  return head.toString("latin1", 0, 9) === "__CURSOR=";
}

/** Logs hold stray bytes, and blocks of zeros after a crash. */
function isBinary(name: string, head: Buffer): boolean {
  if (/\.(?:log|txt)$/.test(name)) return false;
  const odd = stripVTControlCharacters(head.toString()).match(/[^\P{Cc}\0\s]|\ufffd/gu)?.length ?? 0;
  return (
    odd > head.length / 10 ||
    /^(?:LPKSHHRH|\x7fELF|SQLite)/.test(head.toString("latin1")) ||
    /\.(?:iso|img)$/.test(name)
  );
}

async function* asUtf8(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

export function sourcesOf(file: Source, manifest: Manifest): AsyncIterable<Source> {
  let [unpackedBytes, entries] = [0, 0];

  async function* counted(bytes: Bytes): Bytes {
    for await (const chunk of bytes) {
      unpackedBytes += chunk.length;
      if (unpackedBytes > MOST_UNPACKED_BYTES) throw new Error(`it unpacks to over ${formatSize(MOST_UNPACKED_BYTES)}`);
      yield chunk;
    }
  }

  async function* open({ name, bytes }: Source, depth: number): AsyncIterable<Source> {
    const leaveOut = (why: string): void => void manifest.missing.push({ name, reason: `left out: ${why}` });
    const onError = (error: unknown): void => {
      if (error instanceof MissingProgram) leaveOut(`it cannot be redacted without the program ${error.message}`);
      else manifest.cutShort.push({ name, reason: `it could not be read to its end: ${messageOf(error)}` });
    };
    if (BARE_SECRET.test(name)) return leaveOut("its name says that it is a secret");
    const { head, all } = await peek(untilBroken(bytes, onError), HEAD_BYTES);
    const packing = packingOf(head);
    if (packing === "zip") leaveOut("a zip archive cannot be redacted");
    else if (packing && depth >= DEEPEST_PACKING) leaveOut(`it is packed over ${DEEPEST_PACKING} layers deep`);
    else if (packing === "tar") {
      try {
        for await (const entry of tarEntries(all)) {
          if (++entries > MOST_ENTRIES) throw new Error(`it holds over ${MOST_ENTRIES} files`);
          const inner = `${name.replace(/\.tar$/, "")}.unpacked/${safePath(entry.name)}`;
          yield* open({ name: inner, bytes: entry.bytes }, depth + 1);
        }
      } catch (error) {
        onError(error);
      }
    } else if (packing) {
      const unpacked = counted(decompress(all, packing));
      try {
        yield* open({ name: name.replace(/\.(?:t?gz|t?xz|zst|bz2)$/, ""), bytes: unpacked }, depth + 1);
      } finally {
        await unpacked[Symbol.asyncIterator]().return?.();
      }
    } else if (isJournalExport(head)) yield { name: `${name}.log`, bytes: journalExportAsText(all) };
    else if (encodingOf(head) !== "utf-8") yield { name, bytes: asUtf8(all, encodingOf(head)) };
    else if (isBinary(name, head.subarray(0, 4096))) leaveOut("a binary file cannot be redacted");
    else if (head.length > 0 || depth === 0) yield { name, bytes: all };
  }

  return open(file, 0);
}
