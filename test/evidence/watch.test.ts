import { appendFileSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSignatures } from "../../src/diagnose/signatures.ts";
import { readEntry } from "../../src/evidence/follow-journal.ts";
import { startWatch } from "../../src/evidence/watch.ts";
import { createVerdict } from "../../src/evidence/watch-verdict.ts";
import { now } from "../../src/model/clock.ts";
import { basePlan } from "../../src/plan/base-plan.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { createSsh } from "../../src/ssh/pool.ts";
import { installConfig, useInstaller } from "../stand-ins/openshift-install.ts";
import { needsRoot, sandbox, until } from "../support/sandbox.ts";
import { openBundle, server } from "./helpers.ts";

const RESERVED = 'machineNetwork CIDR is reserved and unsupported: "192.0.2.0"';
const TRANSIENT_ERRORS = [
  'Failed to create "0000_00_cluster-version-operator_00_namespace.yaml": Post "https://localhost:6443/api/v1/namespaces": dial tcp [::1]:6443: connect: connection refused',
  "https://localhost:2379 is unhealthy: failed to commit proposal: context deadline exceeded",
  "Error: unhealthy cluster",
  "etcdctl failed. Retrying in 5 seconds...",
  'unable to get REST mapping for "99_openshift-machineconfig_99-master-ssh.yaml": no matches for kind "MachineConfig"',
  "Unable to resolve API_INT_URL api-int.lab.localhost",
  "Pull failed. Retrying 127.0.0.1:1/release...",
];

async function bootstrapRun(context, script) {
  needsRoot(context, "for a machine with its own journald");
  const sshd = await server({ hostname: "bootstrap", journald: true, user: { name: "core" } });
  const box = sandbox({ "config/install-config.yaml": installConfig() });
  const installer = useInstaller(box, { "wait-for bootstrap-complete": script(box) });
  const steps = ["create ignition-configs", "wait-for bootstrap-complete"].map((args) => ({
    "openshift-install": args,
  }));
  box.write("rerack.yaml", {
    version: 1,
    assets: "config",
    hosts: [sshd.host("bootstrap", { role: "bootstrap" })],
    steps,
  });
  const isWaiting = () => installer.calls().some(({ name }) => name.startsWith("wait-for"));
  return { sshd, box, isWaiting };
}

test("the reserved network in the bootstrap host's journal ends a wait that would never end", async (context) => {
  const { sshd, box, isWaiting } = await bootstrapRun(context, () => ({ hang: true }));
  const running = box.json(["run", "--no-checks"]);
  await until(isWaiting, "the wait");
  sshd.journal("bootkube", RESERVED);
  const { exitCode, json } = await running;

  expect(exitCode).toBe(1);
  expect(json.attempts[0].diagnosis).toMatchObject({
    id: "reserved-machine-network",
    category: "config",
    action: "stop",
  });
  const { text } = openBundle(box, json.bundle);
  expect(text("events.jsonl")).toContain('"ending":"early-stop"');
  expect(text("watched/bootstrap/journal.log")).toContain(RESERVED);
  expect(text("hosts/bootstrap/journals/bootkube.log")).toContain(RESERVED);
});

test("a runtime that fails once and stays failed ends the wait after the patience", async (context) => {
  const { sshd, box, isWaiting } = await bootstrapRun(context, () => ({ hang: true }));
  box.write("rerack.yaml", { ...JSON.parse(box.read("rerack.yaml")), watch: { patience: "2s" } });
  const running = box.json(["run", "--no-checks"]);
  await until(isWaiting, "the wait");
  sshd.journal("crio", "crio.service: Failed with result 'exit-code'.");
  const { json } = await running;
  expect(json.attempts[0].diagnosis.id).toBe("runtime-service-failed");
  expect(openBundle(box, json.bundle).text("events.jsonl")).toContain('"ending":"early-stop"');
});

test("transient errors, and a fatal line from before the attempt, stop nothing", async (context) => {
  const { sshd, box, isWaiting } = await bootstrapRun(context, (box) => ({ until: ["test", "-e", box.path("done")] }));
  sshd.journal("bootkube", RESERVED);
  const running = box.json(["run", "--no-checks"]);
  await until(isWaiting, "the wait");
  sshd.journal("bootkube", [...Array(20).fill(TRANSIENT_ERRORS).flat(), "the last line"]);
  const copy = await until(() =>
    readdirSync(box.state, { recursive: true }).find((name) => name.endsWith("watched/bootstrap/journal.log")),
  );
  await until(() => box.read(`${box.state}/${copy}`).includes("the last line"));
  box.write("done", "");
  expect((await running).json.status).toBe("passed");
});

/** `start` begins a watch of a step's folder; a second one on the same folder is a resume. */
function watcher(targets, hosts = []) {
  const box = sandbox();
  const ssh = createSsh({ home: box.state, env: box.env, secrets: createSecrets() });
  ssh.expectNewKeys(hosts);
  onTestFinished(() => ssh.close());
  const lost = [];
  function start(step = "01") {
    const dir = box.path(`steps/${step}`);
    mkdirSync(dir, { recursive: true });
    const listener = { advancedAt: () => 0, onWarning() {}, onLost: (finding) => lost.push(finding) };
    const lab = { plan: basePlan("test", box.dir), ssh };
    const watch = startWatch({ lab, targets: targets(box), dir, signatures: loadSignatures([]), ...listener });
    onTestFinished(() => watch.stop());
    return watch;
  }
  const lines = (name) =>
    existsSync(box.path(`steps/${name}`))
      ? box
          .read(`steps/${name}`)
          .replace(/^.*\]: /gm, "")
          .split("\n")
          .slice(0, -1)
      : [];
  return { box, start, lost, lines, reaches: (name, line) => until(() => lines(name).includes(line), line) };
}

test("a journal is followed through a reboot, a resume and a new OS, with no line lost or repeated", async (context) => {
  needsRoot(context, "for a machine with its own journald");
  const sshd = await server({ journald: true });
  const host = { ...sshd.host("node"), disks: [] };
  const { start, lines, reaches } = watcher(() => [{ host, journalUnits: ["bootkube.service"] }], [host]);
  const copy = "01/watched/node/journal.log";
  const first = start();
  sshd.journal("other", "another unit");
  sshd.journal("bootkube", ["one", "two"]);
  await reaches(copy, "two");
  await first.stop();
  sshd.journal("bootkube", "while nobody watched");
  sshd.run("journalctl --sync");
  await sshd.restart();
  sshd.journal("bootkube", "after the reboot");
  const resumed = start();
  await reaches(copy, "after the reboot");
  await sshd.restart({ newOs: true });
  sshd.journal("bootkube", "new OS");
  await reaches(copy, "new OS");
  await resumed.stop();
  expect(lines(copy)).toEqual(["one", "two", "while nobody watched", "after the reboot", "new OS"]);

  start("02");
  sshd.journal("bootkube", "next step");
  await reaches("02/watched/node/journal.log", "next step");
  expect(lines("02/watched/node/journal.log")).toEqual(["next step"]);
});

test("the old OS's journal does not count", async (context) => {
  needsRoot(context, "for a machine with its own journald");
  const isNew = "#!/bin/sh\ntouch /run/asked; test -e /run/new";
  const sshd = await server({ journald: true, programs: { "is-new": isNew } });
  const host = { ...sshd.host("node"), disks: [] };
  const { start, lines, reaches, lost } = watcher(() => [{ host, journalUnits: ["bootkube"], onlyIf: ["is-new"] }]);
  start();
  sshd.journal("bootkube", RESERVED);
  await until(() => sshd.run("ls /run").includes("asked"));
  await sshd.restart();
  sshd.journal("bootkube", "installing");
  sshd.run("touch /run/new");
  await reaches("01/watched/node/journal.log", "installing");
  expect([lines("01/watched/node/journal.log"), lost]).toEqual([["installing"], []]);
});

test.for(["local", "remote"])(
  "only what is added to a %s file counts, through a resume and a rotation",
  async (kind) => {
    const sshd = await server();
    const host = { ...sshd.host("node"), disks: [] };
    const { box, start, lines, reaches, lost } = watcher(({ path }) => [
      kind === "local" ? { localFile: path("app.log") } : { host, file: path("app.log") },
    ]);
    const file = box.write("app.log", `${RESERVED}\n`);
    const copy = kind === "local" ? "01/watched/app.log" : `01/watched/node/files${file}`;
    await until(() => Date.now() - statSync(file).birthtimeMs > 2000, "the file to be old");
    const first = start();
    await until(() =>
      readdirSync(box.path("steps"), { recursive: true }).some(
        (name) => name.endsWith(".json") && box.read(`steps/${name}`).includes("offset"),
      ),
    );
    appendFileSync(file, "one\n");
    await reaches(copy, "one");
    await first.stop();
    appendFileSync(file, "two\n");
    start();
    await reaches(copy, "two");
    expect(lost).toEqual([]);
    box.write("app.log", `${RESERVED}\n`);
    await until(() => lost.length > 0, "the early stop");
    expect(lines(copy)).toEqual(["one", "two", RESERVED]);
    expect(lost).toMatchObject([{ id: "reserved-machine-network", evidence: [{ file: copy.slice(3), line: 3 }] }]);
  },
);

test.for([
  ["a final fault ends the step at once", true, "final", ["lost"]],
  ["without early stop it only warns", false, "final final", ["warning"]],
  ["a fault that lasts ends it after the patience", true, "match 100 match 100 match 100 match", ["warning", "lost"]],
  ["so does one that showed only once", true, "match 300", ["warning", "lost"]],
  ["progress only puts that off", true, "match 200 advance 300", ["warning", "lost"]],
  ["not before the patience is over", true, "match 299", ["warning"]],
  ["nor without early stop", false, "match 900", ["warning"]],
  ["nor one that cleared", true, "match 200 clear 900", ["warning"]],
  ["nor one that cleared between", true, "match 200 clear match 200 match", ["warning"]],
  ["nor one beside progress", true, "match 200 advance match 200 match", ["warning"]],
  ["a guess never ends it", true, "final? match? 900", ["warning"]],
])("%s", ([, earlyStop, story, expected]) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const calls = [];
  let advanced = Number.NEGATIVE_INFINITY;
  const listener = {
    advancedAt: () => advanced,
    onWarning: () => calls.push("warning"),
    onLost: () => calls.push("lost"),
  };
  const judge = createVerdict({ earlyStop, patienceSeconds: 300 }, listener);
  for (const word of story.split(" ")) {
    if (Number(word)) vi.advanceTimersByTime(Number(word) * 1000);
    else if (word === "advance") advanced = now();
    else if (word === "clear") judge("log", { type: "cleared", id: "x" });
    else {
      const finding = { id: "x", summary: "s", evidence: [], confidence: word.endsWith("?") ? "low" : "high" };
      judge("log", { type: "matched", final: word.startsWith("final"), finding });
    }
  }
  expect(calls).toEqual(expected);
});

test("any journal entry gives whole lines that hold its message", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.boolean(), fc.jsonValue(), (message, asBytes, other) => {
      const entry = { __CURSOR: "c", MESSAGE: asBytes ? [...Buffer.from(message)] : message, _HOSTNAME: other };
      expect(readEntry(JSON.stringify(entry)).text.endsWith(`]: ${message}\n`)).toBe(true);
      expect(readEntry(JSON.stringify(other))).toBeUndefined();
    }),
    { seed: 4 },
  );
});
