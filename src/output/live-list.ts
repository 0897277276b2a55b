import { printable } from "../formats/text.ts";
import { now } from "../model/clock.ts";
import { messageOf } from "../model/errors.ts";
import type { Listener } from "../model/listener.ts";
import type { RunState } from "../model/run-state.ts";
import { frameOf, MAX_ROWS } from "./live/frame.ts";
import { notesOf } from "./live/notes.ts";
import { openRegion, type Terminal } from "./live/region.ts";
import type { TaskList } from "./live/task-list.ts";
import { styleFor } from "./style.ts";

const FRAME_MS = 200;
/** They pile up only while the terminal takes no output. */
const MAX_HELD_LINES = 20_000;

/** Shows a run as a list that is redrawn in place. It draws from the run's state, so it can join at any event. */
export function createLiveList(terminal: Terminal = process.stderr): Listener {
  const region = openRegion(terminal);
  let run: RunState | undefined;
  let taskList: TaskList | undefined;
  let loading: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let notes: string[] = [];
  let borrowers = 0;

  function frameLines(): string[] {
    if (!run || !taskList) return [];
    const height = Math.max(2, Math.min(MAX_ROWS, (terminal.rows || 24) - 2));
    const { header, rows } = frameOf(run, now(), styleFor(terminal), height);
    return [header, ...taskList.lines(rows)];
  }

  function draw(): void {
    if (borrowers > 0) return;
    try {
      taskList?.spin();
      if (region.draw(notes, frameLines())) notes = [];
    } catch (error) {
      // Thrown from a timer, it would end the install.
      clearInterval(timer);
      taskList = undefined;
      leave([`rerack: the live list has failed, and the run goes on: ${printable(messageOf(error))}`]);
    }
  }

  function leave(lines: string[] = []): void {
    if (borrowers === 0) region.leave([...notes.splice(0), ...lines]);
  }
  const leaveOnExit = (): void => leave();

  async function start(): Promise<void> {
    const { createTaskList } = await import("./live/task-list.ts");
    taskList = await createTaskList(styleFor(terminal));
    process.once("exit", leaveOnExit);
    timer = setInterval(draw, FRAME_MS).unref();
    draw();
  }

  return {
    onEvent(event, state) {
      run = state;
      loading ??= start();
      if (notes.length < MAX_HELD_LINES) notes.push(...notesOf(event, state, styleFor(terminal)));
    },
    onShown(text) {
      const lines = text.split(/\r?\n/).slice(0, Math.max(0, MAX_HELD_LINES - notes.length));
      for (const line of lines) notes.push(printable(line.replaceAll("\t", "    ")));
    },
    async lendTerminal() {
      leave();
      borrowers += 1;
      let isReturned = false;
      return () => {
        if (isReturned) return;
        isReturned = true;
        borrowers -= 1;
        // The next frame would overwrite a prompt that has left the cursor on its line.
        if (borrowers === 0) terminal.write("\n");
      };
    },
    async close(state) {
      run = state;
      await loading;
      clearInterval(timer);
      process.off("exit", leaveOnExit);
      borrowers = 0;
      leave(["", ...frameLines(), ""]);
      region.close();
    },
  };
}
