import { countOf } from "../../formats/text.ts";
import { type Action, EARLIER_CLUSTER, type Finding } from "../../model/diagnosis.ts";
import type { Decision } from "../../model/event.ts";
import type { RetrySettings } from "../../model/plan.ts";

/** A wait that timed out is run again only if the install advanced within this time. */
const RECENT_SECONDS = 15 * 60;

export interface Failure {
  cause: Pick<Finding, "id" | "category" | "action" | "confidence">;
  retry: Pick<RetrySettings, "attempts" | "repeats" | "rules">;
  onFailure?: Action;
  /** It is a cleanup or recover step, whose failure no new attempt can mend. */
  isCleaning: boolean;
  hasRecovery: boolean;
  /** The step's kind finds a repeat safe. */
  canRepeat: boolean;
  /** Of this step in this attempt. */
  repeatsUsed: number;
  attempt: number;
  /** The last attempt ended at this step, with this diagnosis id. */
  isSameAsLastAttempt: boolean;
  isClusterComplete: boolean;
}

export function decide(failure: Failure): Decision {
  const { cause, retry, repeatsUsed, canRepeat } = failure;
  const rule = [cause.id, cause.category].find((key) => Object.hasOwn(retry.rules, key));
  const advised = cause.confidence === "low" ? "unclear" : cause.action;
  const action = failure.onFailure ?? (rule && retry.rules[rule]) ?? advised;
  const ruledBy = failure.onFailure ? "The step's onFailure" : rule && `The retry rule for ${rule}`;

  if (action === "stop")
    return stop(ruledBy ? `${ruledBy} says stop.` : "Trying again cannot help until this is mended.");
  if (action === "repeat" && canRepeat && repeatsUsed < retry.repeats) {
    return { next: "repeat", reason: `The fault may be transient: repeat ${repeatsUsed + 1} of ${retry.repeats}.` };
  }
  const kept = stop("The cluster is installed, so it is kept.");
  if (action !== "restart" && failure.isClusterComplete) return kept;
  if (action !== "repeat" && failure.hasRecovery && canRepeat && repeatsUsed < Math.max(1, retry.repeats)) {
    return { next: "recover", reason: "Running the step's recover steps, then the step again." };
  }
  // No reading of a log is worth a cluster that stands.
  if (failure.isClusterComplete && !ruledBy && cause.id !== EARLIER_CLUSTER) return kept;
  if (failure.isCleaning) return stop("The cleanup failed, so the hosts are not fit for an install.");
  if (failure.isSameAsLastAttempt) return stop("The same cause ended two attempts in a row.");
  if (failure.attempt < retry.attempts) {
    return { next: "new-attempt", reason: `Starting over: attempt ${failure.attempt + 1} of ${retry.attempts}.` };
  }
  if (retry.attempts > 1) return stop(`All ${retry.attempts} attempts are used.`);
  return stop(
    repeatsUsed > 0 ? `It failed again after ${countOf(repeatsUsed, "repeat")}.` : "Only one attempt was allowed.",
  );
}

interface ExpiredWait {
  extendWaits: boolean;
  /** Undefined if it never advanced. */
  secondsSinceProgress?: number;
  /** Of the step's timeout. */
  secondsLeft: number;
}

export function shouldWaitAgain({ extendWaits, secondsSinceProgress, secondsLeft }: ExpiredWait): boolean {
  return extendWaits && secondsLeft > 0 && secondsSinceProgress !== undefined && secondsSinceProgress <= RECENT_SECONDS;
}

function stop(reason: string): Decision {
  return { next: "stop", reason };
}
