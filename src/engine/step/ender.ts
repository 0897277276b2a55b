import { setMaxListeners } from "node:events";
import type { Finding } from "../../model/diagnosis.ts";
import type { Ending } from "../../model/event.ts";
import { type StepState, secondsOf } from "../../model/run-state.ts";
import type { StepOutcome } from "../../model/step.ts";
import { toolStatus } from "../../process/supervised-tool.ts";
import { sleep, timerDelay } from "../../process/timers.ts";

// An ended step that still does not return is left behind after this time.
const GRACE_SECONDS = 30;

/** Ends one execution on a timeout, an early stop or an interruption, and remembers which came first. */
export class StepEnder {
  readonly #controller = new AbortController();
  readonly #done = new AbortController();
  readonly #stepDir: string;
  readonly #timers: NodeJS.Timeout[] = [];
  #ending?: Ending;
  #lostTo?: Finding;

  constructor(execution: StepState, stepDir: string, interruption: AbortSignal) {
    this.#stepDir = stepDir;
    setMaxListeners(0, this.signal);
    interruption.addEventListener("abort", () => this.#end("interrupt"), { signal: this.#done.signal });
    if (interruption.aborted) this.#end("interrupt");
    if (execution.timeoutSeconds === undefined) return;
    // Only a tool works on while rerack is gone. Any other step starts over.
    const spent = toolStatus(stepDir) === "none" ? 0 : secondsOf(execution);
    const limit = Math.max(0, execution.timeoutSeconds - spent);
    this.#timers.push(
      setTimeout(() => this.endUnlessExited("timeout"), timerDelay(limit)),
      setTimeout(() => this.#end("timeout"), timerDelay(limit + GRACE_SECONDS)),
    );
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** A tool that has already exited is judged by its own result. */
  endUnlessExited(ending: Ending, lostTo?: Finding): void {
    if (toolStatus(this.#stepDir) !== "exited") this.#end(ending, lostTo);
  }

  /** Waits for the step, but once it is ended only for a while. */
  async awaitOutcome(work: Promise<StepOutcome>): Promise<StepOutcome> {
    const abandoned = new Promise<void>((resolve) => this.signal.addEventListener("abort", () => resolve()))
      .then(() => sleep(GRACE_SECONDS, this.#done.signal))
      .then((): StepOutcome => ({ passed: false }));
    try {
      return await Promise.race([work, abandoned]);
    } finally {
      for (const timer of this.#timers) clearTimeout(timer);
      this.#done.abort();
    }
  }

  /** What to record of an execution that gave this outcome. */
  verdict(outcome: StepOutcome): { outcome: StepOutcome; ending?: Ending } {
    const ending = this.#ending;
    // A step that finished its work as it was interrupted must not be run again by `resume`.
    if (!ending || (outcome.passed && toolStatus(this.#stepDir) === "none")) return { outcome };
    const finding = this.#lostTo ?? (ending === "timeout" ? outcome.finding : undefined);
    return { outcome: { ...outcome, passed: false, finding }, ending };
  }

  #end(ending: Ending, lostTo?: Finding): void {
    if (this.#ending) return;
    [this.#ending, this.#lostTo] = [ending, lostTo];
    this.#controller.abort();
  }
}
