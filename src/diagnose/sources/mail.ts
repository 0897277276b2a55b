import type { Bytes } from "../../formats/byte-stream.ts";

export function isMail(head: Buffer): boolean {
  return /^Content-Transfer-Encoding: quoted-printable/im.test(head.toString("latin1", 0, 4096));
}

/** Undoes quoted-printable, in which a saved mail holds a pasted log. */
export async function* unquoted(bytes: Bytes): Bytes {
  const decode = (_: string, hex?: string): string => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : "");
  let rest = "";
  for await (const chunk of bytes) {
    const text = rest + chunk.toString("latin1");
    rest = /=.?$/s.exec(text.slice(-2))?.[0] ?? "";
    yield Buffer.from(text.slice(0, text.length - rest.length).replace(/=(?:([\dA-F]{2})|\r?\n)/g, decode), "latin1");
  }
}
