import { createReadStream } from "node:fs";
import { SaxesParser } from "saxes";
import type { TestCase } from "../model/tests.ts";

const LONGEST_TEXT = 4000;

/** The cases of a JUnit file, in any nesting of suites. Throws where it is not XML, or holds no suite. */
export async function readJunit(file: string): Promise<TestCase[]> {
  const parser = new SaxesParser();
  const cases: TestCase[] = [];
  const suites: string[] = [];
  let [open, explained]: (TestCase | undefined)[] = [];
  let hasSuite = false;
  const keep = (text: string): void => {
    if (explained)
      explained.text = (explained.text ?? "").length > LONGEST_TEXT ? explained.text : (explained.text ?? "") + text;
  };
  // Suites copy terminal output into their files, with characters that XML forbids.
  parser.on("error", (error) => {
    if (!/disallowed character|character entity/.test(error.message)) throw error;
  });
  parser.on("text", keep);
  parser.on("cdata", keep);
  parser.on("opentag", ({ name, attributes }) => {
    const { name: title = "", classname, time, message } = attributes as Record<string, string | undefined>;
    hasSuite ||= name.startsWith("testsuite");
    if (name === "testsuite") suites.push(title);
    else if (name === "testcase") {
      const seconds = Number(time) >= 0 ? Number(time) : undefined;
      open = { suite: suites.at(-1) ?? "", group: classname || undefined, name: title, status: "passed", seconds };
      cases.push(open);
    } else if (open && (name === "failure" || name === "error")) {
      explained = Object.assign(open, { status: "failed" as const, message: message && clip(message) });
    } else if (open?.status === "passed" && name === "skipped") open.status = "skipped";
  });
  parser.on("closetag", ({ name }) => {
    if (explained?.text) explained.text = clip(explained.text.trim());
    explained = undefined;
    if (name === "testsuite") suites.pop();
    else if (name === "testcase") open = undefined;
  });
  for await (const chunk of createReadStream(file, "utf8")) parser.write(chunk);
  parser.close();
  if (!hasSuite) throw new Error("it holds no testsuite");
  return cases;
}

/** Cut between words, as half a secret would not be recognised. */
function clip(text: string): string {
  return text.length <= LONGEST_TEXT
    ? text
    : `${text.slice(0, Math.max(0, text.slice(0, LONGEST_TEXT).search(/\s\S*$/)))} ...`;
}
