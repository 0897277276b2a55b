import { expect, test } from "vitest";
import { needsRoot } from "../support/sandbox.ts";
import { soakWithKills } from "./soak.ts";

test("a short soak accounts for every run through each fault and kill -9", { timeout: 400_000 }, async (context) => {
  needsRoot(context, "the soak has its own disk and host");
  const result = await soakWithKills({ runs: 16, seed: 1, longestLifeMs: 4000 });
  expect(result.passed + result.failed).toBe(16);
  expect(result.bundles + result.reasons).toBe(result.failed);
  expect(Math.min(result.kills, result.busyAnswers)).toBeGreaterThan(0);
});
