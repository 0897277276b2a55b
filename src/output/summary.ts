import { join } from "node:path";
import { recapLines } from "../formats/recap.ts";
import { printable, quoteCommand, someOf } from "../formats/text.ts";
import { formatDuration } from "../formats/units.ts";
import type { Diagnosis, EvidenceLine } from "../model/diagnosis.ts";
import type { HostCapture } from "../model/evidence.ts";
import {
  type AttemptState,
  lastFailure,
  type RunState,
  type StepState,
  stepToResume,
  testCounts,
} from "../model/run-state.ts";
import { checkCountsText } from "./check-groups.ts";
import { failedCheckBlocks, overruleLines } from "./checks-text.ts";
import { diagnosisFields } from "./diagnosis-text.ts";
import { type Cell, clipMiddle, type Field, joinBlocks, type Paragraph, renderFields, renderTable } from "./layout.ts";
import { type Destination, STATUS_TONES, type Style, styleFor } from "./style.ts";
import {
  briefly,
  buildText,
  causeName,
  endingText,
  localTime,
  secondsIn,
  statusIn,
  stepTitle,
  stopReason,
  testCountsText,
  varsText,
  verdictText,
  warningsOf,
} from "./wording.ts";

const EVIDENCE_LINES = 3;
const LONGEST_MESSAGE = 300;

/** How a run ended, and what to do about it. */
export function renderSummary(run: RunState, stream: Destination = process.stdout, isBrief = false): string {
  const style = styleFor(stream);
  const headline = style.paint(
    STATUS_TONES[run.status],
    style.paint("bold", printable(`${run.name} ${verdictText(run)}`)),
  );
  if (run.status === "passed") {
    // At a terminal the live list took the place of a wrapped tool's output.
    const logs = logsField(run, run.wrapped && stream.isTTY ? run.attempts.at(-1)?.steps.at(-1) : undefined, style);
    return joinBlocks([
      headline,
      ...renderFields(
        [["Build", buildText(run)], ["Tests", testCountsText(testCounts(run))], ...fileFields(run, style), logs],
        style,
        run.kubeconfig ? 12 : 10,
      ),
    ]);
  }

  const isUntouched = run.status === "refused" && run.attempts.every(({ steps }) => steps.length === 0);
  const step = run.status === "running" ? undefined : (lastFailure(run) ?? openStep(run));
  const fields: Field[] = [
    ...(step ? failureFields(isBrief ? briefly(step) : step, style) : []),
    ["Build", buildText(run)],
    ["Tests", testCountsText(testCounts(run))],
    ["Stopped", stopReason(run, step)],
    ...fileFields(run, style),
    logsField(run, step, style),
    nextCommand(run),
    holdField(run),
  ];
  return joinBlocks(
    [headline + (isUntouched ? ". Nothing was changed." : "")],
    ...failedCheckBlocks(run.checks, style),
    renderFields(fields, style),
    overruleLines(run.checks),
  );
}

/** The whole run for `show`: its attempts and steps, then the summary. */
export function renderRun(run: RunState, stream: Destination = process.stdout): string {
  const style = styleFor(stream);
  const facts: Field[] = [
    ["Run", run.id],
    ["Plan", run.planFile && whole(style.path(run.planFile))],
    ["Loop", run.loopId],
    ["Values", varsText(run.vars)],
    ["Started", localTime(run.startedAt)],
    ["Folder", whole(style.path(run.dir))],
    ["Checks", checkCountsText(run.checks)],
    ["Warnings", ...warningsOf(run).map((text): Paragraph => ({ text, tone: "yellow" }))],
  ];
  const attempts = run.attempts.map((attempt) => attemptLines(run, attempt, style));
  const recaps = (run.attempts.at(-1)?.steps ?? []).flatMap(({ name, outcome }) =>
    outcome?.recap?.length
      ? [
          [
            style.paint("bold", printable(`Recap of ${name}`)),
            ...recapLines(outcome.recap).map((line) => `  ${printable(line)}`),
          ],
        ]
      : [],
  );
  return `${joinBlocks(renderFields(facts, style), ...attempts, ...recaps)}\n${renderSummary(run, stream)}`;
}

function attemptLines(run: RunState, attempt: AttemptState, style: Style): string[] {
  const rows = attempt.steps.map((step): Cell[] => {
    const status = statusIn(run, step);
    const { stage, detail } = step.progress;
    const notes =
      status === "running" ? [stage, detail] : [endingText(step), step.diagnosis && causeName(step.diagnosis)];
    return [
      "",
      { text: status, tone: STATUS_TONES[status] },
      stepTitle(step),
      formatDuration(secondsIn(run, step)),
      { text: notes.filter(Boolean).join(", "), tone: "dim" },
    ];
  });
  const title = `Attempt ${attempt.number}: ${statusIn(run, attempt)}, ${formatDuration(secondsIn(run, attempt))}`;
  return [style.paint("bold", title), ...renderTable(rows, style, [2, 4])];
}

/** The step in which a run was killed. */
function openStep(run: RunState): StepState | undefined {
  return run.attempts.at(-1)?.steps.find(({ status }) => status === "running");
}

function failureFields(step: StepState, style: Style): Field[] {
  const { outcome, diagnosis, progress } = step;
  const ending = endingText(step);
  const isRepeated = outcome?.message === diagnosis?.summary || step.status !== "failed";
  return [
    [
      "Step",
      ending ? `${step.name} (${ending})` : step.name,
      isRepeated ? undefined : clipMiddle(outcome?.message ?? "", LONGEST_MESSAGE),
    ],
    ["Task", outcome?.place && whole(style.path(outcome.place))],
    ["Reached", progress.stage],
    ["Awaited", someOf(progress.awaiting ?? [], 8)],
    ["Hosts", someOf(outcome?.failedHosts ?? [], 8)],
    ...(diagnosis && step.status === "failed" ? diagnosisFields(shortened(diagnosis, step), style) : []),
    ["No logs", ...missedHosts(step.captured ?? [])],
  ];
}

/** A host that refused says more than one that is silent. */
function missedHosts(captured: HostCapture[]): (string | undefined)[] {
  const missed = captured.filter(({ status }) => status === "unreachable");
  const silent = missed.filter(({ fix }) => !fix).map(({ name }) => name);
  const [first, ...alike] = missed.filter(({ fix }) => fix);
  return [
    silent.length > 0 ? `${someOf(silent)} could not be reached` : undefined,
    first && `${first.name}: ${first.reason}. ${first.fix}`,
    alike.length > 0 ? `Also refused: ${someOf(alike.map(({ name }) => name))}` : undefined,
  ];
}

/** The summary names the step's folder once, as Logs. */
function shortened(diagnosis: Diagnosis, { dir }: StepState): Diagnosis {
  const fromStep = (line: EvidenceLine): EvidenceLine => ({
    ...line,
    file: line.file.startsWith(`${dir}/`) ? line.file.slice(dir.length + 1) : line.file,
  });
  const evidence = diagnosis.evidence.slice(0, EVIDENCE_LINES);
  const isQuoted = (one: EvidenceLine): boolean =>
    evidence.some(({ file, line }) => file === one.file && line === one.line);
  const unusual = diagnosis.unusual?.filter((line) => !isQuoted(line)).map(fromStep);
  return { ...diagnosis, evidence: evidence.map(fromStep), unusual };
}

function fileFields(run: RunState, style: Style): Field[] {
  const path = (file: string | undefined): Paragraph | undefined => (file ? whole(style.path(file)) : undefined);
  return [
    ["Kubeconfig", run.status === "passed" ? path(run.kubeconfig) : undefined],
    ["Bundle", path(run.bundle), run.bundleProblem && { text: run.bundleProblem, tone: "yellow" }],
    ["Report", run.status === "refused" ? undefined : path(run.report)],
  ];
}

function logsField(run: RunState, step: StepState | undefined, style: Style): Field {
  return ["Logs", step && whole(style.path(join(run.dir, step.dir)))];
}

function nextCommand(run: RunState): Field {
  if (run.status === "running") return ["Follow", whole(`rerack show --follow ${run.id}`)];
  if (run.status === "interrupted") return ["Resume", whole(`rerack resume ${run.loopId ?? run.id}`)];
  if (lastFailure(run)?.phase === "tests")
    return ["Again", whole(quoteCommand(["rerack", "run", "--only", "tests", run.planFile ?? "."]))];
  // Starting again at a later step saves time only where earlier ones have passed.
  const from = stepToResume(run);
  const isLater = run.outline.findIndex(({ id }) => id === from) > 0;
  const { hostsLeft, recap = [] } = lastFailure(run)?.outcome ?? {};
  const sparesHosts = hostsLeft && recap.some(({ host }) => !hostsLeft.includes(host));
  return [
    "Resume",
    isLater ? whole(`rerack resume ${run.id} --from ${from}`) : undefined,
    sparesHosts ? whole(`rerack resume ${run.id} --failed-hosts`) : undefined,
  ];
}

function holdField({ status, heldUntil, locksHosts, lostLock, planFile, vars }: RunState): Field {
  const plan = [planFile ?? ".", ...Object.entries(vars).flatMap(([name, value]) => ["--set", `${name}=${value}`])];
  if (heldUntil)
    return [
      "Held",
      `until ${localTime(heldUntil)}`,
      whole(quoteCommand(["rerack", "free", ...(planFile ? plan : [])])),
    ];
  const canBeHeld = status === "failed" && locksHosts && planFile && !lostLock;
  return ["Hold", canBeHeld ? whole(quoteCommand(["rerack", "hold", ...plan, "--for", "1d"])) : undefined];
}

function whole(text: string): Paragraph {
  return { text, whole: true };
}
