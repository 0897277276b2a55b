import { expect, test } from "vitest";
import { fillBlocks, staleDocs } from "../../scripts/docs/stale-docs.js";

const page = (name, body) => `Before\n<!-- generated: ${name} -->\n${body}<!-- /generated -->\nAfter\n`;

test("the generated parts of the manual are current", () => {
  const stale = staleDocs().map(({ file }) => file);
  expect(stale, "run: npm run docs").toEqual([]);
});

test.for([
  ["checks", /^\| `tool-found` \| input \| \w/m],
  ["commands", /^\| `--dry-run` \| run, clean, prune \| \w/m],
  ["plan-keys", /^\| `retry\.repeats` \| `2` \| \w/m],
  ["steps", /^\| `become`, beside `command` \|/m],
])("the %s block is filled from the source, and the page around it stays", ([name, row]) => {
  const filled = fillBlocks(page(name, "stale\n"));
  expect(filled.replace(/ +/g, " ")).toMatch(row);
  expect(filled.replace(/(?<=-->\n)\n\|.*\|\n\n/s, "")).toBe(page(name, ""));
});

test("a block of no known name is an error", () => {
  expect(() => fillBlocks(page("cheks", ""))).toThrow("no generated block is named cheks");
});
