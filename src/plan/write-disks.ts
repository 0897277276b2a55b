// Puts disks into a plan's text, so that its comments and layout stay as they are.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isMap, isNode, isScalar, isSeq, parseDocument, type YAMLMap } from "yaml";
import { writeWhole } from "../files/json-file.ts";
import { decodeText } from "../formats/decode.ts";
import { printable } from "../formats/text.ts";
import { FileError, parseYaml } from "../formats/yaml/file.ts";
import { codeOf } from "../model/errors.ts";
import type { Disk } from "../model/plan.ts";

export interface DiskEntry {
  /** The host's position under `hosts`. */
  index: number;
  disk: Disk;
  remark: string;
}

/** Writes all the entries, or nothing. */
export function writeDisks(file: string, entries: DiskEntry[]): void {
  const refuse = (why: string): FileError =>
    new FileError([{ file, message: `${why}, so nothing is written. Copy the disks from \`rerack discover\`.` }]);
  const before = decodeText(readFileSync(file)).replace(/\r(?!\n)/g, "\n");
  const hosts = parseDocument(before, { schema: "failsafe" }).get("hosts");
  const expected = parseYaml(file, before).value as { hosts: { disks?: unknown }[] };
  let text = before;
  // From the end, so that the places of the others still hold.
  for (const entry of entries.toSorted((one, other) => other.index - one.index)) {
    const host = isSeq(hosts) ? hosts.items[entry.index] : undefined;
    if (!isMap(host)) throw refuse("its hosts are aliases of others");
    text = withDisk(text, host, entry);
    expected.hosts[entry.index] = { ...expected.hosts[entry.index], disks: [writtenForm(entry.disk)] };
  }
  if (!isDeepStrictEqual(meaningOf(file, text), expected))
    throw refuse("its hosts share their `disks` through an anchor");
  try {
    writeWhole(realpathSync(file), text, statSync(file).mode);
  } catch (error) {
    throw refuse(`it cannot be replaced (${codeOf(error)})`);
  }
}

function withDisk(text: string, host: YAMLMap, { disk, remark }: DiskEntry): string {
  const form = writtenForm(disk);
  // A plan that is JSON stays JSON.
  const isJson = text.trimStart().startsWith("{");
  const item = !isJson && typeof form === "string" && /^\/[\w./-]+$/.test(form) ? form : JSON.stringify(form);
  const rangeOf = (node: unknown): number[] => (isNode(node) && node.range) || [];
  const pairOf = (name: string): YAMLMap["items"][number] | undefined =>
    host.items.find(({ key }) => isScalar(key) && key.value === name);
  const old = pairOf("disks");
  const anchor = old ?? pairOf("name") ?? host.items[0];
  const [keyStart = 0, keyEnd = 0] = rangeOf(anchor?.key);
  // A list in block form is changed in its first item, so that the comments around it stay.
  const listed = isSeq(old?.value) && !old.value.flow ? old.value.items[0] : undefined;
  const [valueStart = keyEnd, valueEnd = keyEnd] = rangeOf(listed ?? anchor?.value);
  const end = text.slice(0, valueEnd).trimEnd().length;
  const lineEnd = end + text.slice(end).search(/\r?\n|$/);
  const comment = host.flow ? "" : ` # ${printable(remark)}`;
  const [head, restOfLine, tail] = [text.slice(0, end), text.slice(end, lineEnd), text.slice(lineEnd)];
  if (listed) return `${text.slice(0, valueStart)}${item}${comment}${restOfLine}${tail}`;
  if (old) return `${text.slice(0, keyEnd)}: [${item}]${comment}${restOfLine}${tail}`;
  if (host.flow) return `${head}, ${isJson ? '"disks"' : "disks"}: [${item}]${restOfLine}${tail}`;
  const indent = " ".repeat(keyStart - text.lastIndexOf("\n", keyStart) - 1);
  return `${head}${restOfLine}${text.includes("\r\n") ? "\r\n" : "\n"}${indent}disks: [${item}]${comment}${tail}`;
}

/** A host's words are not the plan's variables. */
function writtenForm({ path, serial }: Disk): string | Required<Disk> {
  const literal = (text: string): string => text.replaceAll("$", () => "$$");
  return serial === undefined ? literal(path) : { path: literal(path), serial: literal(serial) };
}

function meaningOf(file: string, text: string): unknown {
  try {
    return parseYaml(file, text).value;
  } catch {
    return undefined;
  }
}
