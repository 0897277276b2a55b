import { checksOf, openLab } from "../engine/lab/open-lab.ts";
import { didYouMean } from "../formats/suggest.ts";
import type { Lab } from "../model/lab.ts";
import type { Listener } from "../model/listener.ts";
import type { LoopState, RunSummary } from "../model/loop.ts";
import type { Plan, PlanSource } from "../model/plan.ts";
import type { Stored } from "../store/find.ts";
import type { CheckOptions } from "./options.ts";
import { PRODUCTS } from "./products.ts";

/** All that a workflow knows of its caller. Paths in a request and in its options are absolute. */
export interface Request {
  /** `RERACK_HOME`, which may not exist yet. */
  home: string;
  /** The home whose locks count, where this one only stands in for it. */
  locksHome?: string;
  env: Record<string, string>;
  /** Ends the work in good order. The reason "SIGTERM" gives that signal's exit code. */
  signal: AbortSignal;
  /** The process is about to exit. */
  exitSignal?: AbortSignal;
  /** For a plan that changes hosts for good. The function gets a list of the changes, and throws to refuse them. */
  consent: "given" | ((changes: string) => Promise<void>);
  /** Whether a person can answer a tool's prompt now. */
  isAttended?(): boolean;
  /** Those who follow one run. */
  listeners?(plan: Plan): Promise<Listener[]>;
  /** A remark or a warning that belongs to no run's record. */
  onMessage(message: string): void;
  /** Nothing has been changed or stored before this, so until then the caller may simply exit. */
  onStart?(): void;
  onLoopRun?(run: RunSummary, loop: LoopState): void;
  /** The result, as soon as it is known. Notifications, which can take a while, follow it. */
  onResult?(result: Stored): void;
}

/** Opens the plan's lab for `work`, and closes its connections afterwards. */
export async function withLab<Result>(
  { home, env, isAttended }: Pick<Request, "home" | "env" | "isAttended">,
  source: PlanSource,
  { offline }: CheckOptions,
  work: (lab: Lab) => Promise<Result>,
): Promise<Result> {
  const lab = openLab(source, { allProducts: PRODUCTS, home, env, offline, isAttended });
  try {
    return await work(lab);
  } finally {
    await lab.ssh.close();
  }
}

export function warnOfUnknownChecks(request: Request, lab: Lab, { skipCheck = [] }: CheckOptions): void {
  const known = [...checksOf(lab), ...PRODUCTS.flatMap(({ checks }) => checks ?? [])].map(({ id }) => id);
  for (const id of skipCheck.filter((given) => !known.includes(given))) {
    request.onMessage(`No check is called "${id}".${didYouMean(id, known) || " See: rerack check --list"}`);
  }
}
