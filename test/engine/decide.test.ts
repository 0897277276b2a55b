import fc from "fast-check";
import { expect, test } from "vitest";
import { decide, shouldWaitAgain } from "../../src/engine/failure/decide.ts";
import { ACTIONS } from "../../src/model/diagnosis.ts";

const action = fc.constantFrom(...ACTIONS);
const failures = fc.record({
  cause: fc.record({ id: fc.constantFrom("a", "constructor"), category: fc.constantFrom("dns", "unknown"), action }),
  retry: fc.record({
    attempts: fc.integer({ min: 1, max: 4 }),
    repeats: fc.nat(3),
    rules: fc.record({ a: action, dns: action }, { requiredKeys: [] }),
  }),
  onFailure: fc.option(action, { nil: undefined }),
  isCleaning: fc.boolean(),
  hasRecovery: fc.boolean(),
  canRepeat: fc.boolean(),
  repeatsUsed: fc.nat(4),
  attempt: fc.integer({ min: 1, max: 4 }),
  isSameAsLastAttempt: fc.boolean(),
  isClusterComplete: fc.boolean(),
});
const holds = (property) => fc.assert(fc.property(failures, property), { seed: 1, numRuns: 5000 });
const ruled = (failure, ruling) => ({ ...failure, onFailure: ruling });

test("every limit holds, so a run always ends", () => {
  holds((failure) => {
    const { next } = decide(failure);
    if (next === "repeat") expect(failure.repeatsUsed).toBeLessThan(failure.retry.repeats);
    if (next === "recover")
      expect(failure.hasRecovery && failure.repeatsUsed < Math.max(1, failure.retry.repeats)).toBe(true);
    if (next === "repeat" || next === "recover") expect(failure.canRepeat).toBe(true);
    if (next === "new-attempt") {
      expect(failure.attempt).toBeLessThan(failure.retry.attempts);
      expect(failure.isCleaning || failure.isSameAsLastAttempt).toBe(false);
    }
  });
});

test("onFailure overrules the rule for an id, which overrules the category's, which overrules the diagnosis", () => {
  holds((failure) => {
    const { onFailure, cause, retry } = failure;
    const ruling =
      onFailure ?? (cause.id === "a" ? retry.rules.a : undefined) ?? retry.rules[cause.category] ?? cause.action;
    const unfinished = { ...failure, isClusterComplete: false };
    expect(decide(unfinished).next).toBe(decide(ruled(unfinished, ruling)).next);
  });
});

test("a guess acts as unclear, whatever it advises", () => {
  holds((failure) => {
    const guess = { ...failure, cause: { ...failure.cause, confidence: "low" } };
    expect(decide(guess)).toEqual(decide({ ...failure, cause: { ...failure.cause, action: "unclear" } }));
  });
});

test("only the plan, or an earlier install's cluster that answered, starts over a complete cluster", () => {
  holds((failure) => {
    const unruled = { ...failure, onFailure: undefined, retry: { ...failure.retry, rules: {} } };
    const complete = { ...unruled, isClusterComplete: true };
    expect(decide(complete).next).not.toBe("new-attempt");
    const overAnyCluster = decide({ ...ruled(unruled, "restart"), isClusterComplete: false }).next;
    const earlier = { id: "earlier-cluster-answered", category: "stale-state", action: "restart" };
    expect(decide(ruled(complete, "restart")).next).toBe(overAnyCluster);
    expect(
      decide({ ...complete, retry: { ...failure.retry, rules: { [failure.cause.category]: "restart" } } }).next,
    ).toBe(overAnyCluster);
    expect(decide({ ...complete, cause: earlier }).next).toBe(overAnyCluster);
  });
});

test("stop always stops, and unclear is restart unless a cluster stands", () => {
  holds((failure) => {
    expect(decide(ruled(failure, "stop")).next).toBe("stop");
    const expected = failure.isClusterComplete ? "stop" : decide(ruled(failure, "restart")).next;
    expect(decide(ruled(failure, "unclear")).next).toBe(expected);
  });
});

test.for([
  [{ extendWaits: true, secondsSinceProgress: 900, secondsLeft: 1 }, true],
  [{ extendWaits: true, secondsSinceProgress: 901, secondsLeft: 1 }, false],
  [{ extendWaits: true, secondsLeft: 1 }, false],
  [{ extendWaits: true, secondsSinceProgress: 1, secondsLeft: 0 }, false],
  [{ extendWaits: false, secondsSinceProgress: 1, secondsLeft: 1 }, false],
])("waiting again after %o is %s", ([wait, expected]) => {
  expect(shouldWaitAgain(wait)).toBe(expected);
});
