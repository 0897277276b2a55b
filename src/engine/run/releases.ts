import type { Release } from "../../model/step.ts";
import { withDeadline } from "../../process/timers.ts";

const RELEASE_SECONDS = 20;

/** What steps keep going after their own end, such as a served ISO. Runs that follow one another can share it. */
export class Releases {
  readonly atAttemptEnd: Release[] = [];
  readonly #byName = new Map<string, Release[]>();

  keep(name: string, next?: Release): Promise<void> {
    const earlier = this.#byName.get(name) ?? [];
    this.#byName.set(name, next ? [next] : []);
    return release(earlier);
  }

  endAttempt(): Promise<void> {
    return release(this.atAttemptEnd);
  }

  async endAll(): Promise<void> {
    await Promise.all([this.atAttemptEnd, ...this.#byName.values()].map(release));
  }
}

async function release(list: Release[]): Promise<void> {
  await Promise.allSettled(list.splice(0).map((one) => withDeadline(RELEASE_SECONDS, async () => one())));
}
