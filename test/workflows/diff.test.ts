import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { findRun } from "../../src/workflows/diff.ts";
import { server } from "../evidence/helpers.ts";
import { planBox, shell } from "../support/plans.ts";
import { needsRoot } from "../support/sandbox.ts";

const SECRET = "tangerine-walrus";

test("a failed run is held against a pass that retention has removed", async () => {
  const steps = [{ name: "install", command: ["sh", "install.sh"], env: { LAB_PASSWORD: "${LAB_PASSWORD}" } }];
  const script = (...lines) => ['echo "start $$ with $LAB_PASSWORD"', ...lines].join("\n");
  const box = planBox(
    { steps },
    { "install.sh": script("echo node is ready; echo all done") },
    { LAB_PASSWORD: SECRET },
  );
  const passed = (await box.json(["run"])).json;
  expect((await box.json(["diff"])).json.error).toContain("did not pass before");

  box.write("install.sh", script('echo "node is not ready <x> $LAB_PASSWORD"; exit 1'));
  box.write("rerack.yaml", box.read("rerack.yaml").replace('"version": 1,', '$&\n  "retention": { "runs": 1 },'));
  const { stdout, stderr } = await box.rerack(["run", "--set", "FLAVOUR=b"]);
  expect(existsSync(passed.dir)).toBe(false);
  const failed = (await box.json(["show"])).json;
  const text = "node is not ready <x> [REDACTED]";
  const missing = ["node is ready", "all done"].map((line) => ({ file: "stdout.log", text: line }));
  const unusual = [{ file: "attempt-1/steps/01-install/stdout.log", line: 2, text }];
  expect(failed.attempts[0].diagnosis).toMatchObject({ unusual, missing });
  expect(stdout + stderr).toMatch(/Missing +node is ready\n +all done/);
  expect(readFileSync(failed.report, "utf8")).toMatch(/Unusual.*not ready &lt;x&gt;.*Missing.*all done/s);
  expect((await box.rerack(["report", "--markdown"])).stdout).toMatch(/no passing run has.*not ready.*all done/s);

  const diff = (await box.json(["diff"])).json;
  expect(diff).toMatchObject({
    before: { id: passed.id, status: "passed" },
    after: { id: failed.id, status: "failed" },
    build: [],
    values: [{ name: "FLAVOUR", after: "b" }],
    configs: [{ name: "rerack.yaml", before: "", after: '  "retention": { "runs": 1 },' }, { name: "install.sh" }],
    steps: [{ name: "install", before: expect.stringMatching(/^passed/), after: expect.stringMatching(/^failed/) }],
    lines: { added: [{ step: "install", file: "stdout.log", line: 2, text }], gone: missing },
  });
  expect((await box.rerack(["diff", failed.id, passed.id])).stdout).toMatch(/New lines.*\+ all done.*Gone.*- node/s);
  const again = (await box.json(["diagnose", failed.bundle, "--baseline", passed.id])).json;
  expect(again).toMatchObject({ unusual: [{ line: 2, text }], missing });

  const [digest, ...more] = readdirSync(join(box.state, "digests"), { recursive: true }).filter((name) =>
    name.endsWith(".gz"),
  );
  expect(more).toEqual([]);
  expect(String(gunzipSync(readFileSync(join(box.state, "digests", digest))))).not.toContain(SECRET);
});

test("an id that fits two runs is refused, though only one of them passed", async () => {
  const box = planBox({ vars: { V: "" }, steps: [{ command: ["${V}"] }] });
  const { runs } = (await box.json(["loop", "--no-checks", "--count", "2", "--vary", "V=true,false"])).json;
  expect(() => findRun(box.state, runs[0].id.slice(0, 2))).toThrow("fits both");
});

test("a host's journal is held against what it logged in a pass", async (context) => {
  needsRoot(context, "for a machine with its own journald");
  const sshd = await server({ hostname: "n1", journald: true, user: { name: "core" } });
  const log = 'while read -r line; do echo "$line" | systemd-cat -t gizmod; done <<END\n${SAID}\nEND\nsleep 1';
  const steps = [
    { "wait-for-ssh": { hosts: "all" } },
    { name: "log", hosts: "all", command: ["sh", "-c", log.replace('"$line"', () => '"$$line"')] },
    shell("end", '[ "$FAIL" = 0 ]', { env: { FAIL: "${FAIL}" } }),
  ];
  const box = planBox({ hosts: [sshd.host("n1")], steps });
  const run = (fail, said) => box.json(["run", "--no-checks", "--set", `FAIL=${fail}`, "--set", `SAID=${said}`]);
  sshd.journal("gizmod", "the flywheel is not balanced");
  await new Promise((resolve) => setTimeout(resolve, 2100));
  expect((await run(0, "error: cannot reach peer 1")).json).toMatchObject({ status: "passed" });
  const { json } = await run(1, "error: cannot reach peer 2\nthe flywheel is not balanced");
  const said = json.attempts[0].diagnosis.unusual.filter(({ text }) => text.includes("gizmod"));
  expect(said).toMatchObject([{ host: "n1", text: expect.stringContaining("the flywheel is not balanced") }]);
});
