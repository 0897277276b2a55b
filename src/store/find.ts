import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isOwn } from "../files/sharing.ts";
import type { RunState } from "../model/run-state.ts";
import { UsageError } from "../model/usage-error.ts";
import { folderOf, listIds, type Shelf } from "./folders.ts";
import { EVENTS_FILE } from "./journal.ts";
import { type LoopRecord, readLoop } from "./loops.ts";
import { readRun } from "./runs.ts";

export type Stored = { run: RunState } | { loop: LoopRecord };

/** A part of an id fits more than one run or loop. */
export class AmbiguousId extends UsageError {}

/** A run or a loop by its id, the start or the end of its id, or its folder. Without an id, the latest run. */
export function findRecord(home: string, id: string | undefined): Stored {
  if (id === undefined) {
    const run = latest(home, "runs", readRun);
    if (run) return { run };
    throw new UsageError(`There are no runs in ${home} yet. Start one with \`rerack run\`, or try \`rerack demo\`.`);
  }
  const dir = id.includes("/") && existsSync(join(id, EVENTS_FILE)) ? resolve(id) : folderById(home, id);
  const run = readRun(dir);
  const loop = run ? undefined : readLoop(dir);
  if (run) return { run };
  if (loop) return { loop };
  if (!isOwn(dir)) throw new UsageError(`${dir} is another user's, and private. See the others: rerack runs`);
  throw new UsageError(`${dir} holds no readable event log. See the runs that do: rerack runs`);
}

export function latest<Found>(home: string, shelf: Shelf, read: (dir: string) => Found | undefined): Found | undefined {
  for (const id of listIds(home, shelf)) {
    const found = read(folderOf(home, shelf, id));
    if (found) return found;
  }
  return undefined;
}

function folderById(home: string, id: string): string {
  const all = (["runs", "loops"] as const).flatMap((shelf) => listIds(home, shelf).map((name) => ({ shelf, name })));
  const [first, second] = all.filter(({ name }) => id !== "" && (name.startsWith(id) || name.endsWith(id)));
  if (!first) throw new UsageError(`There is no run or loop "${id}" in ${home}. See: rerack runs`);
  if (second) throw new AmbiguousId(`"${id}" fits both ${first.name} and ${second.name}. Give more of the id.`);
  return folderOf(home, first.shelf, first.name);
}
