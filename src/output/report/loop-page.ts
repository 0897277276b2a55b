import { countOf, someOf } from "../../formats/text.ts";
import { formatDuration, utcTime } from "../../formats/units.ts";
import type { LoopState, RunSummary } from "../../model/loop.ts";
import { badHosts, badHostText } from "../bad-hosts.ts";
import { changeText, suspectLines } from "../bisect-text.ts";
import {
  failuresByHost,
  failuresByStep,
  medianPassSeconds,
  passRate,
  tally,
  variedIn,
  variedValue,
} from "../loop-statistics.ts";
import { loopHeadline, refusalsText } from "../loop-text.ts";
import { type Content, markup } from "../markup.ts";
import { runTime } from "../runs-table.ts";
import { capitalize, varsText } from "../wording.ts";
import { causesSection, countsSection, durationsSection, valuesSection } from "./loop-breakdowns.ts";
import { badge, details, page, section, table } from "./page.ts";
import { type RunLinks, runLinks } from "./run-links.ts";

const OPEN_RUNS = 20;
const DENSE_FROM_RUNS = 300;

export function renderLoopReport(loop: LoopState): string {
  const links = runLinks(loop);
  const facts = [
    `Loop ${loop.id}`,
    `Started ${utcTime(loop.startedAt)}`,
    refusalsText(loop),
    loop.reason && capitalize(loop.reason),
  ];
  return page(
    { status: loop.status, title: loopHeadline(loop), facts },
    bisectSection(loop),
    overviewSection(loop, links),
    badHosts(loop).map((host) => section("Bad host", markup`<p>${badHostText(host)}</p>`)),
    causesSection(loop, links),
    valuesSection(loop),
    markup`<div class="columns">
      ${countsSection("Failures by host", failuresByHost(loop.runs))}
      ${countsSection("Failures by step", failuresByStep(loop.runs))}
    </div>`,
    durationsSection(loop),
    runsSection(loop, links),
  );
}

function bisectSection({ bisect }: LoopState): Content {
  const items = (lines: string[]): Content => markup`<ul>${lines.map((line) => markup`<li>${line}</li>`)}</ul>`;
  return (
    bisect && [
      section(
        "Suspects",
        bisect.cause && markup`<p>Sought: <code>${bisect.cause}</code></p>`,
        items(suspectLines(bisect)),
      ),
      Boolean(bisect.changes?.length) && section("What changed", items(bisect.changes?.map(changeText) ?? [])),
    ]
  );
}

function overviewSection({ runs }: LoopState, links: RunLinks): Content {
  if (runs.length === 0) return section("Overview", markup`<p>No run has ended yet.</p>`);
  const figure = (label: string, value: Content, tone = ""): Content =>
    value && markup`<div class="${tone}"><b>${value}</b><small>${label}</small></div>`;
  const seconds = medianPassSeconds(runs);
  const squares = runs.map((run) => {
    const facts = [`Run ${links.number(run)} ${run.status}`, varsText(run.vars), run.summary].filter(Boolean);
    const address = links.address(run);
    return markup`<a class="${run.status}" title="${facts.join("\n")}" ${address && markup`href="${address}"`}></a>`;
  });
  return section(
    "Overview",
    markup`<div class="figures">
      ${figure("pass rate", passRate(runs))}
      ${Object.entries(tally(runs)).map(([status, count]) => count > 0 && figure(status, count, status))}
      ${figure("median time of a pass", seconds !== undefined && formatDuration(seconds))}
    </div>
    <div class="strip ${runs.length >= DENSE_FROM_RUNS && "dense"}">${squares}</div>`,
  );
}

function runsSection(loop: LoopState, links: RunLinks): Content {
  const { runs } = loop;
  const varied = variedIn(loop);
  if (runs.length === 0) return undefined;
  const row = (run: RunSummary): Content[] => {
    const where = [run.category, run.failedStep, someOf(run.failedHosts ?? [])].filter(Boolean).join(" · ");
    return [
      links.number(run),
      badge(run.status),
      markup`<code>${links.link(run, run.id)}</code>`,
      varied && variedValue(loop, run),
      runTime(run),
      run.status !== "passed" && markup`${run.summary}<small>${where}</small>`,
    ];
  };
  const columns = ["number", "tight", "tight", "tight", "number", "text"];
  const all = table(columns, runs.map(row), ["#", "Status", "Run", varied ?? "", "Time", "Cause"]);
  return section("Runs", runs.length > OPEN_RUNS ? details(`All ${countOf(runs.length, "run")}`, all) : all);
}
