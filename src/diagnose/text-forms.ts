import { encodingOf } from "../formats/text.ts";
import type { Bytes } from "./byte-stream.ts";
import { journalExportAsText } from "./journal-export.ts";

/** A log as plain UTF-8, or nothing if the file is not text. `head` is its start. */
export function asText(head: Buffer, bytes: Bytes): Bytes | undefined {
  const encoding = encodingOf(head);
  if (encoding !== "utf-8") return transcode(bytes, encoding);
  const start = head.toString("latin1", 0, 4096);
  if (start.startsWith("__CURSOR=")) return journalExportAsText(bytes);
  if (isBinary(start)) return undefined;
  return /^Content-Transfer-Encoding: quoted-printable/im.test(start) ? decodeQuotedPrintable(bytes) : bytes;
}

// A crash or a rotation leaves runs of NUL in a real log, so those alone prove nothing.
function isBinary(start: string): boolean {
  const rest = start.replace(/\0{8,}/g, "");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  return (rest.match(/[\0-\x06\x0e-\x1a]/g)?.length ?? 0) > Math.max(2, rest.length / 25);
}

async function* transcode(bytes: Bytes, encoding: string): Bytes {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of bytes) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

async function* decodeQuotedPrintable(bytes: Bytes): Bytes {
  const decode = (_: string, hex?: string): string => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "");
  let rest = "";
  for await (const chunk of bytes) {
    const text = rest + chunk.toString("latin1");
    rest = /=.?$/s.exec(text.slice(-2))?.[0] ?? "";
    yield Buffer.from(text.slice(0, text.length - rest.length).replace(/=(?:([\dA-F]{2})|\r?\n)/g, decode), "latin1");
  }
}
