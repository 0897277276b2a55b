import { copyFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { countOf, someOf } from "../../formats/text.ts";
import { messageOf } from "../../model/errors.ts";
import type { Step } from "../../model/plan.ts";
import type { StepContext, StepOutcome } from "../../model/step.ts";
import type { TestCase, TestResults } from "../../model/tests.ts";

const MOST_ARTIFACTS = 10_000;

/** Notes the files that earlier runs have left, which must not pass for this test's. Returns the way to collect its own. */
export async function expectResults(
  step: Step,
  context: StepContext,
): Promise<(outcome: StepOutcome) => Promise<{ results: TestResults; outcome: StepOutcome }>> {
  const { dir } = context.lab.plan;
  const patterns = [...(step.junit ?? []), ...(step.artifacts ?? [])];
  const stamps = async (): Promise<string[]> => (await filesAt(patterns, dir)).map(stampOf);
  const stale = new Set(await context.remember("earlier results", stamps));
  const fresh = async (some: string[] = []): Promise<string[]> =>
    (await filesAt(some, dir)).filter((file) => !stale.has(stampOf(file)));

  return async (outcome) => {
    const files = await fresh(step.junit);
    const read = await Promise.all(files.map((file) => casesIn(file, step, dir)));
    const cases = withoutFlakes(read.flat());
    const failed = cases.filter(({ status }) => status === "failed").map(({ name }) => name);
    const lack = step.junit && cases.length === 0 ? `It reported no test in ${step.junit.join(", ")}.` : undefined;
    const problem = failed.length > 0 ? `${countOf(failed.length, "test")} failed: ${someOf(failed, 3)}` : lack;
    const message = (failed.length === 0 && !outcome.passed && outcome.message) || problem;
    const passed = outcome.passed && problem === undefined;
    // The step itself is the test, where its files do not account for its result.
    if (!step.junit || (!passed && failed.length === 0))
      cases.push({ suite: step.name, name: step.name, status: passed ? "passed" : "failed", message });
    const artifacts = keep(await fresh(step.artifacts), dir, context);
    return { results: { cases, artifacts }, outcome: { ...outcome, passed, message, finding: undefined } };
  };
}

async function filesAt(patterns: string[], cwd: string): Promise<string[]> {
  if (patterns.length === 0) return [];
  const { glob, escapePath } = await import("tinyglobby");
  // A path that is there is meant as it is, even if it holds a bracket.
  const spelt = patterns.map((one) => (statSync(resolve(cwd, one), { throwIfNoEntry: false }) ? escapePath(one) : one));
  return (await glob(spelt, { cwd, absolute: true })).sort();
}

function stampOf(file: string): string {
  return `${statSync(file, { throwIfNoEntry: false })?.ctimeMs} ${file}`;
}

async function casesIn(file: string, step: Step, dir: string): Promise<TestCase[]> {
  const { readJunit } = await import("../../formats/junit.ts");
  try {
    return (await readJunit(file)).map((one) => ({ ...one, suite: one.suite || step.name }));
  } catch (error) {
    const message = `It is not JUnit XML: ${messageOf(error)}`;
    return [{ suite: step.name, name: relative(dir, file), status: "failed", message }];
  }
}

/** OpenShift's suites list a test that passed on a second try twice: once as failed, and once as passed. */
function withoutFlakes(cases: TestCase[]): TestCase[] {
  const keyOf = ({ suite, group, name }: TestCase): string => JSON.stringify([suite, group, name]);
  const passed = new Set(cases.filter(({ status }) => status === "passed").map(keyOf));
  return cases.filter((one) => one.status !== "failed" || !passed.has(keyOf(one)));
}

function keep(files: string[], dir: string, { stepDir, workDir, warn }: StepContext): string[] {
  if (files.length > MOST_ARTIFACTS) warn(`Only the first ${MOST_ARTIFACTS} of ${files.length} artifacts are kept.`);
  return files.slice(0, MOST_ARTIFACTS).flatMap((file) => {
    const name = relative(file.startsWith(`${workDir}/`) ? workDir : dir, file).replace(/^(\.\.\/)+/, "");
    const copy = join(stepDir, "artifacts", name);
    try {
      mkdirSync(dirname(copy), { recursive: true });
      copyFileSync(file, copy);
      return name;
    } catch (error) {
      warn(`The artifact ${name} could not be kept: ${messageOf(error)}`);
      return [];
    }
  });
}
