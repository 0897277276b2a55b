import { join } from "node:path";
import { writeReadable, writeWhole } from "../../files/json-file.ts";
import type { RunState } from "../../model/run-state.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderJunit } from "../../output/junit.ts";
import { renderMarkdown } from "../../output/markdown.ts";
import { renderRunReport } from "../../output/report/run-page.ts";
import { findRecord } from "../../store/find.ts";
import { JUNIT_FILE, REPORT_FILE, requireOwn } from "../../store/folders.ts";
import { exportLoopReports, writeLoopReports } from "../../workflows/loop/reports.ts";
import { prepareOutFolder, replaceArtifacts } from "../../workflows/out-folder.ts";
import { rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson, printMessage } from "../terminal/streams.ts";

export async function reportCommand(
  id: string | undefined,
  { json, out, markdown }: CommonOptions & { out?: string; markdown?: boolean },
): Promise<number> {
  const found = findRecord(rerackHome(), id);
  if (markdown) {
    if (!("run" in found))
      throw new UsageError(`A bug report is of one run. Name one of: rerack runs --loop ${found.loop.id}`);
    if (json) printJson({ id: found.run.id, markdown: renderMarkdown(found.run) });
    else print(renderMarkdown(found.run));
    return 0;
  }
  if (out === undefined) requireOwn("run" in found ? found.run : found.loop, "write to its folder. Give --out DIR");
  prepareOutFolder(out);
  const files =
    "run" in found
      ? writeRunReports(found.run, out)
      : out
        ? exportLoopReports(found.loop, out, printMessage)
        : writeLoopReports(found.loop);
  if (json) printJson({ id: ("run" in found ? found.run : found.loop).id, ...files });
  else print(files.report);
  return 0;
}

function writeRunReports(run: RunState, out: string | undefined): { report: string; junit: string } {
  const dir = out ?? run.dir;
  const files = { report: join(dir, REPORT_FILE), junit: join(dir, JUNIT_FILE) };
  const write = out === undefined ? writeReadable : writeWhole;
  write(files.report, renderRunReport(run));
  write(files.junit, renderJunit(run));
  replaceArtifacts({ bundle: run.bundle }, out, printMessage);
  return files;
}
