import { expect, test } from "vitest";
import { commandTable } from "../../src/cli/parse/command-table.ts";
import { sandbox } from "../support/sandbox.ts";

test.for([
  [["rnu"], "Did you mean run"],
  [["run", "--dryrun"], "Did you mean --dry-run"],
  [["run", "--attempts", "0"], "whole number of 1 or more"],
  [["run", "--set", "hunter2-secret"], "NAME=VALUE"],
  [["run"], "rerack init"],
  [["run", "missing.yaml"], "missing.yaml: there is no such file"],
  [["loop", "--for", "12"], "such as 90s"],
  [["check", "."], "no plan or install config"],
  [["show"], "no runs"],
  [["show", "../../etc"], "no run or loop"],
  [["runs", "--category", "dsn"], 'Did you mean "dns"'],
  [[], "Name a command"],
])("%j is exit 2, and says %j", async ([args, message]) => {
  const { exitCode, stdout, stderr } = await sandbox().rerack(args);
  expect([exitCode, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/hunter2|\n\s+at /);
});

test("an error is one JSON document under --json", async () => {
  const { json } = await sandbox({ "rerack.yaml": "version: 1\nsteps: 3\n" }).json(["run"]);
  expect(json.problems).toEqual([
    { file: "rerack.yaml", line: 2, message: expect.stringContaining("expected a list") },
  ]);
});

test("every command's help ends in an example of that command", async () => {
  const box = sandbox();
  for (const { usage } of commandTable()) {
    const [name] = usage.split(" ");
    expect((await box.rerack(["help", name])).stdout).toMatch(new RegExp(`Example:\\n.*rerack .*${name}`));
  }
});
