import { countOf } from "../../formats/text.ts";
import { type RunState, testCases, testCounts, testExecutions } from "../../model/run-state.ts";
import type { TestCase } from "../../model/tests.ts";
import { type Content, markup } from "../markup.ts";
import { testCountsText } from "../wording.ts";
import { badge, details, section, table } from "./page.ts";

const OPEN_FAILURES = 20;
const LISTED = 1000;

export function testsSection(run: RunState): Content {
  const counts = testCountsText(testCounts(run));
  if (!counts) return undefined;
  const cases = testCases(run);
  const failed = cases.filter(({ status }) => status === "failed");
  const rest = [...failed.slice(OPEN_FAILURES), ...cases.filter(({ status }) => status !== "failed")];
  const artifacts = testExecutions(run.attempts.at(-1)).flatMap(({ dir, tests }) =>
    (tests?.artifacts ?? []).map((name) => `${dir}/artifacts/${name}`),
  );
  const files = artifacts.slice(0, LISTED).map((name) => markup`<li><code>${name}</code></li>`);
  return section(
    "Tests",
    markup`<p class="lead">${counts}</p>`,
    failed.length > 0 && casesTable(failed.slice(0, OPEN_FAILURES)),
    rest.length > 0 &&
      details(listing(rest.length, failed.length > 0 ? "other test" : "test"), casesTable(rest.slice(0, LISTED))),
    artifacts.length > 0 &&
      details(`${listing(artifacts.length, "artifact")} in the bundle`, markup`<ul>${files}</ul>`),
  );
}

function listing(count: number, noun: string): string {
  return `${count > LISTED ? `The first ${LISTED} of ` : ""}${countOf(count, noun)}`;
}

function casesTable(cases: TestCase[]): Content {
  const rows = cases.map(({ status, suite, name, message, text }) => [
    badge(status),
    markup`${name} <span class="muted">${suite !== name && suite}</span>${message && markup`<small>${message}</small>`}${text && markup`<pre>${text}</pre>`}`,
  ]);
  return table(["status", "text"], rows);
}
