// Runs several commands in one round trip, and tells their outputs apart.
import { randomBytes } from "node:crypto";
import { quoteCommand } from "../formats/text.ts";

export type JobResult =
  /** Its `onlyIf` failed, or its program is not installed. */
  | { outcome: "not-applicable" | "not-installed" }
  | { outcome: "ended"; exitCode: number; stderr: string }
  | { outcome: "broken"; reason: string };

export interface Job {
  command: string[];
  onlyIf?: string[] | undefined;
  /** Otherwise stderr is part of the output. */
  keepsStderrApart: boolean;
  write(chunk: Buffer): void;
  finish(result: JobResult): void;
}

interface Batch {
  command: string[];
  push(chunk: Buffer): void;
  /** Finishes the jobs whose end never came. */
  abandon(reason: string): void;
}

const KILLED = 137;

/** The output is, for each job: what it printed, the mark, its stderr and outcome, the mark. */
function scriptOf(jobs: Job[], mark: string, jobSeconds: number): string {
  const functions = `
    exec 4>&1
    export SYSTEMD_COLORS=0 LC_ALL=C
    rr_limited() { if command -v timeout >/dev/null; then timeout -s KILL ${jobSeconds} sh -c '"$@"' sh "$@"; else "$@"; fi; }
    rr_apart() { rr_limited "$@" 2>&1 >&4 4>&-; }
    rr_mixed() { (rr_limited "$@" 2>&1) 2>/dev/null >&4 4>&-; }
    rr_report() { printf '%s%s%s' ${mark} "$1" ${mark}; }
    rr_job() { if command -v "$2" >/dev/null; then rr_report "$({ "$@"; echo " $?"; } | tail -c 2000)"; else rr_report not-installed; fi; }`;
  const lines = jobs.map(({ command, onlyIf, keepsStderrApart }) => {
    const job = quoteCommand(["rr_job", keepsStderrApart ? "rr_apart" : "rr_mixed", ...command]);
    if (!onlyIf) return job;
    return `if ${quoteCommand(["rr_limited", ...onlyIf])} >/dev/null 2>&1; then ${job}; else rr_report not-applicable; fi`;
  });
  return [functions, ...lines].join("\n");
}

function resultOf(report: string, jobSeconds: number): JobResult {
  if (report === "not-applicable" || report === "not-installed") return { outcome: report };
  const split = report.lastIndexOf(" ");
  const exitCode = Number(report.slice(split + 1));
  if (exitCode === KILLED) return { outcome: "broken", reason: `it did not end within ${jobSeconds}s` };
  return { outcome: "ended", exitCode, stderr: report.slice(0, split).trim() };
}

export function createBatch(jobs: Job[], jobSeconds: number): Batch {
  // The script spells the first byte as an escape, so that a listing of processes does not hold the mark.
  const id = randomBytes(16).toString("hex");
  const mark = Buffer.from(`\x01${id}`);
  const waiting = [...jobs];
  let held: Buffer = Buffer.alloc(0);
  let isReport = false;
  return {
    command: ["sh", "-c", scriptOf(jobs, `"$(printf '\\001')${id}"`, jobSeconds)],
    push(chunk) {
      held = Buffer.concat([held, chunk]);
      for (let at = held.indexOf(mark); at !== -1; at = held.indexOf(mark)) {
        if (isReport) waiting.shift()?.finish(resultOf(held.toString("utf8", 0, at), jobSeconds));
        else waiting[0]?.write(held.subarray(0, at));
        held = held.subarray(at + mark.length);
        isReport = !isReport;
      }
      if (isReport) return;
      const mayStartMark = held.indexOf(1, Math.max(0, held.length - mark.length));
      const end = mayStartMark === -1 ? held.length : mayStartMark;
      waiting[0]?.write(held.subarray(0, end));
      held = held.subarray(end);
    },
    abandon(reason) {
      for (const job of waiting.splice(0)) job.finish({ outcome: "broken", reason });
    },
  };
}
