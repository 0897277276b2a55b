import type { Progress } from "../../model/step.ts";
import type { Run } from "../run/run.ts";

const INTERVAL_MS = 250;

/** Thins a step's reports to a few events a second. A new stage is never dropped. */
export class ProgressReporter {
  readonly #run: Run;
  #queue: { progress: Progress; advanced: boolean }[] = [];
  #timer?: NodeJS.Timeout;
  #lastRecorded = "";
  #isClosed = false;

  constructor(run: Run) {
    this.#run = run;
  }

  report(progress: Progress, advanced: boolean): void {
    if (this.#isClosed) return;
    const last = this.#queue.at(-1);
    if (last && last.progress.stage === progress.stage)
      Object.assign(last, { progress, advanced: advanced || last.advanced });
    else this.#queue.push({ progress, advanced });
    this.#timer ??= setTimeout(() => void this.#flush(), INTERVAL_MS);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#flush();
  }

  async #flush(): Promise<void> {
    await this.#run.configsRead;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const { progress, advanced } of this.#queue.splice(0)) {
      const text = JSON.stringify(progress);
      if (advanced || text !== this.#lastRecorded) this.#run.record({ type: "step-progress", progress, advanced });
      this.#lastRecorded = text;
    }
  }
}
