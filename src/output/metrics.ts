// Prometheus's text format. No label holds a run's id or a message, and no sample a time: node_exporter takes none.
import { printable } from "../formats/text.ts";
import type { LabOverview } from "../model/host-status.ts";
import type { RunResult } from "../model/loop.ts";
import { secondsOf } from "../model/run-state.ts";
import { categoryOf } from "./loop-statistics.ts";

type Sample = [labels: Record<string, string>, value: number];

const STATUSES = ["passed", "failed", "refused", "interrupted"];

export function renderMetrics({ results, stored, hosts, lockProblem }: LabOverview): string {
  const plans = [...new Set([...results, ...stored].map(({ name }) => name))];
  // A series that appears with its first 1 shows no increase.
  const zeros = plans.flatMap((plan) => STATUSES.map((status): Sample => [{ plan, status }, 0]));
  const byStatus = (value: (run: RunResult) => number): Sample[] => [
    ...zeros,
    ...results.map((run): Sample => [{ plan: run.name, status: run.status }, value(run)]),
  ];
  const latest = (statuses: string[], value: (run: RunResult) => number): Sample[] =>
    [...new Map(results.filter(({ status }) => statuses.includes(status)).map((run) => [run.name, run]))].map(
      ([plan, run]) => [{ plan }, value(run)],
    );
  const ended = (run: RunResult): number => Date.parse(run.finishedAt) / 1000;
  const verdicts = ["passed", "failed"];
  // Two racks can have plans and hosts of the same names.
  const named = [...new Map(hosts.map((host) => [JSON.stringify([host.plan, host.name]), host])).values()];
  return [
    family(
      "runs_total",
      "Runs that have ended. A resumed run counts each time.",
      byStatus(() => 1),
    ),
    family(
      "run_seconds_total",
      "The time from those runs' starts to their ends.",
      byStatus((run) => secondsOf(run)),
    ),
    family(
      "failures_total",
      "Failed runs, by the category of their cause and the step that failed.",
      results
        .filter(({ status }) => status === "failed")
        .map((run) => [{ plan: run.name, category: categoryOf(run), step: run.failedStep ?? "" }, 1]),
    ),
    family("runs_in_progress", "Runs that are going on.", [
      ...plans.map((plan): Sample => [{ plan }, 0]),
      ...stored.filter(({ status }) => status === "running").map(({ name }): Sample => [{ plan: name }, 1]),
    ]),
    family("last_success_timestamp_seconds", "When a run last passed.", latest(["passed"], ended)),
    family("last_run_timestamp_seconds", "When a run last passed or failed.", latest(verdicts, ended)),
    family(
      "last_run_passed",
      "1 if that run passed, 0 if it failed.",
      latest(verdicts, ({ status }) => Number(status === "passed")),
    ),
    family(
      "last_run_duration_seconds",
      "How long that run took.",
      latest(verdicts, (run) => secondsOf(run)),
    ),
    family("lock_store_up", "1 if the lock store answered. Without it there are no host metrics.", [
      [{}, Number(!lockProblem)],
    ]),
    family(
      "host_state",
      "1 for the state that a host is in.",
      named.flatMap((host) =>
        ["free", "running", "held"].map(
          (state): Sample => [{ plan: host.plan, host: host.name, state }, Number(host.state === state)],
        ),
      ),
    ),
    family(
      "host_waiters",
      "How many are in the queue for a host.",
      named.map(({ plan, name, waiting }) => [{ plan, host: name }, waiting.length]),
    ),
    family(
      "hold_end_timestamp_seconds",
      "When the hold on a host ends.",
      named.flatMap(({ plan, name, until }): Sample[] =>
        until ? [[{ plan, host: name }, Date.parse(until) / 1000]] : [],
      ),
    ),
  ].join("");
}

/** Samples with the same labels add up. */
function family(name: string, help: string, samples: Sample[]): string {
  const sums = new Map<string, number>();
  for (const [labels, value] of samples) {
    const pairs = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
    const series = pairs.length > 0 ? `rerack_${name}{${pairs.join(",")}}` : `rerack_${name}`;
    sums.set(series, (sums.get(series) ?? 0) + value);
  }
  if (sums.size === 0) return "";
  const head = [
    `# HELP rerack_${name} ${help}`,
    `# TYPE rerack_${name} ${name.endsWith("_total") ? "counter" : "gauge"}`,
  ];
  return `${[...head, ...[...sums].map(([series, sum]) => `${series} ${Number(sum.toFixed(3))}`).sort()].join("\n")}\n`;
}

function escaped(text: string): string {
  return printable(text)
    .replace(/\p{Cs}/gu, "\ufffd")
    .replace(/[\\"]/g, "\\$&");
}
