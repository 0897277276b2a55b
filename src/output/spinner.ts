import { printable } from "../formats/text.ts";

/** Shows `text` beside a spinner while `work` runs, if stderr is a terminal. Quick work never shows it. */
export async function withSpinner<Result>(text: string, work: () => Promise<Result>): Promise<Result> {
  // ora never stops clearing lines in a terminal that reports no width.
  if (!process.stderr.isTTY || !process.stderr.columns || process.env.TERM === "dumb") return work();
  let spinner: Promise<{ stop(): void }> | undefined;
  const timer = setTimeout(() => {
    spinner = startSpinner(text);
  }, 300);
  const wipeLine = (): void => void (spinner && process.stderr.write("\r\x1b[K"));
  process.once("exit", wipeLine);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    process.off("exit", wipeLine);
    (await spinner)?.stop();
  }
}

async function startSpinner(text: string): Promise<{ stop(): void }> {
  const { default: ora } = await import("ora");
  // By default ora puts stdin into raw mode, which swallows Ctrl-C.
  return ora({
    text: printable(text),
    discardStdin: false,
    hideCursor: false,
    isEnabled: true,
    color: process.env.NO_COLOR ? false : "cyan",
  }).start();
}
