import { join } from "node:path";
import { loadSignatures, type SignatureSet } from "../../diagnose/signatures.ts";
import { BootTracker } from "../../evidence/boots.ts";
import { continueAfter, now } from "../../model/clock.ts";
import type { EventBody, RunEvent, RunStart } from "../../model/event.ts";
import type { Lab } from "../../model/lab.ts";
import type { Listener } from "../../model/listener.ts";
import { type AttemptState, applyEvent, type RunState, type StepState, startState } from "../../model/run-state.ts";
import { redactTexts } from "../../redact/texts.ts";
import type { History } from "../../store/history.ts";
import { type Entry, EVENTS_FILE, Journal, stamp } from "../../store/journal.ts";
import { KeptSecrets } from "../../store/kept-secrets.ts";
import { Releases } from "./releases.ts";
import type { RunLock } from "./run-lock.ts";

const FLEETING_EVENTS = new Set<EventBody["type"]>(["step-progress", "activity", "warning"]);

export interface RunSettings {
  checks: boolean;
  skipChecks: string[];
  /** Start no attempt whose failure there would be no room to capture. */
  needsRoom?: boolean;
  /** The site's own signatures. */
  signatureDirs: string[];
  listeners: Listener[];
  /** Make the files that the engine knows only by name. */
  renderers: { report(run: RunState): string; junit(run: RunState): string };
  /** For a run that another will follow. The caller then ends them. */
  releases?: Releases;
  /** Its signal ends the run in good order, with its evidence. The caller releases it. */
  lock: RunLock;
  /** For how long the hosts are held if the run fails. */
  holdSeconds?: number;
  /** The process is about to exit. Only what waits for nothing can still be done. */
  exitSignal?: AbortSignal;
}

interface Opening {
  from: { start: RunStart } | { resumed: RunState };
  configsRead: Promise<Lab>;
  history: History;
}

/** One process's work on one run. Its state changes only through `record`. */
export class Run {
  /** As it stood before any attempt. See `labNow`. */
  readonly lab: Lab;
  readonly settings: RunSettings;
  readonly state: RunState;
  /** Settles once the products' secrets are known. Nothing that a tool wrote is shown before. */
  readonly configsRead: Promise<Lab>;
  readonly history: History;
  readonly releases: Releases;
  /** It has told earlier runs that the hosts are its own now. */
  hasTakenHosts = false;
  readonly boots: BootTracker;
  readonly #journal: Journal;
  readonly #keptSecrets: KeptSecrets;
  #signatures?: SignatureSet;

  constructor(lab: Lab, settings: RunSettings, { from, configsRead, history }: Opening) {
    this.lab = lab;
    this.settings = settings;
    this.releases = settings.releases ?? new Releases();
    this.configsRead = configsRead;
    this.history = history;
    const { dir } = "start" in from ? from.start : from.resumed;
    this.#journal = new Journal(join(dir, EVENTS_FILE));
    this.#keptSecrets = new KeptSecrets(lab.home, dir, lab.secrets);
    lab.onHostKeyChange((change) => this.record({ type: "host-key-changed", ...change }));
    this.boots = new BootTracker({
      ssh: lab.ssh,
      dir,
      step: () => ({ dir: this.stepDir, ageSeconds: (now() - Date.parse(this.execution.startedAt)) / 1000 }),
      onReboot: ({ name }, isPlanned) => this.record({ type: "host-rebooted", host: name, isPlanned }),
    });
    if ("resumed" in from) {
      this.state = from.resumed;
      continueAfter(this.state.lastEventAt);
      const problem = this.#keptSecrets.recall();
      if (problem) this.record({ type: "warning", message: problem });
      return;
    }
    const event = this.#write({ type: "run-started", ...from.start } as const);
    this.state = startState(event);
    this.#announce(event);
  }

  get signal(): AbortSignal {
    return this.lock.signal;
  }

  get lock(): RunLock {
    return this.settings.lock;
  }

  get attempt(): AttemptState {
    const attempt = this.state.attempts.at(-1);
    if (!attempt) throw new Error("the run has no attempt");
    return attempt;
  }

  /** The one that was started last. */
  get execution(): StepState {
    const execution = this.attempt.steps.at(-1);
    if (!execution) throw new Error("the attempt has no step");
    return execution;
  }

  get stepDir(): string {
    return join(this.state.dir, this.execution.dir);
  }

  /** With the latest attempt's variables, and the hosts known by now. */
  labNow(): Lab {
    return this.lab.at(this.state.attempts.at(-1)?.workDir);
  }

  signatures(): SignatureSet {
    this.#signatures ??= loadSignatures(this.settings.signatureDirs);
    return this.#signatures;
  }

  /** Each event is redacted, written, folded and passed on. */
  record(body: EventBody): void {
    const event = this.#write(body);
    applyEvent(this.state, event);
    this.#announce(event);
  }

  async close(): Promise<void> {
    if (!this.settings.releases) await this.releases.endAll();
    this.#journal.close();
    for (const listener of this.settings.listeners) await listener.close?.(this.state);
  }

  #write<Body extends EventBody>(body: Body): Body & Entry {
    this.#keptSecrets.keep();
    const event = stamp(redactTexts(body, this.lab.secrets));
    this.#journal.append(event, !FLEETING_EVENTS.has(body.type));
    return event;
  }

  #announce(event: RunEvent): void {
    for (const listener of this.settings.listeners) {
      try {
        listener.onEvent(event, this.state);
      } catch {
        // A fault in a display must not end an install.
      }
    }
  }
}
