// Real other users, by their ids: they need no accounts.
import { chmodSync, chownSync, cpSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { someHosts } from "../locks/support.ts";
import { fault, held, note, planBox } from "../support/plans.ts";
import { needsRoot, ROOT } from "../support/sandbox.ts";

const [ANN, BOB, GROUP] = [61001, 61002, 61000];
const RUN = ["run", "--yes", "--no-checks"];

/** The checkout may lie where others cannot read. */
function labOfUsers(plan) {
  const box = planBox(plan);
  for (const name of ["bin", "dist", "package.json"])
    cpSync(join(ROOT, name), join(box.root, "rerack", name), { recursive: true });
  chmodSync(box.root, 0o755);
  chmodSync(box.dir, 0o777);
  mkdirSync(box.state);
  const as = (uid, command) =>
    execa(
      "setpriv",
      [`--reuid=${uid}`, `--regid=${uid}`, `--groups=${GROUP}`, "sh", "-c", 'umask 077; exec "$@"', "sh", ...command],
      {
        ...{ cwd: box.dir, env: box.env, extendEnv: false, reject: false, stdin: "ignore" },
      },
    );
  const rerack = (uid, args) => as(uid, [process.execPath, join(box.root, "rerack/bin/rerack.js"), ...args]);
  const json = async (uid, args) => JSON.parse((await rerack(uid, ["--json", ...args])).stdout);
  box.write("trace", "");
  chmodSync(box.path("trace"), 0o666);
  return { ...box, as, rerack, json };
}

test("two users share a setgid home: its locks and results, but not raw logs or credentials", async (context) => {
  needsRoot(context, "it runs as other users");
  const hosts = await someHosts(1);
  const leak = `echo "$BMC_PASSWORD"; echo "$BMC_PASSWORD" > "$RERACK_WORK_DIR/key"; ${fault("stop")}`;
  const lab = labOfUsers({ hosts, retention: { runs: 1 }, steps: [note("install", leak)] });
  lab.write("long.yaml", { version: 1, hosts, steps: [held("long")] });
  lab.env.BMC_PASSWORD = "made-up-Passw0rd";
  chownSync(lab.state, 0, GROUP);
  chmodSync(lab.state, 0o2770);

  const long = lab.rerack(ANN, [...RUN, "long.yaml"]);
  await lab.pid("long.pid");
  expect((await lab.json(BOB, RUN)).message).toContain(`uid ${ANN}@`);
  expect((await lab.json(BOB, ["runs"])).map(({ status }) => status)).toEqual(["refused", "running"]);
  lab.write("go", "0");
  await long;

  const failed = await lab.json(ANN, RUN);
  expect(await lab.json(BOB, ["show", failed.id])).toEqual(failed);
  expect((await lab.rerack(BOB, ["report", failed.id, "--out", "copy"])).exitCode).toBe(0);
  expect(readdirSync(lab.path("copy"))).toEqual(["bundle.tar.gz", "junit.xml", "report.html"]);
  const found = async (uid) => (await lab.as(uid, ["grep", "-rl", lab.env.BMC_PASSWORD, lab.state])).stdout;
  expect([(await found(ANN)).split("\n").length, await found(BOB)]).toEqual([2, ""]);
  const readable = (await lab.as(BOB, ["find", failed.dir, "-type", "f", "-readable", "-printf", "%P\n"])).stdout;
  expect(readable.split("\n").sort()).toEqual([
    ".digest.json.gz",
    ".summary.json",
    "bundle.tar.gz",
    "checks.json",
    "events.jsonl",
    "junit.xml",
    "report.html",
  ]);
  for (const args of [
    ["resume", failed.id, "--from", "install"],
    ["env", failed.id],
    [...RUN, "--only", "install"],
  ])
    expect((await lab.rerack(BOB, args)).stderr).toContain("is another user's");

  const second = await lab.rerack(BOB, RUN);
  expect([second.exitCode, second.stderr]).toEqual([1, expect.not.stringContaining("EACCES")]);
  expect((await lab.rerack(BOB, ["prune", "--keep", "1"])).exitCode).toBe(0);
  expect(lab.runDirs().map((dir) => statSync(dir).uid)).toEqual([ANN, ANN, BOB]);
});

test("a run as root in a user's home is passed over, and leaves the home working", async (context) => {
  needsRoot(context, "it runs as another user");
  const lab = labOfUsers({ hosts: await someHosts(1), steps: [note("install")] });
  chownSync(lab.state, ANN, ANN);
  const { runs } = await lab.json(0, ["loop", "--yes", "--no-checks", "--count", "1"]);
  const own = await lab.json(ANN, RUN);
  expect(own.status).toBe("passed");
  expect((await lab.json(ANN, ["runs"])).map(({ id }) => id)).toEqual([own.id]);
  for (const args of [
    ["show"],
    ["status"],
    ["prune", "--older-than", "0"],
    ["loop", "--yes", "--no-checks", "--resume", "--count", "1"],
  ])
    expect((await lab.rerack(ANN, args)).exitCode, args[0]).toBe(0);
  expect((await lab.rerack(ANN, ["show", runs[0].id])).stderr).toContain("is another user's, and private");
});
