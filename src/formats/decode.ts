import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Stands for each byte that is not valid in its encoding. */
export const UNDECODABLE = "\ufffd";

/** UTF-8, or UTF-16 where a byte order mark says so. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}
