import type { Release } from "../../model/step.ts";
import { withDeadline } from "../../process/timers.ts";

const RELEASE_SECONDS = 20;

/** What steps keep going after their own end, such as a served ISO. Runs that follow one another can share it. */
export class Releases {
  readonly atAttemptEnd: Release[] = [];
  readonly afterNextCleanup: Release[] = [];
  readonly #ofLastAttempt: Release[] = [];

  endCleanup(): Promise<void> {
    return release(this.#ofLastAttempt);
  }

  async endAttempt(): Promise<void> {
    await release(this.atAttemptEnd);
    this.#ofLastAttempt.push(...this.afterNextCleanup.splice(0));
  }

  async endAll(): Promise<void> {
    await Promise.all([this.atAttemptEnd, this.afterNextCleanup, this.#ofLastAttempt].map(release));
  }
}

async function release(list: Release[]): Promise<void> {
  await Promise.allSettled(list.splice(0).map((one) => withDeadline(RELEASE_SECONDS, async () => one())));
}
