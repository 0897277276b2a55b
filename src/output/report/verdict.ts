import { countOf, someOf } from "../../formats/text.ts";
import type { EvidenceLine, Finding, MissingLine } from "../../model/diagnosis.ts";
import { lastFailure, type RunState } from "../../model/run-state.ts";
import { groupChecks, skipFlags } from "../check-groups.ts";
import { clipMiddle } from "../layout.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { causeName, endingText, placeOf, stepTitle, stopReason } from "../wording.ts";
import { checksTable } from "./checks-section.ts";
import { definitions, details, fixNote, section } from "./page.ts";

const LONGEST_TEXT = 4000;
const FIRST_LINES = 5;

/** Why a run did not pass. */
export function verdictSection(run: RunState): Content {
  const failedChecks = groupChecks(run.checks).filter(({ status }) => status === "fail");
  const refusal =
    failedChecks.length > 0 &&
    section(
      "Failed checks",
      checksTable(failedChecks),
      markup`<p class="muted">To go ahead anyway, add <code>${skipFlags(run.checks)}</code></p>`,
    );
  const step = lastFailure(run);
  if (!step) return [refusal, run.message && section("Why it stopped", markup`<p>${stopReason(run, step)}</p>`)];

  const { outcome, progress } = step;
  const diagnosis = step.status === "failed" ? step.diagnosis : undefined;
  const message = outcome?.message !== diagnosis?.summary && clipMiddle(outcome?.message ?? "", LONGEST_TEXT);
  const ending = endingText(step);
  const { others = [], history = [], unusual = [], missing = [] } = diagnosis ?? {};
  return [
    refusal,
    section(
      diagnosis ? "Cause" : "Where it stopped",
      diagnosis && findingLead(diagnosis),
      definitions([
        ["Evidence", Boolean(diagnosis?.evidence.length) && diagnosis?.evidence.map(evidenceLine)],
        ["Step", markup`${stepTitle(step)}${ending && ` (${ending})`}${message && markup`<small>${message}</small>`}`],
        ["Task", outcome?.place],
        ["Tasks", diagnosis?.tasks?.map(({ task, hosts }) => `"${task}" failed on ${someOf(hosts, 50)}`).join("; ")],
        ["Hosts", someOf(outcome?.failedHosts ?? [], 50)],
        ["Reached", progress.stage],
        ["Awaited", someOf(progress.awaiting ?? [], 50)],
        ["Stopped", stopReason(run, step)],
        ["Not read", diagnosis?.warnings?.join("; ")],
      ]),
      others.length > 0 && details(countOf(others.length, "weaker candidate"), others.map(otherFinding)),
      history.length > 0 &&
        details(`${countOf(history.length, "fault")} from before this attempt`, history.map(otherFinding)),
    ),
    unusual.length + missing.length > 0 &&
      section(
        "Against passing runs",
        definitions([
          ["Unusual", unusual.length > 0 && unusual.slice(0, FIRST_LINES).map(evidenceLine)],
          ["Missing", missing.length > 0 && missing.slice(0, FIRST_LINES).map(evidenceLine)],
        ]),
        unusual.length > FIRST_LINES &&
          details(
            countOf(unusual.length - FIRST_LINES, "more unusual line"),
            unusual.slice(FIRST_LINES).map(evidenceLine),
          ),
      ),
  ];
}

export function evidenceLine(line: MissingLine & Partial<EvidenceLine>): Markup {
  return markup`<small>${line.host && markup`<b>${line.host}</b> `}${placeOf(line)}</small><pre>${clipMiddle(line.text, LONGEST_TEXT)}</pre>`;
}

function findingLead(finding: Finding): Markup {
  return markup`<p class="lead">${finding.summary}</p><small>${causeName(finding)}</small>${fixNote(finding.fix)}`;
}

function otherFinding(finding: Finding): Markup {
  return markup`<h3>${finding.summary} <small>${causeName(finding)}</small></h3>${fixNote(finding.fix)}${finding.evidence.map(evidenceLine)}`;
}
