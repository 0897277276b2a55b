import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeReadable, writeWhole } from "../../files/json-file.ts";
import type { LoopState } from "../../model/loop.ts";
import { renderLoopJunit } from "../../output/junit.ts";
import { renderLoopReport } from "../../output/report/loop-page.ts";
import { JUNIT_FILE, REPORT_FILE } from "../../store/folders.ts";
import { copyArtifacts } from "../out-folder.ts";

/** Writes a loop's report and JUnit file in its folder. Runs that have been pruned lose their links. */
export function writeLoopReports(
  loop: LoopState,
  write: typeof writeReadable = writeReadable,
): { report: string; junit: string } {
  const files = { report: join(loop.dir, REPORT_FILE), junit: join(loop.dir, JUNIT_FILE) };
  const runs = loop.runs.map((run) => (existsSync(run.dir) ? run : { ...run, report: undefined, bundle: undefined }));
  write(files.report, renderLoopReport({ ...loop, runs }));
  write(files.junit, renderLoopJunit({ ...loop, runs }));
  return files;
}

/** The copy in `out` stands by itself: it links to its own copies of the failed runs' reports and bundles. */
export function exportLoopReports(
  loop: LoopState,
  out: string,
  warn: (message: string) => void,
): { report: string; junit: string } {
  const runs = loop.runs.map((run) => {
    const dir = join(out, "runs", run.id);
    if (run.status !== "passed" && existsSync(run.dir)) copyArtifacts(run, dir, warn);
    const moved = (path: string | undefined): string | undefined => path?.replace(run.dir, () => dir);
    return { ...run, dir, report: moved(run.report), bundle: moved(run.bundle) };
  });
  return writeLoopReports({ ...loop, dir: out, runs }, writeWhole);
}
