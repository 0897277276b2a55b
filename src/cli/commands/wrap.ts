import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { missingTool } from "../../checks/this-machine.ts";
import { mayLockHosts } from "../../engine/lab/lock-keys.ts";
import { EXIT } from "../../model/exit-code.ts";
import { Refusal } from "../../model/usage-error.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { findProgram } from "../../process/find-program.ts";
import { homeProblem, MAKE_ROOM } from "../../store/home.ts";
import type { WrapperOptions } from "../../workflows/options.ts";
import { fixedPlan } from "../../workflows/plans/open-plan.ts";
import { wrapperPlan } from "../../workflows/plans/wrapper-plan.ts";
import { PRODUCTS } from "../../workflows/products.ts";
import { releaseEnvironment } from "../../workflows/releases.ts";
import { wrapCall } from "../../workflows/run.ts";
import { toolOfShim } from "../parse/arguments.ts";
import { environment } from "../parse/environment.ts";
import type { TerminalOptions } from "../parse/options.ts";
import { savePipedArguments } from "../parse/piped-arguments.ts";
import { exitCodeFor, isAttended, terminalRequest } from "../terminal/request.ts";
import { isOutputMerged, printMessage } from "../terminal/streams.ts";

export async function wrapCommand(
  tool: string,
  given: string[],
  flags: WrapperOptions & TerminalOptions,
): Promise<number> {
  const cwd = process.cwd();
  const args = savePipedArguments(given);
  const wrapper = PRODUCTS.find((product) => product.wrapper?.tool === tool)?.wrapper;
  const isShim = toolOfShim(process.argv[1] ?? "") !== undefined;
  // Whoever calls a shim, or has chosen the tool's form of output, reads that output, on a terminal too.
  const isStdoutItsOwn = isShim || wrapper?.isStdoutItsOwn?.({ cwd, env: environment() });
  // A script that counts the tool's messages must not find them again in rerack's.
  const isBrief = isShim && isOutputMerged();
  const [usual, options] = terminalRequest({ ...flags, verbose: flags.verbose || isStdoutItsOwn }, { isBrief });
  if (wrapper?.runsStraightThrough(args, { cwd, attended: isAttended() })) {
    if (!options.release) return runStraightThrough(tool, args, cwd);
    const source = fixedPlan(wrapperPlan({ tool, args, cwd }, options));
    return runStraightThrough(tool, args, cwd, await releaseEnvironment(usual, source));
  }
  // The bare tool asks at the terminal also when its output goes to `tee`.
  const request = { ...usual, isAttended: () => isatty(0) };
  const home = usableHome(request.home);
  if (!home && mayLockHosts(wrapperPlan({ tool, args, cwd }, options)))
    throw new Refusal(`The call may reinstall hosts, and without a record it cannot lock them. ${MAKE_ROOM}`);
  if (!home) {
    printMessage(
      `${homeProblem(request.home)}, so the tool runs by itself, with no checks and no record. ${MAKE_ROOM}`,
    );
    return runStraightThrough(tool, args, cwd);
  }
  return exitCodeFor(
    { run: await wrapCall({ ...request, home, locksHome: request.home }, { tool, args, cwd }, options) },
    request,
  );
}

/** The bare tool needs no room of rerack's, so the lack of it must not stop a wrapped one. */
function usableHome(home: string): string | undefined {
  const problem = homeProblem(home);
  if (!problem) return home;
  try {
    const spare = mkdtempSync(join(tmpdir(), "rerack-home-"));
    if (!homeProblem(spare)) {
      printMessage(`${problem}, so this run is recorded in ${spare}. ${MAKE_ROOM}`);
      return spare;
    }
    rmSync(spare, { recursive: true });
  } catch {
    // That disk is no better.
  }
  return undefined;
}

async function runStraightThrough(
  tool: string,
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<number> {
  const path = findProgram(tool, { cwd, path: env.PATH });
  if (!path) {
    const { message, fix } = missingTool(tool, { ...basePlan(tool, cwd), wrapped: tool }, PRODUCTS);
    printMessage(`${message} ${fix}`);
    return EXIT.refused;
  }
  // Not execa, which would pass signals on and end the tool by rules of its own.
  const child = spawn(path, args, { stdio: "inherit", env });
  // A terminal sends its Ctrl-C to the tool by itself.
  process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
  for (const name of ["SIGTERM", "SIGHUP"] as const) process.on(name, () => child.kill(name));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
