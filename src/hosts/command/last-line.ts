import { readTail } from "../../files/follow-file.ts";
import { printable } from "../../formats/text.ts";

const TAIL_BYTES = 16 * 1024;

export function lastLineOfFile(log: string): string | undefined {
  const tail = readTail(log, TAIL_BYTES);
  const lines = tail
    .toString("utf8")
    .trimEnd()
    .split(/[\r\n]/);
  // The start of a line that fills the whole tail is cut off, and could be the rest of a secret.
  if (tail.length === TAIL_BYTES && lines.length === 1) return undefined;
  return printable(lines.at(-1) ?? "").trim() || undefined;
}
