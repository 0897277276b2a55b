import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { UsageError } from "../../model/usage-error.ts";
import { print } from "./streams.ts";

/** Returns only if the person at the terminal agrees. */
export async function askForConsent(changes: string): Promise<void> {
  print(`This plan changes hosts for good:\n${changes}`, process.stderr);
  if (!isatty(0) || !isatty(2))
    throw new UsageError("That needs your consent, and there is no terminal to ask at. Pass --yes. Nothing was done.");
  if (!/^y(es)?$/i.test((await ask("Go on? [y/N] ")).trim())) throw new UsageError("Not confirmed. Nothing was done.");
}

/** The terminal stays in its ordinary mode, so that Ctrl-C works and nothing is left for a later prompt to trip on. */
function ask(question: string): Promise<string> {
  const lines = createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(question);
  return new Promise((resolve) => {
    lines.once("close", () => resolve(""));
    lines.once("line", (line) => {
      resolve(line);
      lines.close();
    });
  });
}
