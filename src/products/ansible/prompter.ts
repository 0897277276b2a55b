import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { StepContext } from "../../model/step.ts";
import { withDeadline } from "../../process/timers.ts";
import { hasOption } from "./arguments.ts";
import type { PlaybookCall } from "./call.ts";
import type { EventOf, PlaybookEvent } from "./events.ts";
import { type UnknownKey, unknownHostKeys } from "./host-keys.ts";
import { passwordPrompts } from "./password-prompts.ts";
import type { Report } from "./running.ts";

/** Less than the callback plugin waits. */
const KEY_SEARCH_SECONDS = 8;
/** The event which shows that a prompt is over. */
const ENDED_BY = { variable: "play", pause: "result", timer: "result", debugger: "end" } as const;

/** Gives Ansible the terminal for as long as it asks something. Unattended, it says what went unanswered. */
export class Prompter {
  /** After each `playbook` and `prompt` event, the callback plugin waits for one more byte here. */
  readonly answersFile: string | undefined;
  readonly #call: PlaybookCall;
  readonly #context: StepContext;
  readonly #report: Report;
  #giveBack?: () => void;
  /** The events that must still come before the live display returns. */
  readonly #holds = new Set<string>();
  /** ssh asks about these on the terminal itself, with no event before. */
  #unknownKeys: UnknownKey[] = [];
  #pause?: string;

  constructor(call: PlaybookCall, context: StepContext, report: Report) {
    this.#call = call;
    this.#report = report;
    this.#context = context;
    this.answersFile = context.lab.attended ? join(context.stepDir, ".ansible-answers") : undefined;
    this.#answer("");
  }

  get hasTerminal(): boolean {
    return this.#giveBack !== undefined;
  }

  async beforeStart(): Promise<void> {
    if (!this.answersFile) return;
    if (hasOption(this.#call.args, "--step")) this.#holds.add("end");
    if (passwordPrompts(this.#call).length > 0) this.#holds.add("playbook");
    await this.#settle();
  }

  async follow(event: PlaybookEvent): Promise<void> {
    this.#warnOfUnanswered(event);
    if (!this.answersFile) return;
    this.#holds.delete(event.event);
    if (event.event === "prompt") this.#holds.add(ENDED_BY[event.kind]);
    if (event.event === "playbook") this.#unknownKeys = await this.#keysInTime();
    if (event.event === "result") {
      const isOpen = (key: UnknownKey): boolean =>
        key.host !== event.host || (event.status !== "unreachable" && !key.isKnown());
      this.#unknownKeys = this.#unknownKeys.filter(isOpen);
    }
    await this.#settle();
    if (event.event === "prompt") await this.#context.awaitOutput();
    if (event.event === "playbook" || event.event === "prompt") this.#answer(".");
  }

  end(): void {
    this.#giveBack?.();
    this.#giveBack = undefined;
  }

  #answer(text: string): void {
    try {
      if (this.answersFile) appendFileSync(this.answersFile, text, { mode: 0o600 });
    } catch {
      // The disk is full, and the plugin goes on after its wait.
    }
  }

  async #keysInTime(): Promise<UnknownKey[]> {
    const { loaded } = this.#report;
    if (!loaded) return [];
    return withDeadline(KEY_SEARCH_SECONDS, () => unknownHostKeys(this.#call, loaded), this.#context.signal).catch(
      () => [],
    );
  }

  async #settle(): Promise<void> {
    if (this.#holds.size + this.#unknownKeys.length === 0) this.end();
    else this.#giveBack ??= await this.#context.lendTerminal();
  }

  #warnOfUnanswered(event: PlaybookEvent): void {
    if (event.event === "prompt" && !event.terminal) this.#notePrompt(event);
    if (event.event !== "result" || this.#pause === undefined) return;
    if (event.status !== "skipped") {
      this.#context.warn(`The confirmation "${this.#pause}" passed unseen: there is no terminal to ask at.`);
    }
    this.#pause = undefined;
  }

  #notePrompt({ kind, name }: EventOf<"prompt">): void {
    if (kind === "pause") this.#pause = name;
    if (kind !== "variable") return;
    this.#context.warn(
      `There is no terminal to ask for "${name}" at, so it has its default, or else is "None". Give it with -e.`,
    );
  }
}
