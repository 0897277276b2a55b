import { isatty } from "node:tty";
import type { Listener } from "../../model/listener.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { isOutputMerged, write } from "./streams.ts";

const NEWLINE = 10;
const MAX_HELD_CHARACTERS = 64 * 1024;

/** For a display that does not show the tool's output. */
const prompts: Listener = { onEvent() {}, onPrompt: (chunk) => void process.stderr.write(chunk) };

/** The live list at a terminal; elsewhere plain lines, and a wrapped tool's own output. */
export async function chooseListeners(
  { json, verbose }: TerminalOptions,
  isWrapped: boolean,
  isBrief = false,
): Promise<Listener[]> {
  const wantsToolOutput = verbose || (isWrapped && !(isatty(2) && (json || isatty(1))));
  if (!wantsToolOutput && isatty(2) && process.env.TERM !== "dumb") {
    return [(await import("../../output/live-list.ts")).createLiveList(), prompts];
  }
  const { createPlainLines } = await import("../../output/plain-lines.ts");
  if (!wantsToolOutput) return [createPlainLines(), prompts];
  const output = passThrough(json ? process.stderr : process.stdout);
  return [createPlainLines(output, isBrief), output];
}

/** rerack's own lines wait while the tool is in the middle of one: a prompt, or an event for ansible-runner. */
function passThrough(stdout: NodeJS.WriteStream): Listener & { write(text: string): void } {
  const isShared = stdout === process.stderr || isOutputMerged();
  let isInLine = false;
  let held = "";
  function say(text: string): void {
    held += text;
    if (isInLine && held.length < MAX_HELD_CHARACTERS) return;
    if (held !== "") process.stderr.write(held);
    held = "";
  }
  return {
    write: say,
    onEvent({ type }) {
      if (type !== "step-finished") return;
      if (isInLine) held = `\n${held}`;
      isInLine = false;
      say("");
    },
    async onOutput(stream, chunk) {
      if (stream === "stderr" || isShared) isInLine = chunk.at(-1) !== NEWLINE;
      await write(stream === "stdout" ? stdout : process.stderr, chunk);
      say("");
    },
  };
}
