import { now } from "../../model/clock.ts";
import type { Fault } from "../../model/evidence.ts";
import type { HostCounts, HostRecap, Progress, Timing } from "../../model/step.ts";
import { InstallerPhases } from "../openshift-ansible/phases.ts";
import type { EventOf, PlaybookEvent } from "./events.ts";
import { reasonIn } from "./reason.ts";
import { faultOfRetry } from "./retries.ts";

const KEPT_FAILURES = 500;

export type Failure = EventOf<"result"> & { task: string; phase?: string };

interface TaskRecord {
  name: string;
  gathering: boolean;
  answers: string[];
  seconds: number;
}

/** A fold over a playbook's events. All is keyed by host and task, as the `free` strategy interleaves them. */
export class Tally {
  started = false;
  /** The final statistics came, so Ansible was not cut short. */
  finished = false;
  /** The terminal was closed while a pause waited for an answer. */
  hungUp = false;
  matchedPlays = 0;
  readonly unmatchedPatterns = new Set<string>();
  /** Real and rescued ones, in their order. */
  readonly failures: Failure[] = [];
  /** By host, the handlers that were notified and have not run. */
  readonly pendingHandlers = new Map<string, Set<string>>();
  readonly lostHosts = new Map<string, "failed" | "unreachable">();
  /** Those that a task has started on, and the delegates that failed. */
  readonly involvedHosts = new Set<string>();
  recap: HostRecap[] = [];
  /** How many tasks each play of the present playbook lists, where that is known. */
  taskCounts: (number | null)[] = [];

  readonly #phases = new InstallerPhases();
  readonly #tasks = new Map<string, TaskRecord>();
  readonly #awaited = new Map<string, string>();
  readonly #forgiven = { ignored: new Set<string>(), rescued: new Set<string>() };
  #done = { ok: new Set<string>(), changed: new Set<string>(), skipped: new Set<string>() };
  #play?: EventOf<"play">;
  #task?: TaskRecord;
  /** By host, while its task retries. */
  readonly #retries = new Map<string, EventOf<"retry">>();
  #plays = 0;
  #tasksInPlay = new Set<string>();
  #taskSince = 0;
  #wasAborted = false;
  #at = 0;

  add(event: PlaybookEvent): void {
    if (this.#task) this.#task.seconds += Math.max(0, event.at - this.#at);
    this.#at = event.at;
    this.started = true;
    switch (event.event) {
      case "playbook":
        this.#plays = event.plays ?? 0;
        break;
      case "aborted":
        this.#wasAborted = true;
        break;
      case "play":
        this.#tasksInPlay = new Set();
        this.#play = event;
        this.#task = undefined;
        this.matchedPlays++;
        for (const host of this.pendingHandlers.keys())
          if (!this.lostHosts.has(host)) this.pendingHandlers.delete(host);
        break;
      case "no-hosts":
        this.matchedPlays--;
        this.unmatchedPatterns.add(this.#play?.pattern ?? "");
        break;
      case "task":
        this.#startTask(event);
        break;
      case "start":
        this.#awaited.set(event.host, event.id);
        this.involvedHosts.add(event.host);
        break;
      case "retry":
        this.#retries.set(event.host, event);
        break;
      case "item":
        this.#retries.delete(event.host);
        break;
      case "result":
        this.#addResult(event);
        break;
      case "hangup":
        this.hungUp = true;
        break;
      case "phase":
        this.#phases.add(event);
        break;
      case "stats":
        this.recap = event.recap.map(({ failures, ...counts }) => ({ ...counts, failed: failures }));
        this.#settle(event.failed);
        break;
    }
  }

  #startTask({ id, at, name, gathering, uncounted, answers = [] }: EventOf<"task">): void {
    const task = this.#tasks.get(id) ?? { name, gathering, answers, seconds: 0 };
    if (task !== this.#task) {
      this.#done = { ok: new Set(), changed: new Set(), skipped: new Set() };
      // The plugin reads the system's clock, which may have been set since rerack started.
      this.#taskSince = at * 1000 + now() - Date.now();
    }
    if (!uncounted) this.#tasksInPlay.add(id);
    task.name = name;
    this.#tasks.set(id, task);
    this.#task = task;
  }

  #addResult(result: EventOf<"result">): void {
    const { host, id, status } = result;
    const task = this.#tasks.get(id);
    if (this.#awaited.get(host) === id) this.#awaited.delete(host);
    this.#retries.delete(host);
    if (result.delegate) this.involvedHosts.add(result.delegate);
    if (status === "failed" || status === "unreachable") this.lostHosts.set(host, status);
    else if (status === "ignored" || status === "rescued") this.#forgiven[status].add(host);
    else if (task === this.#task) this.#done[status].add(host);
    if (result.details && this.failures.push(this.#asFailure(result)) > KEPT_FAILURES) {
      const oldestRescued = this.failures.findIndex((failure) => failure.status === "rescued");
      this.failures.splice(oldestRescued, 1);
    }
    const pending = this.pendingHandlers.get(host) ?? new Set();
    for (const name of task?.answers ?? []) pending.delete(name);
    for (const name of result.notify ?? []) pending.add(name);
    this.pendingHandlers.set(host, pending);
  }

  #asFailure(result: EventOf<"result">): Failure {
    return { ...result, task: this.nameOf(result.id), phase: this.#phases.current };
  }

  /** Ansible's own count has the last word on which failures were rescued. */
  #settle(failedHosts: string[]): void {
    this.finished = true;
    this.#awaited.clear();
    const failed = new Set(failedHosts);
    for (const [host, how] of this.lostHosts) if (how === "failed" && !failed.has(host)) this.lostHosts.delete(host);
    for (const failure of this.failures.toReversed()) {
      if (failure.status === "failed" && !failed.has(failure.host)) failure.status = "rescued";
      if (failed.has(failure.host) && !this.lostHosts.has(failure.host)) {
        failure.status = "failed";
        this.lostHosts.set(failure.host, "failed");
      }
    }
  }

  get tasks(): readonly TaskRecord[] {
    return [...this.#tasks.values()];
  }

  get currentTask(): string | undefined {
    return this.#task?.name;
  }

  get awaitedHosts(): string[] {
    return [...this.#awaited.keys()];
  }

  progress(): Progress {
    const [retry] = this.#retries.values();
    const why = retry && reasonIn(retry.details);
    return {
      stage: this.#phases.current ?? (this.#play && titleOf(this.#play)),
      position: this.#position(),
      detail: this.#play ? this.#task?.name : "Loading the playbook",
      detailSince: this.#task && new Date(this.#taskSince).toISOString(),
      retry: retry && `retry ${retry.number} of ${retry.limit} on ${retry.host}${why ? `: ${why}` : ""}`,
      awaiting: this.awaitedHosts,
      hosts: this.#play && this.#counts(this.#play.hosts),
    };
  }

  #position(): string | undefined {
    const number = this.#play?.number;
    if (!number) return undefined;
    const [started, listed] = [this.#tasksInPlay.size, this.taskCounts[number - 1] ?? 0];
    const task = started === 0 ? "" : `, task ${started}${listed >= started ? ` of ${listed}` : ""}`;
    return `play ${number} of ${this.#plays}${task}`;
  }

  /** Ansible ended the playbook for all hosts, also for those that had not failed. */
  get endedEarly(): boolean {
    return this.#wasAborted || !this.finished || (this.#play?.number ?? 0) < this.#plays;
  }

  nameOf(taskId: string): string {
    return this.#tasks.get(taskId)?.name ?? "";
  }

  retryFaults(): Fault[] {
    return [...this.#retries.values()].flatMap((retry) => faultOfRetry(this.nameOf(retry.id), retry) ?? []);
  }

  /** `ok`, `changed` and `skipped` count hosts in the current task; the others, in the whole run. */
  #counts(total: number): HostCounts {
    const unreachable = [...this.lostHosts.values()].filter((how) => how === "unreachable").length;
    return {
      total,
      ok: this.#done.ok.size,
      changed: this.#done.changed.size,
      skipped: this.#done.skipped.size,
      failed: this.lostHosts.size - unreachable,
      unreachable,
      ignored: this.#forgiven.ignored.size,
      rescued: this.#forgiven.rescued.size,
    };
  }

  /** The slowest first. `endedAt` counts for a task that was still running. */
  timings(endedAt: number): Timing[] {
    const unfinished = this.finished ? 0 : Math.max(0, endedAt - this.#at);
    const timings = this.tasks.map((task) => ({
      name: task.name,
      seconds: Number((task.seconds + (task === this.#task ? unfinished : 0)).toFixed(2)),
    }));
    return timings.sort((a, b) => b.seconds - a.seconds);
  }
}

/** Ansible names a play without a name after its hosts. */
function titleOf({ name, pattern }: EventOf<"play">): string {
  return name === "" || name === pattern ? `Play on ${pattern}` : name;
}
