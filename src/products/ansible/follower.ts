import { recapLines } from "../../formats/recap.ts";
import type { StepContext } from "../../model/step.ts";
import type { PlaybookCall } from "./call.ts";
import { secretsOf } from "./config-facts.ts";
import type { EventOf, PlaybookEvent } from "./events.ts";
import { inspect, type Loaded } from "./inspection.ts";
import { loginOf } from "./logins.ts";
import { Prompter } from "./prompter.ts";
import {
  type Description,
  type DescriptionChannel,
  openDescriptionChannel,
  type Report,
  withDescription,
} from "./running.ts";
import { Tally } from "./tally.ts";

/** Passes on what a running playbook says: to the display, the prompts, the secrets and the capture. */
export class PlaybookFollower {
  readonly tally = new Tally();
  readonly #call: PlaybookCall;
  readonly #context: StepContext;
  readonly #report: Report;
  readonly #prompter: Prompter;
  readonly #channel: DescriptionChannel | undefined;
  /** Those whose host is not described yet wait here. */
  #logins: EventOf<"login">[] = [];
  #shownTask?: string;

  constructor(call: PlaybookCall, context: StepContext, report: Report) {
    this.#call = call;
    this.#context = context;
    this.#report = Object.assign(report, { loaded: undefined, faults: () => this.tally.retryFaults() });
    this.#prompter = new Prompter(call, context, report);
    this.#channel = openDescriptionChannel(context.stepDir);
  }

  /** For the callback plugin. */
  get env(): Record<string, string> {
    return {
      RERACK_ANSIBLE_ANSWERS: this.#prompter.answersFile ?? "",
      RERACK_ANSIBLE_DESCRIPTION: this.#channel?.path ?? "",
      RERACK_ANSIBLE_SHOW: this.#context.show ? "1" : "",
    };
  }

  async start(): Promise<void> {
    this.#context.report(this.tally.progress(), { advanced: false });
    await this.#prompter.beforeStart();
  }

  async follow(events: PlaybookEvent[]): Promise<void> {
    for (const event of events) {
      this.tally.add(event);
      if (event.event === "described") this.#channel?.take((description) => this.#learn(description));
      if (event.event === "login") this.#logins.push(event);
      if (event.event === "show") this.#showResult(event);
      if (event.event === "stats") this.show(["", "PLAY RECAP", ...recapLines(this.tally.recap)].join("\n"));
      await this.#prompter.follow(event);
    }
    this.#passLoginsOn(this.#report.loaded);
    this.#context.report(this.tally.progress(), { advanced: events.some(({ event }) => event !== "retry") });
  }

  /** While Ansible has the terminal, all its output is seen anyway. */
  show(text: string): void {
    if (!this.#prompter.hasTerminal) this.#context.show?.(text);
  }

  async end(): Promise<void> {
    this.#prompter.end();
    this.#channel?.close();
    this.#report.faults = undefined;
    if (this.#report.loaded) this.#report.loaded.involved = [...this.tally.involvedHosts];
    // A playbook that `resume` has picked up described itself to the earlier process.
    else if (this.#logins.some(({ accepted }) => !accepted))
      this.#passLoginsOn((await inspect(this.#call, this.#context.lab)).loaded);
  }

  #learn(description: Description): void {
    this.#context.lab.secrets.add(secretsOf(description));
    this.#report.loaded = withDescription(this.#report.loaded, description);
    if ("plays" in description) this.tally.taskCounts = description.plays.map(({ tasks }) => tasks);
  }

  #showResult({ id, host, text }: EventOf<"show">): void {
    if (id !== this.#shownTask) this.show(`\nTASK [${this.tally.nameOf(id)}]`);
    this.#shownTask = id;
    this.show(`${host}:${text.includes("\n") ? "\n" : " "}${text.trimEnd()}`);
  }

  #passLoginsOn(loaded: Loaded | undefined): void {
    if (this.#logins.length === 0) return;
    const described = new Map(loaded?.hosts.map((host) => [host.name, host]));
    for (const { host, kind, accepted } of this.#logins) {
      const inspected = described.get(host);
      const login = inspected && loginOf(inspected, this.#call);
      if (login) this.#context.lab.ssh.passwords.note(login, kind, accepted);
    }
    this.#logins = this.#logins.filter(({ host }) => !described.has(host));
  }
}
