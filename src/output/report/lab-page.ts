import { relative } from "node:path";
import { countOf, someOf } from "../../formats/text.ts";
import { utcTime } from "../../formats/units.ts";
import type { HostStatus, LabOverview } from "../../model/host-status.ts";
import type { RunResult, RunSummary } from "../../model/loop.ts";
import { failuresByCause, passRate, tally } from "../loop-statistics.ts";
import { type Content, markup } from "../markup.ts";
import { bar } from "./charts.ts";
import { badge, page, section, table } from "./page.ts";

/** Of each rack. */
const RUNS_SHOWN = 20;
const CAUSES_SHOWN = 10;
const CLEANING = / \(clean\)$/;
const TONES = { held: "warn", running: "running", free: "skip" };

interface Rack {
  name: string;
  hosts: HostStatus[];
  /** Its latest that passed or failed, oldest first. */
  runs: RunResult[];
  lastPass?: RunResult;
  running?: RunSummary;
}

interface Runs {
  /** Relative, and only for a run that is still stored. */
  address(run: RunResult): string | undefined;
  summary(run: RunResult): string | undefined;
}

/** One page for all plans. `dir` is the folder that it will be in. */
export function renderLabReport(overview: LabOverview, dir: string, at: string): string {
  const racks = racksOf(overview);
  const stored = new Map(overview.stored.map((run) => [run.id, run]));
  const runs: Runs = {
    address({ id }) {
      const report = stored.get(id)?.report;
      return report && relative(dir, report).split("/").map(encodeURIComponent).join("/");
    },
    summary: ({ id }) => stored.get(id)?.summary,
  };
  const failing = racks.filter((rack) => rack.runs.at(-1)?.status === "failed").length;
  const hasVerdicts = racks.some((rack) => rack.runs.length > 0);
  const title =
    failing > 0 ? `${failing} of ${countOf(racks.length, "rack")} failed last` : countOf(racks.length, "rack");
  const inState = (state: string): Content => {
    const count = overview.hosts.filter((host) => host.state === state).length;
    return count > 0 && `${countOf(count, "host")} ${state}`;
  };
  return page(
    {
      status: failing > 0 ? "failed" : hasVerdicts ? "passed" : undefined,
      title,
      facts: [`As of ${utcTime(at)}`, ...["running", "held", "free"].map(inState)],
    },
    overview.lockProblem && section("The hosts' states are not known", markup`<p>${overview.lockProblem}</p>`),
    section(
      "Racks",
      racks.length === 0
        ? markup`<p>No plan has been run yet.</p>`
        : table(
            ["tight", "state", "build", "number", "runs", "causes"],
            racks.map((rack) => rowOf(rack, runs, !overview.lockProblem)),
            ["Rack", "State", "Build", "Pass rate", `Last ${RUNS_SHOWN} runs`, "Causes"],
          ),
    ),
    causesSection(racks, runs),
  );
}

/** By the plan's name, as each person may have a copy of a rack's plan. */
function racksOf({ results, stored, hosts }: LabOverview): Rack[] {
  const racks = new Map<string, Rack>();
  const rackOf = (plan: string): Rack => {
    const name = plan.replace(CLEANING, "");
    const rack = racks.get(name) ?? { name, hosts: [], runs: [] };
    racks.set(name, rack);
    return rack;
  };
  for (const host of hosts) rackOf(host.plan).hosts.push(host);
  for (const run of stored) if (run.status === "running" && run.planFile) rackOf(run.name).running ??= run;
  // A resumed run counts by its last end.
  const lastEnds = new Map(results.map((run) => [run.id, run]));
  for (const run of results) {
    if (!(run.isOfPlan || racks.has(run.name)) || CLEANING.test(run.name) || lastEnds.get(run.id) !== run) continue;
    const rack = rackOf(run.name);
    if (run.status === "passed") rack.lastPass = run;
    if (run.status === "passed" || run.status === "failed") rack.runs = [...rack.runs, run].slice(-RUNS_SHOWN);
  }
  return [...racks.values()].sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
}

function rowOf(rack: Rack, runs: Runs, knowsStates: boolean): Content[] {
  const last = rack.runs.at(-1);
  const { passed } = tally(rack.runs);
  const squares = rack.runs.map((run) => {
    const facts = [`${run.status} ${utcTime(run.finishedAt)}`, run.build, runs.summary(run)].filter(Boolean);
    const address = runs.address(run);
    return markup`<a class="${run.status}" title="${facts.join("\n")}" ${address && markup`href="${address}"`}></a>`;
  });
  const lastPassed = rack.lastPass?.build !== last?.build && rack.lastPass?.build;
  return [
    markup`<b>${rack.name}</b><small>${rack.hosts.length > 0 && countOf(rack.hosts.length, "host")}</small>`,
    (knowsStates || rack.running) && stateOf(rack),
    markup`${last?.build}<small>${lastPassed && `last passed with ${lastPassed}`}</small>`,
    last && markup`<b>${passRate(rack.runs)}</b><small>${passed} of ${rack.runs.length}</small>`,
    last && markup`<div class="strip dense">${squares}</div><small>${last.status} ${utcTime(last.finishedAt)}</small>`,
    failuresByCause(rack.runs)
      .slice(0, 3)
      .map(
        ({ name, runs: failures }) =>
          markup`<div>${failures.length} × ${linked(failures.at(-1), name.replace(/^.*?: /, ""), runs)}</div>`,
      ),
  ];
}

function stateOf({ hosts, running }: Rack): Content {
  const [first] = ["held", "running"].flatMap((state) => hosts.filter((host) => host.state === state));
  if (!first) return running ? badge("running") : badge(TONES.free, "free");
  const alike = hosts.filter(({ state, by }) => state === first.state && by === first.by).map(({ name }) => name);
  const waiting = new Set(hosts.flatMap((host) => host.waiting));
  const lines = [
    alike.length < hosts.length && someOf(alike, 3),
    first.by,
    first.until ? `until ${utcTime(first.until)}` : first.since && `since ${utcTime(first.since)}`,
    first.note && `“${first.note}”`,
    waiting.size > 0 && `waiting: ${someOf([...waiting], 3)}`,
  ];
  return [badge(TONES[first.state], first.state), lines.map((line) => line && markup`<small>${line}</small>`)];
}

/** A cause that several racks share is hardly the fault of one of them. */
function causesSection(racks: Rack[], runs: Runs): Content {
  const groups = failuresByCause(racks.flatMap((rack) => rack.runs)).slice(0, CAUSES_SHOWN);
  const most = groups[0]?.runs.length;
  if (most === undefined) return undefined;
  const rows = groups.map(({ name, runs: failures }) => {
    const latest = failures.reduce((one, other) => (other.finishedAt > one.finishedAt ? other : one));
    const where = someOf([...new Set(failures.map((run) => run.name))]);
    const size = failures.length;
    return [
      markup`${linked(latest, runs.summary(latest) ?? name, runs)}<small>${runs.summary(latest) && markup`<b>${name}</b>, `}on ${where}</small>`,
      size,
      bar([{ tone: "failed", start: 0, size }], most, `${name}: ${size}`),
    ];
  });
  return section("Causes of those failures", table(["text", "number", "chart"], rows));
}

function linked(run: RunResult | undefined, text: string, runs: Runs): Content {
  const address = run && runs.address(run);
  return address ? markup`<a href="${address}">${text}</a>` : text;
}
