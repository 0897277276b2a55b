// Each release writes what it stores, and today's build opens it and goes on with it.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fault, held, note, outline, planBox } from "../support/plans.ts";
import { ROOT, sandbox, until } from "../support/sandbox.ts";

/** The commit of each released version of the formats. */
const RELEASES = ["b90e7ee"];

describe.each(RELEASES)("what release %s stored", (commit) => {
  const checkout = mkdtempSync(join(tmpdir(), "rerack-release-"));
  afterAll(() => rmSync(checkout, { recursive: true, force: true }));
  beforeAll(async () => {
    const archive = execFileSync("git", ["archive", commit], { cwd: ROOT, maxBuffer: 2 ** 28 });
    execFileSync("tar", ["-x"], { cwd: checkout, input: archive });
    await execa("npm", ["ci", "--ignore-scripts", "--prefer-offline", "--no-audit"], { cwd: checkout });
    await execa(process.execPath, ["scripts/bundle.js"], { cwd: checkout });
  });

  function released(box, args) {
    const options = { cwd: box.dir, env: box.env, extendEnv: false, reject: false, stdin: "ignore" };
    const child = execa(process.execPath, [join(checkout, "bin/rerack.js"), ...args], options);
    onTestFinished(() => void child.kill("SIGKILL"));
    return child;
  }
  const releasedJson = async (box, args) => JSON.parse((await released(box, ["--json", ...args])).stdout);
  const dayTwo = note("day2", `[ -e mended ] || [ $V = good ] || ${fault("stop")}`, { env: { V: "${V}" } });

  test("the plans that its init writes have the same steps today", async () => {
    const { templates } = await releasedJson(sandbox(), ["init"]);
    expect(templates.length).toBeGreaterThan(5);
    for (const { name } of templates) {
      const box = sandbox();
      await released(box, ["init", name, "new"]);
      for (const [, variable] of box.read("new/rerack.yaml").matchAll(/env: (\w+) /g)) box.env[variable] = "made-up-1";
      const args = ["run", "--dry-run", "--offline", "new"];
      const ids = ({ steps }) => steps.map(({ id, name: title }) => `${id} ${title}`);
      expect(ids((await box.json(args)).json), name).toEqual(ids(await releasedJson(box, args)));
    }
  });

  test("a loop, its runs and a bundle give all the JSON that they gave then, and a failed run goes on", async () => {
    const box = planBox({ cleanup: [note("clean")], steps: [note("install"), dayTwo] });
    const loop = await releasedJson(box, ["loop", "--yes", "--count", "2", "--vary", "V=good,bad"]);
    const failed = await releasedJson(box, ["show", loop.runs[1].id]);
    expect(failed.status).toBe("failed");
    for (const args of [["runs"], ["show", loop.id], ...loop.runs.map(({ id }) => ["show", id])])
      expect((await box.json(args)).json, args.join(" ")).toMatchObject(await releasedJson(box, args));
    const { json: cause } = await box.json(["diagnose", "--signatures", "signatures", failed.bundle]);
    expect(cause).toMatchObject({ id: "lab-stop", evidence: [{ text: "lab fault: stop" }] });
    for (const { id } of [loop, failed]) {
      await box.rerack(["report", id, "--out", id]);
      expect(box.read(`${id}/report.html`)).toContain("The lab reported a fault of kind stop.");
    }
    box.write("mended", "");
    const { json } = await box.json(["resume", failed.id, "--yes", "--from", "day2"]);
    expect(outline(json)).toEqual(["clean:passed install:passed day2:failed day2:passed"]);
  });

  test.for([
    [["run"], 1],
    [["loop", "--count", "2"], 2],
  ])("a killed %j keeps its hosts, and its tool is picked up and not started again", async ([command, runs]) => {
    const hosts = [{ name: "node", address: "127.0.0.1", ssh: { port: 1 } }];
    const box = planBox({ hosts, steps: [note("first"), held("install"), note("last")] });
    const first = released(box, [...command, "--no-checks"]);
    await until(() => existsSync(box.path("install.pid")));
    first.kill("SIGKILL");
    await first;
    expect((await box.json(["show"])).json.status).toBe("interrupted");
    expect((await box.json(["run", "--no-checks"])).exitCode).toBe(78);
    box.write("go", "0");
    expect((await box.json(["resume"])).json.status).toBe("passed");
    expect(box.trace()).toEqual(Array(runs).fill(["first", "install", "last"]).flat());
  });
});
