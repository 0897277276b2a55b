import type { Lab, ReleaseTools } from "./lab.ts";
import type { Plan, Release } from "./plan.ts";
import { UsageError } from "./usage-error.ts";

export interface ListedRelease {
  version: string;
  /** The release controller's verdict, such as Accepted. */
  phase?: string;
}

export interface TriedRelease extends ListedRelease {
  /** That of its latest run here. */
  result?: string;
  category?: string;
  run?: string;
  passed: number;
  failed: number;
}

export interface Change {
  component: string;
  subject: string;
  url?: string;
}

export interface ReleaseWork {
  lab: Lab;
  signal: AbortSignal;
  onProgress(text: string): void;
}

export class ReleaseError extends UsageError {
  /** Waiting cannot help, as with an unknown name or a pruned build. */
  readonly isPermanent: boolean;

  constructor(message: string, { isPermanent = false } = {}) {
    super(message);
    this.isPermanent = isPermanent;
  }
}

/** How a product finds and fetches its builds. Each method may throw `ReleaseError`. */
export interface Releases {
  /** The name in the product's own section of the plan. */
  nameIn(plan: Plan): string | undefined;
  resolve(name: string, work: ReleaseWork): Promise<Release>;
  /** The build of the installer that is on this machine, if there is one. */
  identify(lab: Lab): Promise<Release | undefined>;
  provide(release: Release, work: ReleaseWork): Promise<ReleaseTools>;
  /** The builds of the stream or channel that the name is, or is in. Newest first. */
  list(name: string, work: ReleaseWork): Promise<ListedRelease[]>;
  changes(from: string, to: string, work: ReleaseWork): Promise<Change[]>;
}
