import { join } from "node:path";
import { formatDuration } from "../../formats/units.ts";
import { continueAfter, now } from "../../model/clock.ts";
import { messageOf } from "../../model/errors.ts";
import type { Bisection, LoopState } from "../../model/loop.ts";
import type { Change } from "../../model/release.ts";
import { lastFailure, type RunState } from "../../model/run-state.ts";
import { ownIdentity } from "../../process/presence.ts";
import { sleep } from "../../process/timers.ts";
import { folderOf, newId } from "../../store/folders.ts";
import { EVENTS_FILE, Journal, stamp } from "../../store/journal.ts";
import {
  applyLoopEvent,
  isStopRequested,
  type LoopEventBody,
  type LoopRecord,
  type LoopRules,
  type PlannedRun,
  startLoopRecord,
} from "../../store/loops.ts";
import { removeFolder } from "../../store/retention.ts";
import { summarise } from "../../store/summaries.ts";
import type { Request } from "../request.ts";
import { bisectionOf } from "./bisect-rule.ts";
import { nextLoopMove, secondsLeft } from "./rules.ts";

const FIRST_WAIT_SECONDS = 2;
const LONGEST_WAIT_SECONDS = 300;
const STOP_POLL_SECONDS = 1;
const RELEASE_POLL_SECONDS = 300;

export interface LoopWork {
  rules: LoopRules;
  /** Takes the run's hosts, and keeps them for the runs after it. Or else says who has them. */
  keepHosts(run: { valueIndex: number; runId?: string }): Promise<string | undefined>;
  /** Starts the run, or takes it on from where it stands. Gives nothing for one that cannot go on. */
  carryOut(planned: PlannedRun): Promise<RunState | undefined>;
  /** Whether the failed check judges the plan and its configs, which waiting cannot mend. */
  isInputCheck(id: string): boolean;
  /** Why no run can start now, such as a full disk. */
  obstacle(): string | undefined;
  /** For `eachRelease`: the build that is next, or why there is none yet. */
  nextRelease(loop: LoopRecord): Promise<{ release: string } | { wait: string; isTrouble?: boolean }>;
  /** What came with a bisect's suspects. */
  changesOf(bisect: Bisection): Promise<Change[] | undefined>;
  stalledAfterSeconds: number;
  /** Once for each time that the lab refuses every run for that long. */
  onStalled(loop: LoopRecord, why: string): Promise<void>;
  afterRun(loop: LoopRecord): void;
  redact(text: string): string;
}

type Opening = { id: string; dir: string; name: string; planFile?: string } | { resumed: LoopRecord };

/** Repeats runs until its rules say stop. All of its state is in its event log. */
export class LoopDriver {
  readonly #record: LoopRecord;
  readonly #request: Request;
  readonly #work: LoopWork;
  readonly #journal: Journal;
  #isObstructed = false;
  /** Who has the hosts, while it waits for them. */
  #awaited?: string;
  #refused?: { since: number; isReported: boolean };

  constructor(request: Request, opening: Opening, work: LoopWork) {
    const owner = ownIdentity();
    this.#request = request;
    this.#work = work;
    this.#journal = new Journal(join(("resumed" in opening ? opening.resumed : opening).dir, EVENTS_FILE));
    if ("resumed" in opening) {
      this.#record = opening.resumed;
      continueAfter(this.#record.finishedAt ?? this.#record.startedAt);
      this.#note({ type: "loop-resumed", owner });
      return;
    }
    const { dir, ...identity } = opening;
    const started = stamp({
      type: "loop-started" as const,
      ...identity,
      varied: work.rules.vary?.isRelease ? undefined : work.rules.vary?.name,
      owner,
    });
    this.#journal.append(started, true);
    this.#record = startLoopRecord(dir, started);
  }

  async run(): Promise<LoopRecord> {
    try {
      this.#judge();
      const reason = await this.#repeat().catch((error) => this.#breakOff(error));
      const { bisect } = this.#record;
      if (bisect && reason)
        this.#note({ type: "bisect-judged", bisect: { ...bisect, changes: await this.#work.changesOf(bisect) } });
      this.#note({
        type: "loop-finished",
        ...(reason
          ? { status: this.#verdict(), reason, isObstructed: this.#isObstructed }
          : { status: "interrupted", reason: "Interrupted." }),
      });
      return this.#record;
    } finally {
      this.#journal.close();
    }
  }

  /** Nobody is there to read an error, so the loop ends in good order, with its report and its notification. */
  #breakOff(error: unknown): string {
    this.#isObstructed = true;
    const problem = this.#work.redact(messageOf(error)).replace(/\.?$/, ".");
    return `The loop cannot go on: ${problem} Once that is mended: rerack resume ${this.#record.id}`;
  }

  #verdict(): LoopState["status"] {
    const { runs, bisect } = this.#record;
    if (bisect) return bisect.firstBad === undefined ? "failed" : "passed";
    return runs.length > 0 && runs.every(({ status }) => status === "passed") && !this.#isObstructed
      ? "passed"
      : "failed";
  }

  /** Gives the reason for its end, or nothing if it was interrupted. */
  async #repeat(): Promise<string | undefined> {
    const record = this.#record;
    const { rules } = this.#work;
    const { signal } = this.#request;
    let waitSeconds = FIRST_WAIT_SECONDS;
    while (!signal.aborted) {
      if (record.pending && (await this.#waitsForHosts(record.pending))) {
        if (isStopRequested(record.dir) || secondsLeft(record, rules, now()) <= 0) this.#note({ type: "run-given-up" });
        continue;
      }
      const reason = record.pending ? undefined : await this.#planRun();
      if (!record.pending) return reason;
      const run = await this.#work.carryOut(record.pending);
      if (!run) {
        this.#note({ type: "run-given-up" });
        continue;
      }
      if (run.status === "interrupted" && signal.aborted) break;

      const isConfigRefused =
        run.lacksRelease || run.checks.some(({ id, status }) => status === "fail" && this.#work.isInputCheck(id));
      if (run.status === "refused" && !isConfigRefused) {
        const isTriedAgain = await this.#waitForLab(run, Math.max(waitSeconds, rules.pauseSeconds));
        waitSeconds = Math.min(waitSeconds * 2, LONGEST_WAIT_SECONDS);
        if (isTriedAgain) continue;
      }
      waitSeconds = FIRST_WAIT_SECONDS;
      this.#refused = undefined;
      // The next build may well be there.
      const needsPerson =
        run.status === "refused"
          ? isConfigRefused && !(run.lacksRelease && rules.eachRelease)
          : lastFailure(run)?.diagnosis?.action === "stop";
      this.#note({ type: "run-counted", run: summarise(run), needsPerson });
      this.#judge();
      this.#work.afterRun(record);
      if (rules.pauseSeconds > 0 && !rules.eachRelease && "valueIndex" in nextLoopMove(record, rules, now())) {
        this.#request.onMessage(`Pausing for ${formatDuration(rules.pauseSeconds)}.`);
        await this.#pause(rules.pauseSeconds);
      }
    }
    return undefined;
  }

  /** Gives the reason for the loop's end, if it plans no run. */
  async #planRun(): Promise<string | undefined> {
    const { rules } = this.#work;
    for (let told = ""; !this.#request.signal.aborted; ) {
      if (isStopRequested(this.#record.dir)) return "It was told to stop.";
      const move = nextLoopMove(this.#record, rules, now());
      if ("end" in move) return [move.end, this.#awaited].filter(Boolean).join(" ");
      const next = rules.eachRelease ? await this.#work.nextRelease(this.#record) : { release: undefined };
      if ("wait" in next) {
        if (next.wait !== told) this.#request.onMessage(next.wait);
        told = next.wait;
        if (next.isTrouble) await this.#noteRefusal(next.wait);
        else this.#refused = undefined;
        await this.#pause(rules.pauseSeconds || RELEASE_POLL_SECONDS);
        continue;
      }
      const obstacle = this.#work.obstacle();
      this.#isObstructed = obstacle !== undefined;
      if (obstacle) return obstacle;
      // By the time that the hosts are free, there may be a newer build.
      if (await this.#waitsForHosts(move)) continue;
      this.#note({ type: "run-planned", runId: newId(this.#request.home), ...move, ...next });
      break;
    }
    return undefined;
  }

  /** Gives false where the hosts are the loop's at once. Else it waits until they are, or until the loop is to end. */
  async #waitsForHosts(run: Parameters<LoopWork["keepHosts"]>[0]): Promise<boolean> {
    const record = this.#record;
    for (let hasWaited = false; ; hasWaited = true) {
      const obstacle = await this.#work.keepHosts(run);
      if (obstacle && obstacle !== this.#awaited) this.#request.onMessage(`Waiting for the hosts. ${obstacle}`);
      this.#awaited = obstacle;
      if (!obstacle) return hasWaited;
      if (!hasWaited) this.#note({ type: "hosts-awaited", reason: obstacle });
      await this.#noteRefusal(obstacle);
      await this.#pause(STOP_POLL_SECONDS);
      const isOver = isStopRequested(record.dir) || secondsLeft(record, this.#work.rules, now()) <= 0;
      if (isOver || this.#request.signal.aborted) return true;
    }
  }

  #judge(): void {
    const { rules } = this.#work;
    if (rules.bisect) this.#note({ type: "bisect-judged", bisect: bisectionOf(this.#record, rules) });
  }

  /** A refusal counts as a run only if the loop ends before the lab is back. */
  async #waitForLab(run: RunState, seconds: number): Promise<boolean> {
    const { rules } = this.#work;
    const reason = summarise(run).summary ?? "";
    this.#request.onMessage(`The lab refused a run: ${reason} Checking again in ${formatDuration(seconds)}.`);
    await this.#noteRefusal(reason);
    await this.#pause(seconds);
    if (isStopRequested(this.#record.dir) || secondsLeft(this.#record, rules, now()) <= 0) return false;
    // In this order, a crash in between only leads to the same id being started again.
    removeFolder(folderOf(this.#request.home, "runs", run.id));
    this.#note({ type: "run-withdrawn", reason });
    return true;
  }

  async #noteRefusal(reason: string): Promise<void> {
    this.#refused ??= { since: now(), isReported: false };
    const refusedSeconds = (now() - this.#refused.since) / 1000;
    if (!this.#refused.isReported && refusedSeconds >= this.#work.stalledAfterSeconds) {
      this.#refused.isReported = true;
      await this.#work.onStalled(
        this.#record,
        `The lab has refused every run for ${formatDuration(refusedSeconds)}: ${reason}`,
      );
    }
  }

  async #pause(seconds: number): Promise<void> {
    const { rules } = this.#work;
    const { signal } = this.#request;
    const end = now() + Math.min(seconds, secondsLeft(this.#record, rules, now())) * 1000;
    while (now() < end && !signal.aborted && !isStopRequested(this.#record.dir)) {
      await sleep(Math.min(STOP_POLL_SECONDS, (end - now()) / 1000), signal);
    }
  }

  #note(body: LoopEventBody): void {
    const event = stamp(body);
    this.#journal.append(event, true);
    applyLoopEvent(this.#record, event);
  }
}
