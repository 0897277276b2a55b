export interface TestCase {
  suite: string;
  /** JUnit's `classname`. */
  group?: string;
  name: string;
  status: "passed" | "failed" | "skipped";
  seconds?: number;
  message?: string;
  text?: string;
}

/** What one test step has left. */
export interface TestResults {
  cases: TestCase[];
  /** The files that were kept, below `artifacts/` in the step's folder. */
  artifacts: string[];
}

export type TestCounts = Record<TestCase["status"], number>;

export function countTests(cases: TestCase[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of cases) counts[status] += 1;
  return counts;
}
