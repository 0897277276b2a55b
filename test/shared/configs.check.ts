// The sample configs, with what a real installer said of each and what `rerack check --offline` must say.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checksOf } from "../checks/support.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

const FOLDER = join(ROOT, "../shared/installer/configs");
/** Whether these are mistakes depends on the release, the subcommand, DNS or the workstation. */
const UNCERTAIN = /^(006|059|078|087|090|123)-/;

function rowsOf(name) {
  const [header, ...rows] = readFileSync(join(FOLDER, name), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

const verdicts = rowsOf("verdicts.tsv");

/** A sandbox whose PATH holds no installer, or one that repeats the recorded verdict. */
function boxFor(file, hasInstaller) {
  const { message, exit_code: exitCode } = verdicts.find((row) => row.file === file);
  const level = { 0: "warning", 1: "fatal", 3: "error" }[exitCode];
  const box = sandbox({ said: message ? `level=${level} msg=${message.replace(/^warning: /, "")}\n` : "" });
  const script = `#!/bin/sh
    [ "$1" = version ] && printf 'openshift-install v4.15.0\\nrelease architecture amd64\\n' && exit
    /bin/cat '${box.path("said")}' >&2
    exit ${exitCode}`;
  if (hasInstaller) box.write("bin/openshift-install", script);
  box.env.PATH = box.path("bin");
  return box;
}

describe.each([false, true])("with an installer: %s", (hasInstaller) => {
  test.each(rowsOf("expected.tsv"))("$file is a $expected", async ({ file, expected }) => {
    const { exitCode, json } = await boxFor(file, hasInstaller).json(["check", "--offline", join(FOLDER, file)]);
    const faults = json.checks.filter(({ status }) => status === "warn" || status === "fail");
    if (expected !== "flag") expect(exitCode, JSON.stringify(faults)).toBe(expected === "fail" ? 1 : 0);
    if (expected !== "pass")
      expect(faults).toContainEqual(expect.objectContaining({ line: expect.any(Number), fix: expect.any(String) }));
    expect(json.checks.find(({ id }) => id === "openshift-installer").status === "skip").toBe(!hasInstaller);
  });

  const rejected = verdicts.filter(
    ({ verdict, file }) => verdict === "reject" && !file.startsWith(hasInstaller ? "090" : "123"),
  );
  test.each(rejected)("$file is rejected", async ({ file }) => {
    const results = await checksOf(boxFor(file, hasInstaller), join(FOLDER, file));
    const status = !hasInstaller && UNCERTAIN.test(file) ? "warn" : "fail";
    const place = file.startsWith("123") ? {} : { line: expect.any(Number) };
    expect(results).toContainEqual(expect.objectContaining({ status, ...place }));
    expect(JSON.stringify(results)).not.toMatch(/FAKE-|bGFidXNlcjpGQUtF/);
  });
});
