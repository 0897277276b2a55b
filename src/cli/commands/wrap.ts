import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { missingTool } from "../../checks/this-machine.ts";
import { EXIT } from "../../engine/exit-code.ts";
import { basePlan } from "../../plan/base-plan.ts";
import { findProgram } from "../../process/find-program.ts";
import { conduct, isAttended } from "../conduct.ts";
import { planOf } from "../launch.ts";
import type { WrapperOptions } from "../options.ts";
import { savePipedArguments } from "../piped-arguments.ts";
import { PRODUCTS } from "../products.ts";
import { tell } from "../streams.ts";

export async function wrapCommand(tool: string, given: string[], options: WrapperOptions): Promise<number> {
  const cwd = process.cwd();
  const args = savePipedArguments(given);
  const wrapper = PRODUCTS.find((product) => product.wrapper?.tool === tool)?.wrapper;
  if (wrapper?.runsStraightThrough(args, { cwd, attended: isAttended() })) return runStraightThrough(tool, args, cwd);
  const launch = { call: { tool, args, cwd }, options };
  return conduct(planOf(launch, undefined), launch);
}

async function runStraightThrough(tool: string, args: string[], cwd: string): Promise<number> {
  const path = findProgram(tool, { cwd, path: process.env.PATH });
  if (!path) {
    const { message, fix } = missingTool(tool, { ...basePlan(tool, cwd), wrapped: tool }, PRODUCTS);
    tell(`${message} ${fix}`);
    return EXIT.refused;
  }
  const child = spawn(path, args, { stdio: "inherit" });
  // A terminal sends its Ctrl-C to the tool by itself.
  process.on("SIGINT", () => isatty(0) || child.kill("SIGINT"));
  for (const name of ["SIGTERM", "SIGHUP"] as const) process.on(name, () => child.kill(name));
  const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}
