import * as z from "zod";
import { hostSelector } from "../formats/schema-parts.ts";
import type { CheckResult } from "../model/check.ts";
import type { Category } from "../model/diagnosis.ts";
import { type HostSelector, selectHosts } from "../model/plan.ts";
import type { StepKind, StepOutcome } from "../model/step.ts";

// The first that fits a check's id names the cause. What fits none is a matter of configuration.
const CATEGORY_BY_ID: [RegExp, Category][] = [
  [/leftover|old-|signatures|boot-label|used-|still-|media|power/, "stale-state"],
  [/^bmc/, "bmc"],
  [/tool|version/, "tooling"],
  [/sudo|become/, "privilege"],
  [/login|ssh|reach/, "ssh"],
  [/clock/, "clock"],
  [/node-(ip|address)/, "node-address"],
  [/dns/, "dns"],
  [/balancer/, "load-balancer"],
  [/proxy/, "proxy"],
  [/registr|release-image/, "image-pull"],
  [/certificate/, "certificate"],
  [/disk/, "disk"],
  [/cpu|memory|resources/, "resources"],
];

export const checkStep: StepKind<{ check: { hosts: HostSelector } }> = {
  key: "check",
  summary: "Runs the host checks now, for servers that were off at the start.",
  schema: z.strictObject({
    check: z.strictObject({ hosts: hostSelector.default(["all"]).describe("They must answer by now.") }),
  }),
  title: ({ check }) => `Check ${check.hosts.join(", ")}`,
  hosts: ({ check }) => check.hosts,
  preview: async ({ config }, { plan }) =>
    selectHosts(plan.hosts, config.check.hosts).map(({ name }) => `${name}: check`),
  async run({ config }, context) {
    const results = await context.checkHosts(selectHosts(context.lab.plan.hosts, config.check.hosts));
    // Checks that were cut short give no results, which is no pass.
    context.signal.throwIfAborted();
    for (const { status, id, host, message } of results)
      context.log(`${host ? `${host}: ` : ""}${status} ${id}: ${message}`);
    return outcomeOfChecks(results);
  },
};

/** Checks that fail in mid-run, as a failed step. */
export function outcomeOfChecks(results: CheckResult[]): StepOutcome {
  const failed = results.filter(({ status }) => status === "fail");
  const [first] = failed;
  if (!first) return { passed: true };
  const summary = `${first.host ? `${first.host}: ` : ""}${first.message}`;
  return {
    passed: false,
    message: summary,
    failedHosts: [...new Set(failed.flatMap(({ host }) => host ?? []))],
    finding: {
      id: first.id,
      category: CATEGORY_BY_ID.find(([pattern]) => pattern.test(first.id))?.[1] ?? "config",
      summary,
      fix: `${first.fix ?? "Mend it."} To go on regardless, pass --skip-check ${first.id}.`,
      action: "stop",
      evidence: failed.flatMap(({ file, line, message, host }) =>
        file && line ? [{ file, line, text: message, host }] : [],
      ),
    },
  };
}
