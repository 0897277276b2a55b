// A run's tool outlives its rerack, and works on while that is suspended. So a second process renews the run's claim
// for as long as either is there, and ends the tool if it cannot.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import type { RunState } from "../../model/run-state.ts";
import type { WorkOnHosts } from "../../model/step.ts";
import { ownProgram } from "../../process/find-program.ts";
import { isAlive, signalGroup } from "../../process/process-tree.ts";
import { endLeftovers } from "../../process/supervised-tool.ts";
import { sleep } from "../../process/timers.ts";
import { type OpenStep, openStepOf } from "./liveness.ts";
import type { Locks } from "./locks.ts";
import { renewalSeconds, type Taken, Tenure } from "./tenure.ts";

const POLL_SECONDS = 0.25;
const ASK_HOSTS_SECONDS = 1;
/** The order is on stdin, which ends with rerack. A short run so never pays for a second Node. */
const LAUNCHER = 'order=$(command -p timeout "$0" cat); exec "$@" <<END\n$order\nEND';

/** Gives the function that ends it. */
export function startKeeper({ home, env }: Locks, taken: Taken): () => void {
  // The single executable is its own Node.
  const command = [...new Set([process.execPath, ownProgram()]), "--keep-lock"];
  const child = spawn("/bin/sh", ["-c", LAUNCHER, String(renewalSeconds(taken.claim)), ...command], {
    env: { ...env, RERACK_HOME: home },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const stdin = child.stdin as Socket;
  // Without it the run's own renewals still hold.
  for (const part of [child, stdin]) part.on("error", () => {});
  stdin.write(JSON.stringify(taken));
  child.unref();
  stdin.unref();
  return () => {
    if (child.pid && child.exitCode === null && child.signalCode === null) signalGroup(child.pid, "SIGKILL");
    stdin.destroy();
  };
}

/** `findWork` leads to what the run's last step has started on its hosts. */
export async function keepLock(
  locks: Locks,
  taken: Taken,
  findWork: (run: RunState) => Promise<WorkOnHosts | undefined>,
): Promise<void> {
  const { claim } = taken;
  let known: { dir: string; work?: WorkOnHosts } | undefined;

  async function workOf({ run, dir, isOnHosts }: OpenStep): Promise<WorkOnHosts | undefined> {
    if (known?.dir !== dir) known = { dir, work: isOnHosts ? await findWork(run).catch(() => undefined) : undefined };
    return known.work;
  }

  async function isNeeded(): Promise<boolean> {
    if (isAlive(claim.owner)) return true;
    const step = openStepOf(claim);
    return step !== undefined && (step.hasLiveTool || ((await (await workOf(step))?.isRunning()) ?? false));
  }

  async function endStep(reason: string): Promise<void> {
    const step = openStepOf(claim);
    if (!step?.hasLiveTool && !step?.isOnHosts) return;
    await Promise.all([endLeftovers(step.dir), (await workOf(step))?.end()]);
    appendFileSync(join(step.dir, "stderr.log"), `rerack: ended, as the lock on the hosts is lost. ${reason}\n`);
  }

  for (;;) {
    const tenure = new Tenure(locks, taken);
    void tenure.confirm();
    while (!tenure.lost.aborted) {
      if (!(await isNeeded())) return tenure.release();
      await sleep(known?.work ? ASK_HOSTS_SECONDS : POLL_SECONDS, tenure.lost);
    }
    await endStep(tenure.lost.reason);
    if (!isAlive(claim.owner)) return tenure.release();
    // Its rerack may have had more luck, and go on.
    await sleep(renewalSeconds(claim));
  }
}
