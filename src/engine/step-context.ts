import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";
import type { Lab } from "../model/lab.ts";
import type { Step } from "../model/plan.ts";
import type { StepContext, StepOutcome, ToolCall } from "../model/step.ts";
import { pickUpTool, startTool } from "../process/supervised-tool.ts";
import { readVariables, writeVariables } from "../store/variables.ts";
import { check } from "./checking.ts";
import type { ProgressReporter } from "./progress.ts";
import { currentAttempt, type Session } from "./session.ts";
import { followOutput, lendTerminal, logOf } from "./step-output.ts";

export interface Execution {
  /** With the attempt's variables filled in. */
  step: Step;
  lab: Lab;
  stepDir: string;
  signal: AbortSignal;
  progress: ProgressReporter;
  repeats?: StepOutcome;
}

/** What a step kind gets from the engine. `settle` waits until the terminal is back with the listeners. */
export function createContext(session: Session, execution: Execution): StepContext & { settle(): Promise<void> } {
  const { lab, stepDir, signal, progress, repeats } = execution;
  const attempt = currentAttempt(session);
  const memoryFile = join(stepDir, ".memory.json");
  const memory = readJson<Record<string, unknown>>(memoryFile) ?? {};
  let terminalReturned = Promise.resolve();
  return {
    lab,
    attempt: attempt.number,
    workDir: attempt.workDir,
    stepDir,
    signal,
    repeats,
    report: (news, options) => progress.report(news, options?.advanced ?? true),
    warn: (message) => session.recorder.record({ type: "warning", message }),
    log(line) {
      try {
        appendFileSync(logOf(stepDir, "stdout"), `${session.bench.secrets.redact(line)}\n`);
      } catch {
        // A full disk must not break off a step that is changing hardware.
      }
    },
    runTool: (call) => runTool(session, execution, call),
    async remember<Value>(key: string, create: () => Value | Promise<Value>): Promise<Value> {
      if (!Object.hasOwn(memory, key)) {
        memory[key] = await create();
        writeJson(memoryFile, memory);
      }
      return memory[key] as Value;
    },
    async lendTerminal() {
      await terminalReturned;
      let giveBack: (() => Promise<void>) | undefined = await lendTerminal(session, stepDir);
      return () => {
        terminalReturned = giveBack?.() ?? terminalReturned;
        giveBack = undefined;
      };
    },
    setVariable(name, value) {
      writeVariables(attempt.workDir, { ...readVariables(attempt.workDir), [name]: value });
    },
    onAttemptEnd: (release) => void session.releases.push(release),
    checkHosts: (hosts) => check(session, { type: "check-step", hosts }, ({ stage }) => stage === "host"),
    settle: () => terminalReturned,
  };
}

async function runTool(session: Session, { step, lab, stepDir, signal }: Execution, call: ToolCall): Promise<number> {
  const earlier = pickUpTool(stepDir);
  if (!earlier) signal.throwIfAborted();
  const tool =
    earlier ??
    (await startTool(stepDir, {
      command: call.command,
      cwd: lab.plan.dir,
      env: { ...lab.env, ...step.env, ...call.env },
      attached: call.interactive === true && lab.attended,
    }));

  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending ??= tool.tree.end();
  };
  signal.addEventListener("abort", end);
  if (signal.aborted) end();
  const withdraw = session.interrupts.beforeLeaving(() => tool.tree.signal("SIGKILL"));
  const follower = call.onOutput && followOutput(stepDir, call.onOutput);
  try {
    return await tool.exitCode;
  } finally {
    await follower?.stop();
    signal.removeEventListener("abort", end);
    await ending;
    withdraw();
  }
}
