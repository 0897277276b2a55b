import type { RunResult, RunSummary } from "./loop.ts";

/** Who has a host. */
export interface HostStatus {
  name: string;
  /** That of the plan which names it so. */
  plan: string;
  state: "free" | "running" | "held";
  /** `user@machine` */
  by?: string;
  since?: string;
  until?: string;
  note?: string;
  /** The run or loop that is at work on it, which a hold does not end. */
  run?: string;
  /** Who is in the queue for it, first come first. */
  waiting: string[];
  /** The latest run that has worked on it, and has ended. */
  last?: Pick<RunSummary, "id" | "status" | "finishedAt" | "category" | "release">;
}

/** The whole lab, as one home and its lock store know it. */
export interface LabOverview {
  /** Oldest first, also those that retention has removed. */
  results: RunResult[];
  /** Newest first. */
  stored: RunSummary[];
  hosts: HostStatus[];
  /** Why no host is known. */
  lockProblem?: string;
}

export function lastResultOf({ id, status, finishedAt, category, release }: RunSummary): HostStatus["last"] {
  return { id, status, finishedAt, category, release };
}
