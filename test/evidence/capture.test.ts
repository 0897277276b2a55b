import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createBatch } from "../../src/evidence/batch.ts";
import { captureEvidence } from "../../src/evidence/capture.ts";
import { basePlan } from "../../src/plan/base-plan.ts";
import { createSecrets } from "../../src/redact/secrets.ts";
import { createSsh } from "../../src/ssh/pool.ts";
import { freePort } from "../lab/sshd.ts";
import { needsRoot, sandbox, until } from "../support/sandbox.ts";
import { openBundle, server } from "./helpers.ts";

// No systemd or container runtime runs in a lab machine. These print what the real ones do.
const PROGRAMS = {
  systemctl: `#!/bin/sh
    case "$*" in
      *list-units*) echo "crio.service loaded failed failed Container Runtime Interface for OCI (CRI-O)";;
      *status*crio.service) echo "Active: failed (Result: exit-code)"; exit 3;;
    esac`,
  crictl: `#!/bin/sh
    case $1 in
      ps) echo "CONTAINER      IMAGE  CREATED             STATE   NAME  ATTEMPT  POD ID         POD"
          echo "0123456789abc  5f1d   About a minute ago  Exited  etcd  3        fedcba9876543  etcd-master-0";;
      logs) echo "log of $4" >&2;;
    esac`,
};

const statuses = (hosts) => Object.fromEntries(hosts.map(({ name, status }) => [name, status]));
const planOf = (more) => ({ version: 1, steps: [{ command: ["sh", "-c", "exit 3"] }], ...more });

test("a failed run captures the hosts that answer, past a refusing, a frozen and a dying one", async (context) => {
  needsRoot(context, "for machines with their own journald");
  const good = await server({ hostname: "good", journald: true, user: { name: "core" }, programs: PROGRAMS });
  good.journal("crio", "cannot open the storage driver");
  const frozen = await server({ hostname: "frozen" });
  frozen.freeze();
  const box = sandbox();
  const report = `#!/bin/sh\necho first half; sleep 600`;
  const dying = await server({ hostname: "dying", programs: { report } });
  const refusing = { name: "refusing", address: "127.0.0.1", ssh: { port: await freePort() } };
  box.write(
    "rerack.yaml",
    planOf({ hosts: [good.host(), refusing, frozen.host(), dying.host()], collect: { commands: [["report"]] } }),
  );
  box.write(join(box.home, ".ssh/config"), `Match exec "test %p = ${frozen.port}"\nConnectTimeout 1\n`);

  const running = box.json(["run", "--no-checks"]);
  await until(
    () =>
      existsSync(box.state) &&
      readdirSync(box.state, { recursive: true }).some((name) => name.endsWith("dying/commands/report.txt")),
  );
  await dying.kill();
  const { exitCode, json } = await running;

  expect([exitCode, json.status, json.attempts[0].steps[0].exitCode]).toEqual([1, "failed", 3]);
  const { text, manifest, reason } = openBundle(box, json.bundle);
  expect(statuses(manifest.hosts)).toEqual({
    good: "complete",
    refusing: "unreachable",
    frozen: "unreachable",
    dying: "partial",
  });
  expect(text("good/units/crio.service.txt")).toContain("Active: failed");
  expect(text("good/units/crio.service.log")).toContain("cannot open the storage driver");
  expect(text("good/containers/etcd-0123456789ab.log")).toBe("log of 0123456789abc\n");
  expect(text("good/network/addresses.txt")).toContain("127.0.0.1");
  expect(text("dying/commands/report.txt")).toBe("first half\n");
  expect(reason("cutShort", "dying/commands/report.txt")).toMatch(/connection to dying ended/);
  expect(reason("missing", "good/commands/report.txt")).toBe("report is not installed");
  expect(reason("missing", "hosts/refusing")).toMatch(/Connection refused/);
  expect(reason("missing", "hosts/frozen")).toMatch(/timed out/);
});

test("collect takes folders, patterns and home files as root, cuts long logs, and treats names as text", async (context) => {
  needsRoot(context, "for a machine with its own files");
  const long = Array.from({ length: 9000 }, (_, index) => `line ${index}\n`).join("");
  const awkward = "/var/log/a b;$(touch pwned)'.log";
  const files = { "/var/log/app/.hidden": "hidden\n", "/var/log/app/sub/long.log": long, [awkward]: "awkward\n" };
  const boot = "echo mine >/home/core/ansible.log; chmod -R go= /var/log/app";
  const sshd = await server({ files, boot, user: { name: "core" } });
  const collect = {
    files: ["/var/log/app", awkward.replace("$", () => "$$"), "~/*.log", "/var/log/absent"],
    commands: [["seq", "100000"]],
    maxFileSize: "10kB",
  };
  const box = sandbox({ "rerack.yaml": planOf({ hosts: [sshd.host("node")], collect }) });

  const { exitCode, json } = await box.json(["collect"]);

  expect([exitCode, statuses(json.hosts)]).toEqual([0, { node: "complete" }]);
  const { text, reason } = openBundle(box, json.bundle);
  expect(text("files/var/log/app/_hidden")).toBe("hidden\n");
  expect(text("files/home/core/ansible.log")).toBe("mine\n");
  expect(text(`files${awkward}`)).toBe("awkward\n");
  expect(sshd.run("ls /home/core")).toBe("ansible.log\n");
  expect(text("commands/seq.txt")).toMatch(/^1\n2\n.*left out \d+ bytes.*\n100000\n$/s);
  const [, start, leftOut, end] = /^(.*)\n\[rerack left out (\d+) bytes here\]\n(.*)$/s.exec(text("sub/long.log"));
  expect([long.startsWith(start), long.endsWith(end), start.length + Number(leftOut) + end.length]).toEqual([
    true,
    true,
    long.length,
  ]);
  expect(reason("cutShort", "sub/long.log")).toMatch(/over the limit/);
  expect(reason("missing", "files/var/log/absent")).toMatch(/No such file/);
});

test("without sudo it takes what the user can read, and says so", async (context) => {
  needsRoot(context, "for a machine with its own user");
  const sshd = await server({ user: { name: "guest", sudo: "none" } });
  const box = sandbox({ "rerack.yaml": planOf({ hosts: [sshd.host("node")] }) });
  const { text, reason } = openBundle(box, (await box.json(["collect"])).json.bundle);
  expect(text("node/system.txt")).toContain("Linux");
  expect(reason("missing", "hosts/node")).toMatch(/only root can read/);
});

test("a full disk gives a clear message, and keeps what was written", async (context) => {
  needsRoot(context, "to mount a small disk");
  const sshd = await server({ hostname: "node" });
  const collect = { commands: [["sh", "-c", "head -c 3000000 /dev/urandom | base64"]] };
  const box = sandbox({ "rerack.yaml": planOf({ hosts: [sshd.host()], collect }) });
  mkdirSync(box.state);
  const script = 'mount -t tmpfs -o size=1m tmpfs "$RERACK_HOME"; "$@"; cp -r "$RERACK_HOME" kept';
  const { json, stderr } = await box.json(["collect"], { prefix: ["unshare", "--mount", "sh", "-c", script, "sh"] });
  expect(json.hosts).toMatchObject([{ status: "partial", reason: expect.stringMatching(/disk .* is full/) }]);
  expect(stderr).toMatch(/The disk is full/);
  expect(stderr).not.toMatch(/ENOSPC|\n\s+at /);
  expect(readdirSync(box.path("kept"), { recursive: true }).join()).toContain("commands/sh_-c.txt");
});

/** A capture without hosts over SSH. */
async function captureHere({ lists, hosts = [], limits, offline = false }) {
  const box = sandbox();
  const plan = basePlan("test", box.dir);
  Object.assign(plan.collect, limits);
  const ssh = createSsh({ home: box.state, env: box.env, secrets: createSecrets() });
  onTestFinished(() => ssh.close());
  const lab = { plan, knownHosts: hosts, ssh, env: box.env, offline };
  const captured = await captureEvidence({ lab, dir: box.path("evidence"), lists, failedHosts: ["b"] });
  return { box, captured, manifest: JSON.parse(box.read("evidence/manifest.json")) };
}

const localHost = (name) => ({ name, local: true, ssh: {}, disks: [] });

test("a command that hangs is ended, and the others are taken", async () => {
  const hostItems = () => [
    { name: "stuck.txt", command: ["sleep", "600"] },
    { name: "after.txt", command: ["echo", "after"] },
    { name: "other.txt", command: ["echo", "no"], onlyIf: ["false"] },
  ];
  const { box, captured } = await captureHere({
    lists: [{ hostItems }],
    hosts: [localHost("a")],
    limits: { hostTimeoutSeconds: 10 },
  });
  expect(captured).toEqual([{ name: "a", status: "partial", reason: "stuck.txt: it did not end within 5s" }]);
  expect(box.read("evidence/hosts/a/after.txt")).toBe("after\n");
  expect(existsSync(box.path("evidence/hosts/a/other.txt"))).toBe(false);
});

test("no name leads out of the folder, failed hosts come first, and offline contacts nothing", async () => {
  const sshd = await server();
  const hostItems = () => [{ list: ["echo", "../../../../out"], name: (value) => value, command: () => ["echo", "x"] }];
  const hosts = [localHost("../.."), { ...sshd.host("b"), disks: [] }];
  const { box, captured } = await captureHere({ lists: [{ hostItems }], hosts, offline: true });
  expect(captured).toMatchObject([
    { name: "b", status: "unreachable" },
    { name: "../..", status: "complete" },
  ]);
  expect(box.read("evidence/hosts/_._../_./_./_./_./out")).toBe("x\n");
  expect(sshd.log()).not.toMatch(/Accepted|Connection/);
});

test("collectors that throw or never end are noted, and what they saved stays", async () => {
  const collectors = [
    { name: "broken", collect: () => Promise.reject(new Error("no API")) },
    {
      name: "stuck",
      collect: (writer) => writer.saveText("stuck/first.txt", "saved").then(() => new Promise(() => {})),
    },
  ];
  const { box, manifest } = await captureHere({ lists: [{ collectors }], limits: { timeoutSeconds: 0.3 } });
  expect(box.read("evidence/stuck/first.txt")).toBe("saved");
  expect(manifest.missing).toEqual([
    { name: "broken", reason: "no API" },
    { name: "stuck", reason: "the time for the capture (0.3s) was up" },
  ]);
});

test("a batch gives each job its own bytes, however the reads fall", () => {
  const box = sandbox();
  const outputs = fc.array(fc.uint8Array({ min: 0, max: 10, maxLength: 80 }), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(outputs, fc.integer({ min: 1, max: 50 }), (contents, size) => {
      const jobs = contents.map((content, index) => {
        const job = { command: ["cat", box.write(`${index}`, Buffer.from(content))], chunks: [] };
        return Object.assign(job, {
          write: (chunk) => job.chunks.push(chunk),
          finish: (result) => Object.assign(job, result),
        });
      });
      const batch = createBatch(jobs, 100);
      const output = execFileSync(batch.command[0], batch.command.slice(1));
      for (let at = 0; at < output.length; at += size) batch.push(output.subarray(at, at + size));
      expect(jobs.map(({ chunks, exitCode }) => [Buffer.concat(chunks), exitCode])).toEqual(
        jobs.map(({ command }) => [readFileSync(command[1]), 0]),
      );
    }),
    { seed: 4, numRuns: 25 },
  );
});
