import { someOf } from "../formats/text.ts";
import type { Action, Diagnosis, EvidenceLine, Finding } from "../model/diagnosis.ts";
import { clipMiddle, type Field, joinBlocks, type Paragraph, renderFields } from "./layout.ts";
import { type Destination, type Style, styleFor } from "./style.ts";
import { causeName, placeOf } from "./wording.ts";

const LONGEST_EVIDENCE = 400;
const SHOWN = { unusual: 5, missing: 3 };

const RETRY_ADVICE: Record<Action, string> = {
  repeat: "Likely to help: this fault usually passes.",
  restart: "Only after a cleanup: leftovers are in the way.",
  stop: "Will not help until the cause is mended.",
  unclear: "Not known whether it would help.",
};

export function renderDiagnosis(diagnosis: Diagnosis, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const warnings = (diagnosis.warnings ?? []).map((text): Paragraph => ({ text, tone: "yellow" }));
  const fields: Field[] =
    diagnosis.category === "none"
      ? [["Result", diagnosis.summary, diagnosis.fix], ...comparedFields(diagnosis, style)]
      : [...diagnosisFields(diagnosis, style), ["Retry", RETRY_ADVICE[diagnosis.action]]];
  return joinBlocks(
    renderFields([...fields, ["Also seen", ...inBrief(diagnosis.others, style)], ["Warning", ...warnings]], style),
  );
}

export function diagnosisFields(diagnosis: Diagnosis, style: Style): Field[] {
  return [
    ["Cause", { text: diagnosis.summary, tone: "bold" }, { text: causeName(diagnosis), tone: "dim" }],
    [
      "Evidence",
      ...diagnosis.evidence.flatMap((line) => [sourceOf(line, style), clipMiddle(line.text, LONGEST_EVIDENCE)]),
    ],
    ["Fix", diagnosis.fix],
    ["Tasks", ...(diagnosis.tasks ?? []).map(({ task, hosts }) => `"${task}" failed on ${someOf(hosts)}`)],
    ["History", ...inBrief(diagnosis.history ?? [], style, "Before this attempt: ")],
    ...comparedFields(diagnosis, style),
  ];
}

function comparedFields({ unusual = [], missing = [] }: Diagnosis, style: Style): Field[] {
  const quoted = unusual.slice(0, SHOWN.unusual);
  return [
    ["Unusual", ...quoted.flatMap((line) => [sourceOf(line, style), clipMiddle(line.text, LONGEST_EVIDENCE)])],
    ["Missing", ...missing.slice(0, SHOWN.missing).map(({ text }) => clipMiddle(text, LONGEST_EVIDENCE))],
  ];
}

function inBrief(findings: Finding[], style: Style, lead = ""): Paragraph[] {
  return findings.flatMap((finding) => [
    { text: `${lead}${finding.summary} (${causeName(finding)})` },
    ...finding.evidence.slice(0, 1).map((line) => sourceOf(line, style)),
  ]);
}

function sourceOf(line: EvidenceLine, style: Style): Paragraph {
  const host = line.host && !line.file.includes(line.host) ? ` (${line.host})` : "";
  return { text: style.path(placeOf(line) ?? "") + host, tone: "cyan", whole: true };
}
