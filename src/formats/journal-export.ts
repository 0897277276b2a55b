import type { Bytes } from "./byte-stream.ts";

const MAX_FIELD_BYTES = 64 * 1024;
const WANTED = /^(?:MESSAGE|_HOSTNAME|SYSLOG_IDENTIFIER|_COMM|__REALTIME_TIMESTAMP)$/;

/** Turns `journalctl -o export` into one line an entry, so a line number is the number of the entry. */
export async function* journalExportAsText(bytes: Bytes): Bytes {
  let fields = new Map<string, string>();
  let rest = "";
  /** What is left of an overlong field: a number of bytes, or the rest of its line. */
  let skip: number | "line" = 0;
  for await (const chunk of bytes) {
    const text = rest + chunk.toString("latin1");
    let lines = "";
    let at = 0;
    while (at < text.length) {
      if (skip !== 0) {
        const left: number = skip === "line" ? text.indexOf("\n", at) + 1 - at : skip;
        const isDone: boolean = left > 0 && at + left <= text.length;
        skip = isDone ? 0 : skip === "line" ? skip : left - (text.length - at);
        at = isDone ? at + left : text.length;
        continue;
      }
      const field = fieldAt(text, at);
      if (!field) break;
      if (field.name === "") {
        lines += lineOf(fields);
        fields = new Map();
      } else if (WANTED.test(field.name)) fields.set(field.name, field.value);
      [at, skip] = [field.end, field.skip ?? 0];
    }
    rest = text.slice(at);
    yield Buffer.from(lines, "latin1");
  }
  if (rest.startsWith("MESSAGE=")) fields.set("MESSAGE", rest.slice("MESSAGE=".length));
  yield Buffer.from(lineOf(fields), "latin1");
}

interface Field {
  name: string;
  value: string;
  end: number;
  skip?: number | "line";
}

/** A field is `NAME=value`, or its name, a 64-bit length and that many bytes. Gives nothing until enough has come. */
function fieldAt(text: string, start: number): Field | undefined {
  const lineEnd = text.indexOf("\n", start);
  if (lineEnd === -1 && text.length - start < MAX_FIELD_BYTES) return undefined;
  const line = text.slice(start, lineEnd === -1 ? undefined : lineEnd);
  const equals = line.indexOf("=");
  const [name, value] = equals === -1 ? [line, ""] : [line.slice(0, equals), line.slice(equals + 1)];
  if (lineEnd === -1) return { name, value, end: text.length, skip: "line" };
  if (equals !== -1 || line === "") return { name, value, end: lineEnd + 1 };
  const body = lineEnd + 9;
  if (body > text.length) return undefined;
  const size = Buffer.from(text.slice(lineEnd + 1, body), "latin1").readUIntLE(0, 6);
  const end = body + Math.min(size, MAX_FIELD_BYTES);
  return end > text.length ? undefined : { name, value: text.slice(body, end), end, skip: body + size + 1 - end };
}

function lineOf(fields: Map<string, string>): string {
  if (fields.size === 0) return "";
  const time = new Date(Number(fields.get("__REALTIME_TIMESTAMP")) / 1000).toJSON() ?? "";
  const program = fields.get("SYSLOG_IDENTIFIER") ?? fields.get("_COMM") ?? "unknown";
  const message = (fields.get("MESSAGE") ?? "").replaceAll("\n", "\r");
  return `${time} ${fields.get("_HOSTNAME") ?? "localhost"} ${program}: ${message}\n`;
}
