import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../model/usage-error.ts";
import { findRecord } from "../../store/find.ts";
import { folderOf, listIds, requireOwn } from "../../store/folders.ts";
import { type LoopRecord, type LoopRules, readLoop, requestStop } from "../../store/loops.ts";
import { loopPlan } from "../../workflows/loop/loop.ts";
import { followReleases } from "../../workflows/loop/over-builds.ts";
import type { RunOptions } from "../../workflows/options.ts";
import { rerackHome } from "../parse/environment.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { findPlanFile, readPlanFile } from "../parse/plan-path.ts";
import { exitCodeFor, terminalRequest } from "../terminal/request.ts";
import { print, printJson } from "../terminal/streams.ts";

interface LoopFlags extends RunOptions, TerminalOptions {
  count?: number;
  for?: number;
  untilFailure?: boolean;
  pause?: number;
  vary?: [name: string, values: string];
  resume?: boolean;
  eachRelease?: boolean;
  stop?: boolean;
}

export async function loopCommand(path: string | undefined, given: LoopFlags): Promise<number> {
  const { count, for: forSeconds, untilFailure = false, pause = 0, vary, eachRelease, stop, ...flags } = given;
  if (stop) return stopLoop(path, flags);
  const [request, options] = terminalRequest(flags);
  const yaml = readPlanFile(path);
  const rules: LoopRules = { count, forSeconds, untilFailure, pauseSeconds: pause, vary: vary && parseVary(vary) };
  if (eachRelease && vary)
    throw new UsageError("--each-release installs each build once, so it cannot go with --vary.");
  return exitCodeFor({ loop: await (eachRelease ? followReleases : loopPlan)(request, yaml, rules, options) }, request);
}

export function parseVary([name, list]: [string, string]): { name: string; values: string[] } {
  const values = list.split(",").map((value) => value.trim());
  if (values.includes(""))
    throw new UsageError(`--vary takes values separated by commas, and none may be empty: --vary ${name}=a,b`);
  return { name, values };
}

function stopLoop(planOrId: string | undefined, { json }: TerminalOptions): number {
  const [loop, another] = candidates(planOrId).filter(({ status }) => status === "running");
  if (!loop) throw new UsageError(`No loop${planOrId ? ` of ${planOrId}` : ""} is running in ${rerackHome()}.`);
  if (another)
    throw new UsageError(
      `Both ${loop.id} (${loop.name}) and ${another.id} (${another.name}) are running. Name the plan or the id.`,
    );
  requireOwn(loop, "stop it. To keep it off the hosts: rerack hold --for 1d");
  requestStop(loop.dir);
  if (json) printJson({ id: loop.id, stopping: true });
  else print(`Loop ${loop.id} will end after its current run.`);
  return 0;
}

function candidates(planOrId: string | undefined): LoopRecord[] {
  if (planOrId !== undefined && !existsSync(planOrId)) {
    const found = findRecord(rerackHome(), planOrId);
    return "loop" in found ? [found.loop] : [];
  }
  const file = planOrId && resolve(findPlanFile(planOrId));
  const loops = listIds(rerackHome(), "loops").flatMap((id) => readLoop(folderOf(rerackHome(), "loops", id)) ?? []);
  return loops.filter(({ planFile }) => !file || planFile === file);
}
