import { setMaxListeners } from "node:events";
import type { HostCapture } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import { type Host, type Step, selectHosts } from "../../model/plan.ts";
import { SshError } from "../../model/ssh.ts";
import { phaseOf } from "../../model/step-id.ts";
import { sleep, withDeadline } from "../../process/timers.ts";
import { isRefusal } from "../../ssh/failures.ts";
import type { Run } from "../run/run.ts";

/** A shorter step cannot hold a reboot, so its hosts are not asked. */
const FIRST_LOOK_SECONDS = 1;
const LOOK_EVERY_SECONDS = 15;
/** A host that is down must not hold up the step after this one. */
const LAST_LOOK_SECONDS = 3;
const BEFORE_STEP_SECONDS = 15;

/** Notes the boots that a step is to end, so that a wait after it does not take the old system for the new. */
export async function expectReboots(run: Run, step: Step): Promise<void> {
  const { plan } = run.labNow();
  // A BMC that cuts the power leaves no doubt.
  const hosts = plan.wrapped || step.traits.bootsHosts ? [] : remote(selectHosts(plan.hosts, step.reinstalls));
  await askEach(hosts, BEFORE_STEP_SECONDS, run.signal, (host, signal) => run.boots.expectNew(host, signal));
}

/** Asks the plan's hosts for their boot ids while a step runs, and at its end. Returns the way to stop. */
export function watchForReboots(run: Run, step: Step, { plan, offline }: Lab): () => Promise<void> {
  const { bootsHosts, switchesPower, wipesDisks, awaitsHosts, rebootsHosts } = step.traits;
  const mindsItsHosts = bootsHosts || switchesPower || wipesDisks || awaitsHosts || rebootsHosts;
  const isWatched = !plan.wrapped && !offline && !mindsItsHosts && phaseOf(step.id) === "steps";
  const hosts = new Set(isWatched ? remote(plan.hosts) : []);
  const over = new AbortController();
  let hasLasted = false;

  async function look(host: Host, signal: AbortSignal): Promise<void> {
    await run.boots.look(host, signal).catch((error) => {
      // More refused logins could lock the account.
      if (error instanceof SshError && isRefusal(error)) hosts.delete(host);
    });
  }

  async function follow(host: Host): Promise<void> {
    await sleep(FIRST_LOOK_SECONDS, over.signal);
    while (!over.signal.aborted && hosts.has(host)) {
      hasLasted = true;
      await look(host, over.signal);
      await sleep(LOOK_EVERY_SECONDS, over.signal);
    }
  }

  setMaxListeners(0, over.signal);
  const following = Promise.all([...hosts].map(follow));
  return async () => {
    over.abort();
    await following;
    const known = hasLasted ? [...hosts].filter((host) => run.boots.knows(host)) : [];
    await askEach(known, LAST_LOOK_SECONDS, run.signal, look);
  };
}

/** After a capture, for every host that answered it: also those that only an inventory names. */
export async function lookForReboots(run: Run, captured: HostCapture[]): Promise<void> {
  const answered = new Set(captured.filter(({ status }) => status === "complete").map(({ name }) => name));
  const hosts = remote(run.labNow().knownHosts).filter(({ name }) => answered.has(name));
  await askEach(hosts, BEFORE_STEP_SECONDS, run.signal, (host, signal) =>
    run.boots.look(host, signal, { byUptime: true }),
  );
}

function remote(hosts: Host[]): Host[] {
  return hosts.filter(({ local }) => !local);
}

/** A host that gives no answer is passed over. */
async function askEach(
  hosts: Host[],
  seconds: number,
  outer: AbortSignal,
  ask: (host: Host, signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  await Promise.allSettled(hosts.map((host) => withDeadline(seconds, (signal) => ask(host, signal), outer)));
}
