import { countOf } from "../formats/text.ts";
import type { CheckResult, CheckStatus } from "../model/check.ts";

const WORST_FIRST: CheckStatus[] = ["fail", "warn", "skip", "pass"];

/** Results that say the same thing, on any number of hosts. */
export interface CheckGroup extends Omit<CheckResult, "host"> {
  hosts: string[];
  count: number;
}

/** Worst first. All passes of a check make one group; other results must agree in all but the host's name. */
export function groupChecks(results: CheckResult[]): CheckGroup[] {
  const groups = new Map<string, CheckGroup>();
  for (const { host, ...result } of results) {
    const { id, status, message, fix, file, line } = result;
    const hostless = (text = ""): string => (host ? text.replaceAll(host, "") : text);
    const key = JSON.stringify([id, status, status !== "pass" && [hostless(message), hostless(fix), file, line]]);
    const group = groups.get(key) ?? { ...result, hosts: [], count: 0 };
    groups.set(key, group);
    group.count += 1;
    if (host && !group.hosts.includes(host)) group.hosts.push(host);
  }
  return [...groups.values()].sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status));
}

/** `1 failed, 2 warnings, 14 passed`. Each check counts once, by its worst result. */
export function checkCountsText(results: CheckResult[]): string {
  const counted = new Set<string>();
  const count = (wanted: CheckStatus): number => {
    const before = counted.size;
    for (const { id, status } of results) if (status === wanted) counted.add(id);
    return counted.size - before;
  };
  const [failed, warned, passed, skipped] = [count("fail"), count("warn"), count("pass"), count("skip")];
  return [
    failed && `${failed} failed`,
    warned && countOf(warned, "warning"),
    passed && `${passed} passed`,
    skipped && `${skipped} skipped`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function failedCheckIds(results: CheckResult[]): string[] {
  return [...new Set(results.filter(({ status }) => status === "fail").map(({ id }) => id))];
}

/** The flags that overrule the failed checks. */
export function skipFlags(results: CheckResult[]): string {
  return failedCheckIds(results)
    .map((id) => `--skip-check ${id}`)
    .join(" ");
}
