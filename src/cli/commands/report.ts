import { join, resolve } from "node:path";
import { writeWhole } from "../../files/json-file.ts";
import type { RunState } from "../../model/run-state.ts";
import { renderJunit } from "../../output/junit.ts";
import { renderRunReport } from "../../output/report/run-page.ts";
import { JUNIT_FILE, REPORT_FILE } from "../../store/folders.ts";
import { findRecord } from "../find-record.ts";
import { exportLoopReports, writeLoopReports } from "../loop-reports.ts";
import type { RunOptions } from "../options.ts";
import { copyArtifacts, prepareOutFolder } from "../out-folder.ts";
import { print, printJson } from "../streams.ts";

export async function reportCommand(id: string | undefined, { json, out }: RunOptions): Promise<number> {
  const found = findRecord(id);
  prepareOutFolder(out);
  const files =
    "run" in found
      ? writeRunReports(found.run, out)
      : out
        ? exportLoopReports(found.loop, out)
        : writeLoopReports(found.loop);
  if (json) printJson({ id: ("run" in found ? found.run : found.loop).id, ...files });
  else print(files.report);
  return 0;
}

function writeRunReports(run: RunState, out: string | undefined): { report: string; junit: string } {
  const dir = resolve(out ?? run.dir);
  const files = { report: join(dir, REPORT_FILE), junit: join(dir, JUNIT_FILE) };
  writeWhole(files.report, renderRunReport(run));
  writeWhole(files.junit, renderJunit(run));
  copyArtifacts({ bundle: run.bundle }, out);
  return files;
}
