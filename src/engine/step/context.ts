import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../../files/json-file.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, ToolCall } from "../../model/step.ts";
import { pickUpTool, startTool } from "../../process/supervised-tool.ts";
import { addVariables } from "../../store/variables.ts";
import { check } from "../run/checks.ts";
import type { Run } from "../run/run.ts";
import { awaitReaders, followOutput, lendTerminal, logOf } from "./output.ts";
import type { ProgressReporter } from "./progress.ts";

/** What a step kind gets from the engine. `settle` waits until the terminal is back with the listeners. */
export function createContext(
  run: Run,
  step: Step,
  progress: ProgressReporter,
  given: Pick<StepContext, "lab" | "stepDir" | "signal" | "repeats">,
): StepContext & { settle(): Promise<void> } {
  const { stepDir } = given;
  const { attempt } = run;
  const memoryFile = join(stepDir, ".memory.json");
  const memory = readJson<Record<string, unknown>>(memoryFile) ?? {};
  const display = run.settings.listeners.find(({ onShown }) => onShown);
  let terminalReturned = Promise.resolve();
  return {
    ...given,
    attempt: attempt.number,
    workDir: attempt.workDir,
    report: (news, options) => progress.report(news, options?.advanced ?? true),
    warn: (message) => run.record({ type: "warning", message }),
    show: display?.onShown,
    onlyHosts: attempt.from?.stepId === step.id ? attempt.from.hosts : undefined,
    log(line) {
      try {
        appendFileSync(logOf(stepDir, "stdout"), `${run.lab.secrets.redact(line)}\n`);
      } catch {
        // A full disk must not break off a step that is changing hardware.
      }
    },
    runTool: (call) => runTool(run, step, given, call),
    async remember<Value>(key: string, create: () => Value | Promise<Value>): Promise<Value> {
      if (!Object.hasOwn(memory, key)) {
        memory[key] = await create();
        writeJson(memoryFile, memory);
      }
      return memory[key] as Value;
    },
    async lendTerminal() {
      await terminalReturned;
      let giveBack: (() => Promise<void>) | undefined = await lendTerminal(run, stepDir);
      return () => {
        terminalReturned = giveBack?.() ?? terminalReturned;
        giveBack = undefined;
      };
    },
    setVariable: (name, value) => addVariables(attempt.workDir, { [name]: value }),
    onAttemptEnd: (release) => void run.releases.atAttemptEnd.push(release),
    keep: (name, release) => run.releases.keep(name, release),
    awaitOutput: () => awaitReaders(stepDir, given.signal),
    boots: run.boots,
    checkHosts: (hosts) => check(run, { type: "check-step", hosts }, ({ stage }) => stage === "host"),
    settle: () => terminalReturned,
  };
}

async function runTool(
  run: Run,
  step: Step,
  { lab, stepDir, signal }: Pick<StepContext, "lab" | "stepDir" | "signal">,
  call: ToolCall,
): Promise<number> {
  const earlier = pickUpTool(stepDir);
  if (!earlier) signal.throwIfAborted();
  const tool =
    earlier ??
    (await startTool(stepDir, {
      command: call.command,
      cwd: lab.plan.dir,
      env: { ...lab.env, ...step.env, ...call.env },
      attached: call.interactive === true && lab.attended,
      keepsStdin: call.interactive === true && lab.plan.wrapped !== undefined,
    }));

  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending ??= tool.tree.end();
  };
  signal.addEventListener("abort", end);
  if (signal.aborted) end();
  const kill = (): void => tool.tree.signal("SIGKILL");
  run.settings.exitSignal?.addEventListener("abort", kill);
  const follower = call.onOutput && followOutput(stepDir, call.onOutput);
  try {
    return await tool.exitCode;
  } finally {
    await follower?.stop();
    signal.removeEventListener("abort", end);
    await ending;
    run.settings.exitSignal?.removeEventListener("abort", kill);
  }
}
