import { join } from "node:path";
import { writeReadable, writeWhole } from "../../files/json-file.ts";
import { makeCommonFolder } from "../../files/sharing.ts";
import type { RunState } from "../../model/run-state.ts";
import { UsageError } from "../../model/usage-error.ts";
import { renderJunit } from "../../output/junit.ts";
import { renderMarkdown } from "../../output/markdown.ts";
import { renderLabReport } from "../../output/report/lab-page.ts";
import { renderRunReport } from "../../output/report/run-page.ts";
import { findRecord } from "../../store/find.ts";
import { JUNIT_FILE, REPORT_FILE, requireOwn } from "../../store/folders.ts";
import { exportLoopReports, writeLoopReports } from "../../workflows/loop/reports.ts";
import { prepareOutFolder, replaceArtifacts } from "../../workflows/out-folder.ts";
import { labOverview } from "../../workflows/overview.ts";
import { environment, rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { print, printJson, printMessage } from "../terminal/streams.ts";

export async function reportCommand(
  id: string | undefined,
  { json, out, markdown, all }: CommonOptions & { out?: string; markdown?: boolean; all?: boolean },
): Promise<number> {
  if (all && id !== undefined) throw new UsageError("Give either an id or --all.");
  if (all) return reportOnLab(out, json);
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

async function reportOnLab(out: string | undefined, json: boolean | undefined): Promise<number> {
  const home = rerackHome();
  const overview = await labOverview({ home, env: environment() });
  if (overview.lockProblem) printMessage(overview.lockProblem);
  if (out === undefined) makeCommonFolder(home);
  prepareOutFolder(out);
  const report = join(out ?? home, REPORT_FILE);
  (out === undefined ? writeReadable : writeWhole)(
    report,
    renderLabReport(overview, out ?? home, new Date().toISOString()),
  );
  if (json) printJson({ report });
  else print(report);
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
