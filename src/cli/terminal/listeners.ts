import { isatty } from "node:tty";
import type { Listener } from "../../model/listener.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { write } from "./streams.ts";

/** For a display that does not show the tool's output. */
const prompts: Listener = { onEvent() {}, onPrompt: (chunk) => void process.stderr.write(chunk) };

/** The live list at a terminal; elsewhere plain lines, and a wrapped tool's own output. */
export async function chooseListeners({ json, verbose }: TerminalOptions, isWrapped: boolean): Promise<Listener[]> {
  const wantsToolOutput = verbose || (isWrapped && !(isatty(2) && (json || isatty(1))));
  if (!wantsToolOutput && isatty(2) && process.env.TERM !== "dumb") {
    return [(await import("../../output/live-list.ts")).createLiveList(), prompts];
  }
  const plain = (await import("../../output/plain-lines.ts")).createPlainLines();
  return wantsToolOutput ? [plain, passThrough(json ? process.stderr : process.stdout)] : [plain, prompts];
}

function passThrough(stdout: NodeJS.WriteStream): Listener {
  return { onEvent() {}, onOutput: (stream, chunk) => write(stream === "stdout" ? stdout : process.stderr, chunk) };
}
