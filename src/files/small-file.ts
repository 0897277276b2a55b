import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../formats/decode.ts";
import { MAX_YAML_BYTES } from "../formats/yaml/file.ts";

/** The text of a small regular file. A pipe is never read: its content is for the tool that it was given to. */
export function readSmallFile(path: string, maxBytes: number = MAX_YAML_BYTES): string | undefined {
  try {
    const stat = statSync(path);
    return stat.isFile() && stat.size <= maxBytes ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}
