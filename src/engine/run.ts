import { loadSignatures, type SignatureSet } from "../diagnose/signatures.ts";
import { packageVersion } from "../files/package-files.ts";
import type { RunEnd, StepOutline } from "../model/event.ts";
import type { Listener } from "../model/listener.ts";
import { PHASES, type Plan } from "../model/plan.ts";
import type { RunState } from "../model/run-state.ts";
import { identityOf } from "../process/process-tree.ts";
import { type History, readHistory } from "../store/history.ts";
import { lock } from "../store/locks.ts";
import { drive } from "./drive.ts";
import { EXIT, exitCodeOf } from "./exit-code.ts";
import { describeConflict, lockKeys } from "./host-locks.ts";
import type { Interrupts } from "./interrupts.ts";
import { Recorder } from "./recorder.ts";
import { restoreAttempt } from "./resume.ts";
import { breakOff, finish, recordAbruptEnd } from "./run-end.ts";
import type { Renderers, RunSettings, Session } from "./session.ts";
import type { Workbench } from "./workbench.ts";

export interface RunTools {
  bench: Workbench;
  interrupts: Interrupts;
  settings: RunSettings;
  listeners: Listener[];
  renderers: Renderers;
  /** The site's own signatures. */
  signatureDirs: string[];
}

export interface NewRun {
  id: string;
  /** Its folder, which exists. */
  dir: string;
  vars: Record<string, string>;
  loopId?: string;
}

export async function startRun(tools: RunTools, identity: NewRun): Promise<RunState> {
  const { bench, listeners, settings } = tools;
  const { plan } = bench;
  // A wrapped tool without checks starts at once, and its configs are read meanwhile.
  const surveyed = bench.readConfigs();
  if (settings.checks || !plan.wrapped) await surveyed;
  const history = historyOf(tools);
  const start = {
    ...identity,
    name: plan.name,
    owner: identityOf(process.pid),
    rerackVersion: packageVersion(),
    planFile: plan.file,
    wrapped: plan.wrapped,
    outline: outlineOf(plan, history),
    maxAttempts: plan.retry.attempts,
    retention: plan.retention,
  };
  const session = openSession(tools, new Recorder({ start }, bench.secrets, listeners), surveyed, history);
  const locking = await lock(bench.surroundings.home, {
    ...identity,
    name: plan.name,
    keys: lockKeys(bench.lab().plan),
  });
  if ("holder" in locking) {
    return finish(session, tools.renderers, {
      status: "refused",
      exitCode: EXIT.refused,
      message: describeConflict(locking),
    });
  }
  return carryOut(session, tools).finally(locking.release);
}

/** The caller holds the run's locks, and has surveyed the lab. */
export async function continueRun(tools: RunTools, run: RunState, from?: string): Promise<RunState> {
  const history = historyOf(tools);
  const recorder = new Recorder({ resumed: run }, tools.bench.secrets, tools.listeners);
  const session = openSession(tools, recorder, Promise.resolve(), history);
  // The process died after the run's end, and only the files are missing.
  if (!from && run.status !== "running" && run.status !== "interrupted") return finish(session, tools.renderers);
  recorder.record({
    type: "run-resumed",
    owner: identityOf(process.pid),
    from,
    outline: outlineOf(tools.bench.plan, history),
  });
  return carryOut(session, tools, restoreAttempt);
}

function historyOf({ bench: { plan, surroundings } }: RunTools): History {
  return readHistory(surroundings.home, { planFile: plan.file, name: plan.name });
}

function outlineOf(plan: Plan, history: History): StepOutline[] {
  return PHASES.flatMap((phase) =>
    plan[phase].map(({ id, name }) => ({ id, name, phase, usualSeconds: history.usualSeconds({ id, name }) })),
  );
}

function openSession(tools: RunTools, recorder: Recorder, surveyed: Promise<void>, history: History): Session {
  const { bench, interrupts, settings, signatureDirs } = tools;
  let loaded: SignatureSet | undefined;
  const signatures = (): SignatureSet => {
    loaded ??= loadSignatures(signatureDirs);
    return loaded;
  };
  bench.onKeyChange = (change) => recorder.record({ type: "host-key-changed", ...change });
  return {
    bench,
    recorder,
    interrupts,
    settings,
    signatures,
    surveyed,
    releases: [],
    previousWorkDir: history.installDir,
  };
}

async function carryOut(
  session: Session,
  tools: RunTools,
  prepare?: (session: Session) => Promise<void>,
): Promise<RunState> {
  const { recorder, interrupts } = session;
  const { run } = recorder;
  const acknowledge = (): void => {
    if (run.status === "running")
      recorder.record({
        type: "warning",
        message: "Interrupted: stopping and saving the evidence. Ctrl-C again leaves at once.",
      });
  };
  interrupts.signal.addEventListener("abort", acknowledge);
  const withdraw = interrupts.beforeLeaving(() => recordAbruptEnd(session));
  try {
    let end: RunEnd;
    try {
      await prepare?.(session);
      const status = await drive(session);
      end = { status, exitCode: status === "interrupted" ? interrupts.exitCode : exitCodeOf(run, status) };
    } catch (error) {
      end = await breakOff(session, error);
    }
    return await finish(session, tools.renderers, end);
  } finally {
    withdraw();
    interrupts.signal.removeEventListener("abort", acknowledge);
  }
}
