import type { Progress, Timing } from "../../../model/step.ts";
import { AgentLog } from "../agent/from-log.ts";
import type { LogEntry } from "./entries.ts";
import {
  clusterStatusIn,
  isExpiry,
  isMilestone,
  operatorStateIn,
  reasonIn,
  validationIn,
  waitSecondsIn,
} from "./messages.ts";
import { rankOf, type Stage, type StageId, stageOpenedBy } from "./stages.ts";

// The agent waits do not print their deadlines.
const AGENT_BOOTSTRAP_SECONDS = 60 * 60;
const AGENT_INSTALL_SECONDS = 90 * 60;
// The line with the password, and those that say nothing of the install.
const NO_DETAIL =
  /^(Login to the console|Time elapsed|To access the cluster|Use the following|openshift-install gather)/;
const DEBUG_DETAIL = /^(Still waiting for|Bootstrap status:)/;

/** Follows the installer's log, and tells real progress from coming to the same place again. */
export class ProgressReader {
  progress: Progress = {};
  /** Why the installer failed, if it did. */
  reason: string | undefined;
  hasExpired = false;
  agent = new AgentLog();

  private stage: Stage | undefined;
  private spans: { name: string; from: number; to: number }[] = [];
  private isAgentWait = false;
  // These four outlast `beginRepeat`.
  private highestRank = -1;
  private highestPercent = -1;
  private awaitedCount = 0;
  private readonly milestones = new Set<string>();

  /** Gives whether the install advanced. `progress` is a new object whenever it changes. */
  read(entry: LogEntry): boolean {
    const span = this.spans.at(-1);
    if (span) span.to = entry.time;
    this.reason = reasonIn(entry) ?? this.reason;
    this.hasExpired ||= isExpiry(entry);
    this.agent.read(entry);
    const enteredStage = this.readStage(entry);
    this.readDeadline(entry);
    return this.readDetail(entry) || enteredStage;
  }

  /** Forgets all but how far the install has come. */
  beginRepeat(): void {
    this.progress = {};
    this.reason = this.stage = undefined;
    this.hasExpired = this.isAgentWait = false;
    this.spans = [];
    this.agent = new AgentLog();
  }

  hasReached(stage: StageId): boolean {
    return this.highestRank >= rankOf(stage);
  }

  timings(): Timing[] {
    return this.spans.map(({ name, from, to }) => ({ name, seconds: (to - from) / 1000 })).filter((t) => t.seconds > 0);
  }

  private readStage({ message, time }: LogEntry): boolean {
    const stage = stageOpenedBy(message);
    // Assets are generated and consumed in between other stages too.
    if (!stage || stage.title === this.stage?.title || (stage.id === "assets" && this.stage)) return false;
    const keepsDeadline = this.isAgentWait && stage.id !== "complete";
    this.stage = stage;
    this.spans.push({ name: stage.title, from: time, to: time });
    this.progress = { stage: stage.title, ...(keepsDeadline && { deadline: this.progress.deadline }) };
    if (stage.id === "complete") this.progress.percent = 100;
    // The first stage only says where the install stood when the call began.
    const isFirst = this.highestRank === -1;
    if (stage.rank === undefined) return stage.id === "unlisted" && this.isNew(stage.title) && !isFirst;
    const isFurther = stage.rank > this.highestRank;
    this.highestRank = Math.max(this.highestRank, stage.rank);
    return isFurther && !isFirst;
  }

  private readDeadline({ message, time }: LogEntry): void {
    let seconds = waitSecondsIn(message);
    if (message.startsWith("asset directory: ")) {
      this.isAgentWait = true;
      seconds = AGENT_BOOTSTRAP_SECONDS;
    } else if (this.isAgentWait && message === "cluster bootstrap is complete") seconds = AGENT_INSTALL_SECONDS;
    if (seconds !== undefined) this.update({ deadline: new Date(time + seconds * 1000).toISOString() });
  }

  private readDetail(entry: LogEntry): boolean {
    const { level, message } = entry;
    const status = clusterStatusIn(message);
    if (status) return this.readClusterStatus(status.text, status.percent, status.operators);
    const operator = operatorStateIn(message);
    if (operator) {
      this.setAwaited(operator.name, !operator.isStable);
      return operator.isStable && this.isNew(message);
    }
    const isNews = level === "info" || level === "warning" || DEBUG_DETAIL.test(message);
    if (isNews && !NO_DETAIL.test(message) && !message.startsWith("Waiting up to")) this.update({ detail: message });
    const passes = level !== "trace" && validationIn(entry)?.fails === false;
    return (passes || isMilestone(message)) && this.isNew(message);
  }

  private readClusterStatus(detail: string, percent: number | undefined, operators: string[]): boolean {
    this.update({ detail, percent: percent ?? this.progress.percent, awaiting: operators });
    const isHigher = percent !== undefined && percent > this.highestPercent;
    if (isHigher) this.highestPercent = percent;
    if (operators.length === 0) return isHigher;
    // A list that was seen before is an operator flapping, not progress.
    const isShorter = this.isNew(operators.join()) && operators.length < this.awaitedCount;
    this.awaitedCount = operators.length;
    return isHigher || isShorter;
  }

  private setAwaited(name: string, isAwaited: boolean): void {
    const awaiting = this.progress.awaiting ?? [];
    if (awaiting.includes(name) === isAwaited) return;
    this.update({ awaiting: isAwaited ? [...awaiting, name].sort() : awaiting.filter((other) => other !== name) });
  }

  private isNew(milestone: string): boolean {
    const known = this.milestones.size;
    return this.milestones.add(milestone).size > known;
  }

  private update(change: Progress): void {
    this.progress = { ...this.progress, ...change };
  }
}
