import { someOf } from "../formats/text.ts";
import type { LoopState, RunSummary } from "../model/loop.ts";
import { lastFailure, type RunState, type StepState, secondsOf, testCases } from "../model/run-state.ts";
import { type CheckGroup, groupChecks } from "./check-groups.ts";
import { renderDiagnosis } from "./diagnosis-text.ts";
import { type Markup, markup } from "./markup.ts";
import { endingText, placeOf, secondsIn, statusIn, stepTitle, varsText, verdictText } from "./wording.ts";

interface TestCase {
  /** Default: the suite's name. */
  group?: string;
  name: string;
  seconds?: number;
  problem?: { kind: "failure" | "error" | "skipped"; message: string; type?: string; text?: string };
  output?: string;
}

interface Suite {
  name: string;
  startedAt: string;
  properties?: Record<string, string>;
  cases: TestCase[];
}

/** One case for each check and each step. Only a step's last execution counts, so a run that passed has no failure. */
export function renderJunit(run: RunState): string {
  const checks = checkCases(groupChecks(run.checks));
  const steps = stepCases(run);
  const isExplained =
    lastFailure(run)?.phase === "tests" ||
    [...checks, ...steps].some(({ problem }) => problem && problem.kind !== "skipped");
  if (run.status !== "passed" && !isExplained)
    steps.push({ name: "run", problem: { kind: "error", message: run.message ?? `${run.name} ${verdictText(run)}` } });
  const { startedAt } = run;
  return renderSuites(run.name, [
    { name: `${run.name}.checks`, startedAt, cases: checks },
    {
      name: `${run.name}.steps`,
      startedAt,
      properties: { ...run.vars, "rerack.run": run.id, ...buildProperties(run) },
      cases: steps,
    },
    ...testSuites(run),
  ]);
}

/** One case for each run, and one for a loop that broke off although they all passed. */
export function renderLoopJunit(loop: LoopState): string {
  const properties = { "rerack.loop": loop.id };
  const cases = loop.runs.map(runCase);
  if ((loop.status === "failed" || loop.status === "interrupted") && !cases.some(({ problem }) => problem))
    cases.push({ name: "loop", problem: { kind: "error", type: loop.status, message: loop.reason ?? loop.status } });
  return renderSuites(loop.name, [{ name: `${loop.name}.loop`, startedAt: loop.startedAt, properties, cases }]);
}

function buildProperties({ release, lastPassed }: RunState): Record<string, string> {
  return {
    ...(release && { "rerack.release": release.version, "rerack.releaseImage": release.image }),
    ...(lastPassed && { "rerack.lastPassed": lastPassed }),
  };
}

function checkCases(groups: CheckGroup[]): TestCase[] {
  return [...new Set(groups.map(({ id }) => id))].map((name) => {
    const own = groups.filter(({ id }) => id === name);
    const text = own.map(checkText).join("\n");
    const message = own[0]?.message ?? "";
    if (own[0]?.status === "fail") return { name, problem: { kind: "failure", type: "check", message, text } };
    if (own.every(({ status }) => status === "skip")) return { name, problem: { kind: "skipped", message } };
    return { name, output: text };
  });
}

function checkText(group: CheckGroup): string {
  const parts = [group.status, someOf(group.hosts, 50), placeOf(group), group.message];
  return parts.filter(Boolean).join(": ") + (group.fix ? `\nFix: ${group.fix}` : "");
}

function stepCases(run: RunState): TestCase[] {
  const latest = new Map(run.attempts.at(-1)?.steps.map((step) => [step.stepId, step]));
  const failures = run.attempts.flatMap(({ number, steps }) =>
    steps.filter(({ status }) => status === "failed").map((step) => ({ number, step })),
  );
  const uses = new Map<string, number>();
  // A test step that has reported stands for its cases.
  const shown = run.outline.filter(({ id }) => !latest.get(id)?.tests);
  return shown.map((outline): TestCase => {
    // CI servers merge cases of the same name.
    const title = stepTitle(outline);
    uses.set(title, (uses.get(title) ?? 0) + 1);
    const name = uses.get(title) === 1 ? title : `${title} (${uses.get(title)})`;
    const step = latest.get(outline.id);
    if (!step) return { name, problem: { kind: "skipped", message: "not run" } };
    const output = failures
      .filter((failure) => failure.step.stepId === outline.id && failure.step !== step)
      .map((failure) => `Failed earlier, in attempt ${failure.number}: ${failureMessage(failure.step)}`)
      .join("\n");
    return { name, seconds: secondsIn(run, step), problem: stepProblem(run, step), output };
  });
}

function testSuites(run: RunState): Suite[] {
  const suites = new Map<string, Suite>();
  for (const { suite: title, group, name, status, seconds, message = status, text } of testCases(run)) {
    const suite = suites.get(title) ?? { name: title, startedAt: run.startedAt, cases: [] };
    suites.set(title, suite);
    const kind = status === "failed" ? "failure" : "skipped";
    suite.cases.push({ group, name, seconds, problem: status === "passed" ? undefined : { kind, message, text } });
  }
  return [...suites.values()];
}

function stepProblem(run: RunState, step: StepState): TestCase["problem"] {
  const status = statusIn(run, step);
  if (status === "passed") return undefined;
  if (step.phase === "finally") return { kind: "skipped", message: "it failed, which does not change the verdict" };
  if (run.status === "passed") return { kind: "skipped", message: "passed over by resume --from" };
  if (status !== "failed") return { kind: "error", type: status, message: status };
  const { diagnosis, outcome } = step;
  const text = [endingText(step), outcome?.message, diagnosis && renderDiagnosis(diagnosis, {})];
  const message = failureMessage(step);
  return { kind: "failure", type: diagnosis?.category ?? "unknown", message, text: text.filter(Boolean).join("\n") };
}

function failureMessage(step: StepState): string {
  return step.diagnosis?.summary ?? step.outcome?.message ?? endingText(step) ?? "failed";
}

function runCase(run: RunSummary, index: number): TestCase {
  const name = `run ${index + 1} ${varsText(run.vars)}`.trim();
  const seconds = run.finishedAt ? secondsOf(run) : 0;
  const facts = {
    Run: run.id,
    Build: run.release?.version,
    Step: run.failedStep,
    Hosts: run.failedHosts?.join(", "),
    Bundle: run.bundle,
  };
  const text = Object.entries(facts)
    .flatMap(([label, value]) => (value ? [`${label}: ${value}`] : []))
    .join("\n");
  if (run.status === "passed") return { name, seconds, output: text };
  const kind = run.status === "failed" ? "failure" : "error";
  return {
    name,
    seconds,
    problem: { kind, type: run.category ?? run.status, message: run.summary ?? run.status, text },
  };
}

function renderSuites(name: string, suites: Suite[]): string {
  const shown = suites.filter(({ cases }) => cases.length > 0);
  return markup`<?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="${name}" ${totals(shown.flatMap(({ cases }) => cases))}>
    ${shown.map(suiteXml)}</testsuites>
  `.source;
}

function totals(cases: TestCase[]): Markup {
  const count = (kind: string): number => cases.filter(({ problem }) => problem?.kind === kind).length;
  const time = cases.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3);
  return markup`tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}" time="${time}"`;
}

function suiteXml({ name, startedAt, properties = {}, cases }: Suite): Markup {
  const pairs = Object.entries(properties).map(([key, value]) => markup`<property name="${key}" value="${value}"/>`);
  return markup`<testsuite name="${name}" timestamp="${startedAt.slice(0, 19)}" ${totals(cases)}>
    ${pairs.length > 0 && markup`<properties>${pairs}</properties>\n`}${cases.map((one) => caseXml(name, one))}</testsuite>
  `;
}

function caseXml(suite: string, { group, name, seconds = 0, problem, output }: TestCase): Markup {
  const type = problem?.type && markup` type="${problem.type}"`;
  const verdict =
    problem && markup`<${problem.kind} message="${problem.message}"${type}>${problem.text}</${problem.kind}>`;
  const printed = output && markup`<system-out>${output}</system-out>`;
  return markup`<testcase classname="${group ?? suite}" name="${name}" time="${seconds.toFixed(3)}">${verdict}${printed}</testcase>\n`;
}
