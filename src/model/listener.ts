import type { RunEvent } from "./event.ts";
import type { RunState } from "./run-state.ts";
import type { OutputStream } from "./step.ts";

/** Follows one run. `run` already includes the event, and is the same object each time. */
export interface Listener {
  onEvent(event: RunEvent, run: RunState): void;
  /** The tool's output: stdout as it is, stderr with secrets masked. A returned promise holds the reader back. */
  onOutput?(stream: OutputStream, chunk: Buffer): void | Promise<void>;
  /** For a display that hides the tool's output: the parts of it that must be seen all the same. */
  onShown?(text: string): void;
  /** Stops drawing until the returned function is called. */
  lendTerminal?(): Promise<() => void>;
  /** The tool's output while the terminal is lent, from its prompt on. For a display that does not show it anyway. */
  onPrompt?(chunk: Buffer): void;
  /** After the last event. */
  close?(run: RunState): Promise<void>;
}
