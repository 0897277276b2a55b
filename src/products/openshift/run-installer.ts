import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sizeOf } from "../../files/follow-file.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../model/step.ts";
import { UsageError } from "../../model/usage-error.ts";
import { runProgram } from "../../process/run-program.ts";
import {
  argumentsFor,
  INSTALLER,
  type InstallerCall,
  type InstallerConfig,
  installFolder,
  LOG_FILE,
  parseInstallerCall,
} from "./call.ts";
import { noHintAddress } from "./findings.ts";
import { followLog } from "./log/follow.ts";
import { ProgressReader } from "./log/progress.ts";
import { carriesManifests, hintAddress, lacksHintAddress, needsManifestsFirst, writeHint } from "./node-ip-hint.ts";
import { outcomeOf } from "./outcome.ts";
import { chain, readEarlierExecutions, remainingCalls } from "./repeat.ts";
import { SAVED_INPUTS, saveInputs, saveStoredConfigs } from "./saved-inputs.ts";
import { settingsOf } from "./settings.ts";

/** One execution of an installer step. */
interface Execution {
  installer: string;
  call: InstallerCall;
  folder: string;
  env: Record<string, string>;
  context: StepContext;
}

export async function runInstaller(step: Step<InstallerConfig>, context: StepContext): Promise<StepOutcome> {
  const { lab, workDir } = context;
  const installer = lab.findTool(INSTALLER);
  if (!installer) throw new UsageError(`${INSTALLER} was not found. Put it on PATH, or name it in the plan's tools.`);
  const call = parseInstallerCall(step.config[INSTALLER]);
  const folder = installFolder(call, lab.plan, workDir);
  const execution = { installer, call, folder, env: { ...lab.env, ...step.env }, context };
  if (lacksHintAddress(call, lab.plan, folder)) return { passed: false, finding: noHintAddress() };
  const logFile = join(folder, LOG_FILE);

  const offset = await context.remember("log-offset", () => sizeOf(logFile));
  const inputs = await context.remember("inputs", () => keepInputs(execution));
  const earlier = await readEarlierExecutions(step, logFile, offset, context);
  const remaining = remainingCalls(call, earlier, execution.env);
  const flags = ["--dir", folder, ...(call.logLevel ? ["--log-level", call.logLevel] : [])];
  const command =
    remaining.length > 0
      ? chain(installer, remaining, flags)
      : [installer, ...argumentsFor(step.config[INSTALLER], lab.plan, workDir)];
  // After anything but an expired wait, hosts may have started over, and the same places are progress again.
  const reader = context.repeats?.waitExpired ? earlier : new ProgressReader();

  const learnPassword = passwordLearner(execution);
  learnPassword();
  const agent =
    call.isAgent && call.action === "wait"
      ? new (await import("./agent/follow.ts")).AgentFollower(folder, execution.env, reader, context)
      : undefined;
  const follower = followLog(logFile, offset, reader, { ...context, report: agent?.report ?? context.report });
  let exitCode: number;
  try {
    exitCode = remaining.length > 0 ? 0 : await context.remember("hint", () => addHint(execution));
    if (exitCode === 0) exitCode = await context.runTool({ command, onOutput: learnPassword });
  } finally {
    learnPassword();
    await follower.stop();
    await agent?.stop();
  }
  reportConsumed(inputs, execution);
  return outcomeOf({ step, call, folder, exitCode, reader, obstacle: agent?.obstacle }, context);
}

function keepInputs({ call, folder, context }: Execution): string[] {
  const destination = join(context.stepDir, SAVED_INPUTS);
  if (call.words.includes("create")) return saveInputs(folder, destination);
  // Other calls consume nothing, but their bundle should show the configs even where no earlier step saved them.
  if (folder !== context.workDir) saveStoredConfigs(folder, destination);
  return [];
}

/** The work folder holds only copies, so there is nothing to tell. */
function reportConsumed(inputs: string[], { folder, context }: Execution): void {
  const gone = inputs.filter((name) => !existsSync(join(folder, name)));
  if (folder === context.workDir || gone.length === 0) return;
  context.warn(`The installer deleted ${gone.join(", ")}. Copies are in ${join(context.stepDir, SAVED_INPUTS)}`);
}

/** `create cluster` writes the password's file early in the same call that prints it. */
function passwordLearner({ folder, context }: Execution): () => void {
  let known = "";
  return () => {
    try {
      const password = readFileSync(join(folder, "auth", "kubeadmin-password"), "utf8").trim();
      if (password !== known) context.lab.secrets.add([password]);
      known = password;
    } catch {
      // Not written yet.
    }
  };
}

/** Gives the exit code of `create manifests`, where that had to run first. */
async function addHint({ installer, call, folder, env, context }: Execution): Promise<number> {
  const { lab, signal } = context;
  const setting = settingsOf(lab.plan).nodeIpHint;
  if (!setting || !carriesManifests(call)) return 0;
  const address = hintAddress(setting, folder);
  if (needsManifestsFirst(call, folder)) {
    const command = [installer, "create", "manifests", "--dir", folder];
    const { exitCode = 1 } = await runProgram(command, { cwd: lab.plan.dir, env, signal });
    if (exitCode !== 0) return exitCode;
  }
  if (address) writeHint(address, folder);
  return 0;
}
