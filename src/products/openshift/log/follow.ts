import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Follower, followFile } from "../../../files/follow-file.ts";
import { splitLines } from "../../../formats/lines.ts";
import { printable } from "../../../formats/text.ts";
import type { StepContext } from "../../../model/step.ts";
import { type LogEntry, parseEntry } from "./entries.ts";
import { validationIn } from "./messages.ts";
import type { ProgressReader } from "./progress.ts";

export const STEP_LOG = "installer.log";
const MAX_WARNINGS = 5;
const MAX_TEXT = 400;
const EXPECTED_WARNING = /^Making control-plane schedulable/;

/** Masks before it cuts: half a secret would no longer be recognised. */
export function oneLine(text: string, { lab }: StepContext): string {
  const line = printable(lab.secrets.redact(text)).trim();
  return line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT)}…` : line;
}

/** Copies this call's part of the installer's log into the step's folder, and reports what it says. */
export function followLog(file: string, offset: number, reader: ProgressReader, context: StepContext): Follower {
  const copy = join(context.stepDir, STEP_LOG);
  writeFileSync(copy, "");
  const warn = warningReporter(context);
  const lines = splitLines((line) => {
    const entry = parseEntry(line);
    if (!entry) return;
    const before = reader.progress;
    const advanced = reader.read(entry);
    const { progress } = reader;
    if (advanced || progress !== before)
      context.report({ ...progress, detail: progress.detail && oneLine(progress.detail, context) }, { advanced });
    warn(entry);
  });
  return followFile(file, offset, (chunk) => {
    appendFileSync(copy, chunk);
    lines.push(chunk);
  });
}

/** Warnings such as "unknown field" must not be lost where the installer's own output is hidden. */
function warningReporter(context: StepContext): (entry: LogEntry) => void {
  const outputIsShown = context.lab.plan.wrapped !== undefined && !context.lab.attended;
  const shown = new Set<string>();
  return (entry) => {
    if (outputIsShown || entry.level !== "warning" || shown.has(entry.message) || shown.size >= MAX_WARNINGS) return;
    if (validationIn(entry) || EXPECTED_WARNING.test(entry.message)) return;
    shown.add(entry.message);
    context.warn(oneLine(entry.message, context));
  };
}
