import { join } from "node:path";
import { followFile, sizeOf } from "../../files/follow-file.ts";
import { splitLines } from "../../formats/lines.ts";
import type { RunEvent } from "../../model/event.ts";
import { applyEvent, type RunState, startState } from "../../model/run-state.ts";
import { sleep } from "../../process/timers.ts";
import { EVENTS_FILE, isOwnerAtWork, parseEntry } from "../../store/journal.ts";
import { chooseListeners } from "./listeners.ts";

const POLL_SECONDS = 0.2;
const MAX_EVENT_BYTES = 16 * 1024 * 1024;

/** Shows another process's run as it goes, until it ends or that process is gone. */
export async function followRun(dir: string): Promise<void> {
  const listeners = await chooseListeners({}, false);
  const log = join(dir, EVENTS_FILE);
  const seen: { run?: RunState } = {};
  const lines = splitLines((line) => {
    const event = parseEntry<RunEvent>(line);
    if (event?.type === "run-started") seen.run = startState(event);
    else if (event && seen.run) applyEvent(seen.run, event);
    if (event && seen.run) for (const listener of listeners) listener.onEvent(event, seen.run);
  }, MAX_EVENT_BYTES);
  let readBytes = 0;
  const follower = followFile(log, 0, (chunk) => {
    lines.push(chunk);
    readBytes += chunk.length;
  });
  const isOver = (): boolean =>
    readBytes >= sizeOf(log) && (!seen.run || seen.run.isSaved === true || !isOwnerAtWork({ ...seen.run, dir }));
  do await sleep(POLL_SECONDS);
  while (!isOver());
  await follower.stop();
  for (const listener of listeners) if (seen.run) await listener.close?.(seen.run);
}
