// What a run leaves for later ones to be compared with.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Pass, partsOfStep } from "../../diagnose/baseline/baseline.ts";
import { digestStep } from "../../diagnose/baseline/digest.ts";
import { fileNameOf } from "../../formats/text.ts";
import { now } from "../../model/clock.ts";
import type { Host, Step } from "../../model/plan.ts";
import { secondsOf } from "../../model/run-state.ts";
import { withDeadline } from "../../process/timers.ts";
import { passesOf, saveDigest } from "../../store/digests.ts";
import { describeRun } from "../../store/run-facts.ts";
import type { Run } from "./run.ts";

const PASSES_WANTED = 5;
const PASSES_SEARCHED = 20;

/** After this long, a login to each host that a config names adds little to a run. */
const LONG_ATTEMPT_SECONDS = 5 * 60;
const JOURNAL = { seconds: 20, lines: 20_000, bytes: 16e6, hosts: 12 };

/** Never changes the run's result. */
export function keepDigest({ state, lab }: Run): void {
  try {
    const passed = state.attempts.at(-1)?.steps.filter(({ status }) => status === "passed") ?? [];
    const lines =
      state.status === "passed"
        ? passed.flatMap((step) => digestStep(state.dir, step, secondsOf(step), lab.secrets))
        : undefined;
    saveDigest(lab.home, state, { ...describeRun(state, lab), lines });
  } catch {
    // On a full disk, later runs have one pass less to be compared with.
  }
}

/** The latest passes of the plan that ran the step of the last execution. */
export function recentPasses({ lab, state, execution }: Run): Pass[] {
  const passes: Pass[] = [];
  let searched = 0;
  for (const { lines = [] } of passesOf(lab.home, state)) {
    if (partsOfStep(lines, { id: execution.stepId, name: execution.name }).length > 0) passes.push(lines);
    if (passes.length === PASSES_WANTED || ++searched === PASSES_SEARCHED) break;
  }
  return passes;
}

/**
 * After the install has passed, saves what its hosts logged during the attempt. Also after each wait for nodes, since
 * the system that they ran may be gone by the end.
 */
export async function keepJournals(run: Run, step: Step): Promise<void> {
  const isDue = step.id === run.lab.plan.steps.at(-1)?.id || step.traits.awaitsNodes;
  if (run.lab.offline || !isDue || run.execution.status !== "passed") return;
  const { plan, knownHosts } = run.labNow();
  const seconds = (now() - Date.parse(run.attempt.startedAt)) / 1000;
  const isAsked = (host: Host): boolean =>
    seconds >= LONG_ATTEMPT_SECONDS ||
    (plan.wrapped ? plan.hosts.some(({ name }) => name === host.name) : run.boots.knows(host));
  const hosts = inTurnsOfRole(knownHosts.filter((host) => !host.local && isAsked(host))).slice(0, JOURNAL.hosts);
  if (hosts.length === 0) return;
  run.record({ type: "activity", text: "Reading the hosts' journals" });
  await Promise.allSettled(
    hosts.map((host) => withDeadline(JOURNAL.seconds, (signal) => saveJournal(run, host, seconds, signal), run.signal)),
  );
}

/** Hosts of one role log much the same, so the first of each come first. */
function inTurnsOfRole(hosts: Host[]): Host[] {
  const counts = new Map<Host["role"], number>();
  const turns = hosts.map((host) => {
    counts.set(host.role, (counts.get(host.role) ?? 0) + 1);
    return { host, turn: counts.get(host.role) ?? 0 };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ host }) => host);
}

async function saveJournal({ lab, stepDir }: Run, host: Host, seconds: number, signal: AbortSignal): Promise<void> {
  // What an earlier attempt logged there was no pass. The time is relative, as the host's clock may be wrong.
  const since = `--since=-${Math.ceil(seconds) + 1}s`;
  const command = ["journalctl", "--no-pager", "--quiet", "--all", "--output=short-iso", since, `-n${JOURNAL.lines}`];
  for (const become of [true, false]) {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const onStdout = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes <= JOURNAL.bytes) chunks.push(chunk);
    };
    if ((await lab.ssh.exec(host, command, { become, signal, onStdout })).exitCode !== 0) continue;
    const dir = join(stepDir, "hosts", fileNameOf(host.name));
    mkdirSync(dir, { recursive: true });
    return writeFileSync(join(dir, "journal.log"), Buffer.concat(chunks), { mode: 0o600 });
  }
}
