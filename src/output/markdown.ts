import { countOf, printable, someOf } from "../formats/text.ts";
import { formatDuration } from "../formats/units.ts";
import type { EvidenceLine } from "../model/diagnosis.ts";
import { lastFailure, type RunState, testCases, testCounts } from "../model/run-state.ts";
import {
  buildText,
  causeName,
  endingText,
  placeOf,
  secondsIn,
  statusIn,
  stepTitle,
  testCountsText,
  varsText,
  verdictText,
} from "./wording.ts";

const SHOWN = 10;

type Part = string | false | undefined;

/** A bug report to paste. Whatever came from a user or a log stands in code, so it can neither link nor mention. */
export function renderMarkdown(run: RunState): string {
  const failure = lastFailure(run);
  const { diagnosis, outcome } = failure ?? {};
  const failedTests = testCases(run).filter(({ status }) => status === "failed");
  const failedChecks = run.checks.filter(({ status }) => status === "fail");
  const sections = [
    `# ${code(run.name)} ${verdictText(run)}`,
    lines([
      fact("Build", buildText(run)),
      fact("Release image", run.release?.image),
      fact("Topology", topology(run)),
      fact("Values", varsText(run.vars)),
      fact("Tests", testCountsText(testCounts(run))),
      fact("Run", `${run.id}, started ${run.startedAt}, rerack ${run.rerackVersion}`),
    ]),
    stepsTable(run),
    (failure || run.message) && "## Cause",
    lines([
      fact("Step", failure && [stepTitle(failure), endingText(failure)].filter(Boolean).join(", ")),
      fact("Hosts", someOf(outcome?.failedHosts ?? [], SHOWN)),
      fact("Cause", diagnosis ? `${diagnosis.summary} (${causeName(diagnosis)})` : (outcome?.message ?? run.message)),
      fact("Fix", diagnosis?.fix),
    ]),
    ...titled("Evidence", evidenceLines(diagnosis?.evidence)),
    ...titled("Lines that no passing run has", evidenceLines(diagnosis?.unusual)),
    ...titled(
      "Lines of passing runs that are missing",
      diagnosis?.missing?.map(({ file, text }) => `${file}: ${text}`) ?? [],
    ),
    ...titled(
      "Failed checks",
      failedChecks.map(({ id, host, message }) => `${id}${host ? ` on ${host}` : ""}: ${message}`),
    ),
    ...titled(
      "Failed tests",
      failedTests.map(({ name, message }) => (message ? `${name}: ${message}` : name)),
    ),
    run.bundle && "The redacted logs are in the run's `bundle.tar.gz`: attach it.",
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

function topology({ hosts = [] }: RunState): string {
  const roles = [...new Set(hosts.map(({ role }) => role))];
  return roles
    .map((role) => hosts.filter((host) => host.role === role))
    .map((group) => `${countOf(group.length, group[0]?.role ?? "host")} (${someOf(group.map(({ name }) => name))})`)
    .join(", ");
}

function stepsTable(run: RunState): Part {
  const rows = run.attempts.flatMap(({ number, steps }) =>
    steps.map(
      (step) =>
        `| ${number} | ${code(stepTitle(step)).replaceAll("|", "\\|")} | ${statusIn(run, step)} | ${formatDuration(secondsIn(run, step))} |`,
    ),
  );
  return (
    rows.length > 0 && lines(["## Steps\n", "| Attempt | Step | Result | Time |", "| --- | --- | --- | --- |", ...rows])
  );
}

function evidenceLines(evidence: EvidenceLine[] = []): string[] {
  return evidence.map((line) => `${line.host ? `${line.host} ` : ""}${placeOf(line)}: ${line.text}`);
}

function titled(title: string, items: string[]): string[] {
  if (items.length === 0) return [];
  const text = [
    ...items.slice(0, SHOWN).map(printable),
    ...(items.length > SHOWN ? [`and ${items.length - SHOWN} more`] : []),
  ].join("\n");
  const fence = `\`\`${backticksFor(text)}`;
  return [`## ${title}`, `${fence}text\n${text}\n${fence}`];
}

function fact(label: string, text: string | undefined): Part {
  return text && `- **${label}:** ${code(text)}`;
}

function code(text: string): string {
  const [plain, ticks] = [printable(text), backticksFor(text)];
  return ticks.length > 1 ? `${ticks} ${plain} ${ticks}` : `\`${plain}\``;
}

/** More than any run of them in the text. */
function backticksFor(text: string): string {
  return `\`${(text.match(/`+/g) ?? []).reduce((longest, run) => (run.length > longest.length ? run : longest), "")}`;
}

function lines(parts: Part[]): string {
  return parts.filter(Boolean).join("\n");
}
