import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const PLAN = "version: 1\n# A comment.\nsteps:\n  - command: [mkdir, café]\n";

test.for([
  ["Latin-1", Buffer.from(PLAN, "latin1"), 4, "Latin-1"],
  ["UTF-16 without a mark", Buffer.from(PLAN, "utf16le"), 1, "UTF-16 without a byte order mark"],
])("a plan in %s is refused, with its line and the fix", async ([, bytes, line, cause]) => {
  const { exitCode, json } = await sandbox({ "rerack.yaml": bytes }).json(["run"]);
  expect([exitCode, json.problems]).toMatchObject([2, [{ line, message: expect.stringContaining(cause) }]]);
  expect(json.error).toContain("Save the file as UTF-8.");
});

test("a password file in Latin-1 is refused, not sent to a host misread", async () => {
  const plan = { version: 1, ssh: { password: { file: "word" } }, steps: [{ command: ["true"] }] };
  const { exitCode, json } = await sandbox({ "rerack.yaml": plan, word: Buffer.from("café-1234", "latin1") }).json([
    "run",
  ]);
  expect([exitCode, json.error]).toEqual([2, expect.stringContaining("word is not UTF-8 text")]);
});
