import { loopJson, runJson } from "../../output/json.ts";
import { renderLoop } from "../../output/loop-text.ts";
import { renderRun } from "../../output/summary.ts";
import { sleep } from "../../process/timers.ts";
import { findRecord } from "../../store/find.ts";
import { folderOf } from "../../store/folders.ts";
import { readLoop } from "../../store/loops.ts";
import { readRun } from "../../store/runs.ts";
import { exportLoopReports } from "../../workflows/loop/reports.ts";
import { prepareOutFolder, replaceArtifacts } from "../../workflows/out-folder.ts";
import { rerackHome } from "../parse/environment.ts";
import type { CommonOptions } from "../parse/options.ts";
import { followRun } from "../terminal/follow.ts";
import { print, printJson, printMessage } from "../terminal/streams.ts";

const POLL_SECONDS = 0.5;

export async function showCommand(
  id: string | undefined,
  { follow, json, out }: CommonOptions & { follow?: boolean; out?: string },
): Promise<number> {
  let found = findRecord(rerackHome(), id);
  prepareOutFolder(out);
  if (follow) {
    const { dir, status } = "run" in found ? found.run : found.loop;
    if (status === "running") await ("run" in found ? followRun(dir) : followLoop(dir));
    found = findRecord(rerackHome(), dir);
  }
  if ("run" in found) replaceArtifacts(found.run, out, printMessage);
  else if (out) exportLoopReports(found.loop, out, printMessage);
  if (json) printJson("run" in found ? runJson(found.run) : loopJson(found.loop));
  else print("run" in found ? renderRun(found.run) : renderLoop(found.loop));
  return 0;
}

async function followLoop(dir: string): Promise<void> {
  for (let loop = readLoop(dir); loop?.status === "running"; loop = readLoop(dir)) {
    const run = loop.pending && readRun(folderOf(rerackHome(), "runs", loop.pending.runId));
    await (run?.status === "running" ? followRun(run.dir) : sleep(POLL_SECONDS));
  }
}
