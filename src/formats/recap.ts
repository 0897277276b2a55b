import type { HostRecap } from "../model/step.ts";

const RECAP_COLUMNS = ["ok", "changed", "unreachable", "failed", "skipped", "rescued", "ignored"] as const;

/** A line for each host, in Ansible's own words. */
export function recapLines(recap: HostRecap[]): string[] {
  const width = Math.max(0, ...recap.map(({ host }) => host.length));
  return recap.map(
    (row) => `${row.host.padEnd(width)} : ${RECAP_COLUMNS.map((name) => `${name}=${row[name]}`).join("  ")}`,
  );
}
