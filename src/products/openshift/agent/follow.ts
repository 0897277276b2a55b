import type { Finding } from "../../../model/diagnosis.ts";
import { codeOf, messageOf } from "../../../model/errors.ts";
import type { Fault } from "../../../model/evidence.ts";
import { type Host, mainSteps } from "../../../model/plan.ts";
import type { Progress, StepContext } from "../../../model/step.ts";
import { sleep } from "../../../process/timers.ts";
import { readConfigs } from "../config/files.ts";
import { oneLine } from "../log/follow.ts";
import type { ProgressReader } from "../log/progress.ts";
import { faultBoard } from "./board.ts";
import { cluesOf, sharpened } from "./clues.ts";
import { type Expected, expectedOf } from "./expected.ts";
import { absentHosts, serviceNotStarted, silentRendezvous, type Trouble, troublesOf } from "./judge.ts";
import { withNodeAddresses } from "./nodes.ts";
import { AgentRecord } from "./record.ts";
import { openService, type Service, stateOf } from "./service.ts";
import { type AgentHost, type AgentState, isValidating } from "./state.ts";

const LONGEST_PAUSE_SECONDS = 5;
const SHORTEST_PAUSE_SECONDS = 0.2;
/** After so many, the service's last answer is older than the installer's log. */
const MISSES_ALLOWED = 3;

/** Follows an agent wait host by host: through assisted-service, or through the log while that does not answer. */
export class AgentFollower {
  /** What holds the install up now, and on which hosts. */
  obstacle?: { finding: Finding; hosts: string[] };

  readonly #context: StepContext;
  readonly #reader: ProgressReader;
  readonly #record: AgentRecord;
  readonly #expected: Expected;
  readonly #folder: string;
  readonly #service?: Service;
  readonly #stopping = new AbortController();
  readonly #following: Promise<void>;
  readonly #milestones = new Set<string>();
  readonly #warned = new Set<string>();
  readonly #silent = new Map<string, { askAt: number; shows?: string }>();
  #answer?: AgentState;
  /** The id of the cluster that was seen installing. */
  #installing?: string;
  #misses = 0;
  #isHostUp = false;
  #ofLog: Progress = {};
  #awaiting?: string[];

  constructor(folder: string, env: Record<string, string>, reader: ProgressReader, context: StepContext) {
    const configs = readConfigs(folder);
    this.#context = context;
    this.#reader = reader;
    this.#record = new AgentRecord(context.stepDir);
    this.#expected = expectedOf(context.lab.knownHosts, configs);
    this.#folder = folder;
    const { rendezvous } = this.#expected;
    if (rendezvous && !context.lab.offline) this.#service = openService(rendezvous, configs, env);
    this.#following = this.#follow().catch((error) => context.warn(`The hosts are not followed: ${messageOf(error)}`));
  }

  /** Reports the log's progress with the hosts' own. */
  readonly report: StepContext["report"] = (progress, options) => {
    this.#ofLog = progress;
    this.#context.report({ ...progress, awaiting: this.#awaiting ?? progress.awaiting }, options);
  };

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#following;
    // The installer's last lines may have come since the last look.
    await this.#judge();
    (await faultBoard(this.#context.lab)).faults = [];
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stopping;
    const { patienceSeconds } = this.#context.lab.plan.watch;
    const pause = Math.max(SHORTEST_PAUSE_SECONDS, Math.min(LONGEST_PAUSE_SECONDS, patienceSeconds / 10));
    for (; !signal.aborted; await sleep(this.#service ? pause : SHORTEST_PAUSE_SECONDS, signal)) {
      if (this.#service) await this.#ask(this.#service, signal);
      await this.#judge();
    }
  }

  async #ask(service: Service, signal: AbortSignal): Promise<void> {
    try {
      const cluster = await service.cluster(signal);
      this.#isHostUp = true;
      if (!cluster) return;
      this.#misses = 0;
      if (cluster.status.startsWith("installing")) this.#installing ??= cluster.id;
      if (this.#installing && this.#installing !== cluster.id) {
        // The saved answers are those of the install, and stay.
        this.#answer = { info: "", failing: [], hosts: [], hasStartedOver: true };
        return;
      }
      const { hosts, ...rest } = cluster;
      this.#record.saveAnswer("cluster", rest);
      this.#record.saveAnswer("hosts", hosts ?? []);
      const events = await service.events(cluster, signal).catch(() => undefined);
      if (events) this.#record.saveAnswer("events", events);
      const state = await withNodeAddresses(stateOf(cluster, events), this.#folder, this.#context.lab, signal);
      if (!signal.aborted) this.#answer = state;
    } catch (error) {
      if (signal.aborted) return;
      // A host that refuses is up, and still starting the service.
      this.#isHostUp ||= codeOf(error) === "ECONNREFUSED";
      if (++this.#misses > MISSES_ALLOWED) this.#answer = undefined;
    }
  }

  async #judge(): Promise<void> {
    const state = this.#answer ?? this.#reader.agent.state;
    this.#show(state);
    const clues = cluesOf(state, this.#expected);
    for (const { summary } of clues) {
      if (!this.#warned.has(summary)) this.#context.warn(oneLine(summary, this.#context));
      this.#warned.add(summary);
    }
    const found = [
      ...this.#rendezvousTrouble(),
      ...troublesOf(state, this.#expected).map((trouble) => sharpened(trouble, clues)),
      // The installer often gives up before the service does.
      ...(this.#reader.hasExpired ? clues : []).map(
        ({ explains, ...clue }): Trouble => ({ ...clue, effect: "blocks" }),
      ),
    ];
    // The others mostly follow from the first.
    const first = found.find(({ effect }) => effect !== "spared");
    const told = [...(first ? [first] : []), ...found.filter(({ effect }) => effect === "spared")];
    const troubles = await Promise.all(told.map((trouble) => this.#explain(trouble)));
    const lines = this.#record.saveTroubles(troubles);
    const faults = troubles.map(({ hosts, effect, silent, ...finding }, index): Fault => {
      const isSurvivable = effect === "spared";
      const summary = `${finding.summary}${isSurvivable ? " The install goes on without it." : ""}`;
      return {
        finding: { ...finding, summary, evidence: lines.slice(index, index + 1) },
        final: effect === "lost",
        isSurvivable,
        isReported: finding.confidence !== "low",
        isUsual: silent !== undefined || isValidating(state.status) || !state.status,
      };
    });
    this.obstacle = first && faults[0] && { finding: faults[0].finding, hosts: first.hosts };
    (await faultBoard(this.#context.lab)).faults = faults;
  }

  /** Only where the plan has booted the hosts: a person may start the wait first. */
  #rendezvousTrouble(): Trouble[] {
    const hasBooted = mainSteps(this.#context.lab.plan).some(({ reinstalls }) => reinstalls.length > 0);
    if (!this.#service || this.#answer || !this.#reader.agent.isSearching || !hasBooted) return [];
    return [(this.#isHostUp ? serviceNotStarted : silentRendezvous)(this.#expected)];
  }

  async #explain(trouble: Trouble): Promise<Trouble> {
    const shown = await Promise.all((trouble.silent ?? []).map((host) => this.#lookFromOutside(host)));
    const parts = [trouble.summary, ...shown.flatMap((text) => text ?? [])];
    return { ...trouble, summary: parts.map((text) => oneLine(text, this.#context)).join(" ") };
  }

  /** Every host is silent at first, so its BMC is left alone for a third of the patience, and between looks. */
  async #lookFromOutside(host: Host): Promise<string | undefined> {
    const { lab } = this.#context;
    const { signal } = this.#stopping;
    const later = performance.now() + (lab.plan.watch.patienceSeconds * 1000) / 3;
    const look = this.#silent.get(host.name) ?? { askAt: later };
    this.#silent.set(host.name, look);
    if (performance.now() < look.askAt || signal.aborted || lab.offline) return look.shows;
    const shows = await lab.products.find((product) => product.describeHost)?.describeHost?.(host, lab, signal);
    if (!signal.aborted) Object.assign(look, { askAt: later, shows });
    return look.shows;
  }

  #show(state: AgentState): void {
    const absent = isValidating(state.status) ? absentHosts(state, this.#expected) : [];
    const busy = state.hosts.filter(({ status }) => status !== "known" && status !== "installed");
    const awaiting = [
      ...absent.map(({ name }) => `${name} (not registered)`),
      ...busy.flatMap((host) => (placeOf(host) ? [`${host.name} (${placeOf(host)})`] : [])),
    ].map((text) => oneLine(text, this.#context));
    const known = this.#milestones.size;
    // The log's reader tells the log's own advances. The first answer only says where the install stood.
    if (this.#answer) for (const milestone of milestonesOf(state)) this.#milestones.add(milestone);
    const advanced = known > 0 && this.#milestones.size > known;
    const shown = state.status && state.status !== "finalizing" ? awaiting : undefined;
    if (!advanced && shown?.join() === this.#awaiting?.join()) return;
    this.#awaiting = shown;
    this.report(this.#ofLog, { advanced });
  }
}

function placeOf({ status, stage, failing }: AgentHost): string | undefined {
  if (isValidating(status)) return failing.map(({ message }) => message.replace(/\.$/, "")).join("; ");
  if (status === "installing-in-progress") return stage;
  return status === "discovering" ? undefined : status.replaceAll("-", " ");
}

/** A host that comes to the same place again, or goes wrong, makes none. */
function milestonesOf({ hosts }: AgentState): string[] {
  const isAhead = ({ status }: AgentHost): boolean => /^(known|preparing-[fs][ou]|install(ed|ing(-in|$)))/.test(status);
  return [
    `${hosts.length} hosts`,
    ...hosts.filter(isAhead).map(({ name, status, stage, stageInfo }) => `${name} ${status} ${stage} ${stageInfo}`),
  ];
}
