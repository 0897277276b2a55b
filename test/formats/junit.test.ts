import fc from "fast-check";
import { expect, test } from "vitest";
import { readJunit } from "../../src/formats/junit.ts";
import { sandbox } from "../support/sandbox.ts";

const escaped = (text) => text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
const INNER = { passed: "<system-out>failure</system-out>", failed: "<error/>", skipped: "<skipped/>" };

test("any cases come back with their names and results, however their suites are nested", async () => {
  const box = sandbox();
  const cases = fc.array(
    fc.record({ name: fc.string(), status: fc.constantFrom(...Object.keys(INNER)), isNested: fc.boolean() }),
  );
  await fc.assert(
    fc.asyncProperty(cases, async (written) => {
      const xml = written.map(({ name, status, isNested }) => {
        const one = `<testcase name="${escaped(name)}">${INNER[status]}</testcase>`;
        return isNested ? `<testsuite name="inner">${one}</testsuite>` : one;
      });
      const read = await readJunit(box.write("a.xml", `<testsuite name="outer">${xml.join("\n")}</testsuite>`));
      expect(read).toMatchObject(
        written.map(({ name, status, isNested }) => ({ name, status, suite: isNested ? "inner" : "outer" })),
      );
    }),
    { seed: 16, numRuns: 50 },
  );
});
