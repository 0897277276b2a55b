import { isatty } from "node:tty";
import { printable } from "../../formats/text.ts";
import { EXIT, interruptionExitCode } from "../../model/exit-code.ts";
import { loopJson, runJson } from "../../output/json.ts";
import { renderLoop, renderLoopRun } from "../../output/loop-text.ts";
import { renderSummary } from "../../output/summary.ts";
import type { Stored } from "../../store/find.ts";
import type { Request } from "../../workflows/request.ts";
import { environment, rerackHome } from "../parse/environment.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { askForConsent } from "./consent.ts";
import { chooseListeners } from "./listeners.ts";
import { listenForSignals } from "./signals.ts";
import { print, printJson, printMessage } from "./streams.ts";

/** A request that asks and prints at this process's terminal, and the options that are left for the workflow. */
export function terminalRequest<Flags extends TerminalOptions>(
  { json, verbose, yes, ...options }: Flags,
  { isBrief = false } = {},
): [Request, Omit<Flags, keyof TerminalOptions>] {
  const request: Request = {
    home: rerackHome(),
    env: environment(),
    ...listenForSignals(),
    consent: yes ? "given" : askForConsent,
    isAttended,
    listeners: (plan) => chooseListeners({ json, verbose }, plan.wrapped !== undefined, isBrief),
    onMessage: printMessage,
    onLoopRun: (run, loop) => print(renderLoopRun(run, loop, process.stderr), process.stderr),
    onResult: (result) => printResult(result, json, isBrief),
  };
  return [request, options];
}

/** A closed terminal no longer counts as one. */
export function isAttended(): boolean {
  return isatty(0) && (isatty(1) || isatty(2));
}

export function exitCodeFor(result: Stored, { signal }: Request): number {
  if ("run" in result) return result.run.exitCode ?? EXIT.failed;
  if (result.loop.status === "interrupted") return interruptionExitCode(signal);
  return result.loop.status === "passed" ? EXIT.passed : EXIT.failed;
}

function printResult(result: Stored, json: boolean | undefined, isBrief: boolean): void {
  // A wrapped tool's stdout is its own.
  const stream = json || ("run" in result && result.run.wrapped) ? process.stderr : process.stdout;
  // The empty line also sets a loop's summary apart from a terminal's ^C.
  const gap = stream.isTTY ? "\n" : "";
  const said = "run" in result ? result.run.checks.find(({ output }) => output)?.output : undefined;
  if (said) print(said.split("\n").map(printable).join("\n"), stream);
  print("run" in result ? renderSummary(result.run, stream, isBrief) : gap + renderLoop(result.loop, stream), stream);
  if (json) printJson("run" in result ? runJson(result.run) : loopJson(result.loop));
}
