import type { Bytes } from "../../formats/byte-stream.ts";
import { splitLines } from "../../formats/lines.ts";
import type { Diagnosis } from "../../model/diagnosis.ts";
import type { RunEvent } from "../../model/event.ts";

export const RUN_RECORD = "events.jsonl";
const MAX_EVENT_BYTES = 1_000_000;

export interface RunRecord {
  /** The folder, below the run's, of the last step that failed. */
  failedStep?: string;
  /** What the run itself concluded from that failure. */
  diagnosis?: Diagnosis;
  /** The step or the watch named the cause itself, perhaps from facts that are in no log. */
  knewCause?: boolean;
  hasPassed: boolean;
  /** Every execution, with its folder. */
  steps: { id: string; name: string; dir: string; hasPassed: boolean }[];
}

/** Reads the event log of a run folder or bundle. Gives nothing for another file of that name. */
export async function readRunRecord(bytes: Bytes): Promise<RunRecord | undefined> {
  let record: RunRecord | undefined;
  const steps: RunRecord["steps"] = [];
  const lines = splitLines((line) => {
    const event = eventOf(line);
    if (event?.type === "run-started") record = { hasPassed: false, steps };
    if (!record) return;
    if (event?.type === "step-started")
      steps.push({ id: event.stepId, name: event.name, dir: event.dir, hasPassed: false });
    const step = steps.at(-1);
    if (event?.type === "step-finished" && step) step.hasPassed = event.outcome?.passed;
    if (event?.type === "step-finished" && !event.outcome?.passed) {
      const category = event.outcome?.finding?.category ?? "unknown";
      record = { failedStep: step?.dir, knewCause: category !== "unknown", hasPassed: false, steps };
    }
    if (event?.type === "diagnosed" && Array.isArray(event.diagnosis?.evidence)) record.diagnosis = event.diagnosis;
    if (event?.type === "run-finished") record.hasPassed = event.status === "passed";
  }, MAX_EVENT_BYTES);
  for await (const chunk of bytes) lines.push(chunk);
  lines.flush();
  return record;
}

function eventOf(line: string): RunEvent | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
