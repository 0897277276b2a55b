import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { eventsOf, fault, planBox, shell } from "../support/plans.ts";
import { needsRoot, sandbox, until } from "../support/sandbox.ts";

const logOf = ({ dir }, name) =>
  readFileSync(join(dir, eventsOf(dir).find(({ type }) => type === "step-started").dir, name), "utf8");

test("writing to /dev/stderr or /dev/stdout adds to the log, and the cause before it is kept", async () => {
  const script = `echo one; (${fault("stop")}); echo x > /dev/stderr; echo two | tee /dev/stdout; exit 1`;
  const { json } = await planBox({ steps: [shell("install", script)] }).json(["run"]);
  expect([logOf(json, "stdout.log"), logOf(json, "stderr.log")]).toEqual(["one\ntwo\ntwo\n", "lab fault: stop\nx\n"]);
  expect(json.attempts[0].diagnosis.id).toBe("lab-stop");
});

test("a flood is cut on disk while it comes, to whole lines of its start and end, and is passed on whole", async () => {
  const log = '"$(dirname "$RERACK_WORK_DIR")"/steps/*/stdout.log';
  const isCut = `until [ $(du -k ${log} | cut -f1) -lt 1000 ]; do sleep 0.1; done`;
  const box = planBox({
    collect: { maxLogSize: "100kB" },
    steps: [shell("flood", `seq 1000000; ${isCut}; echo last`)],
  });
  const { stdout } = await box.rerack(["run", "--verbose"]);
  expect(stdout.startsWith(`${execFileSync("seq", ["1000000"], { maxBuffer: 1e8 })}last\n`)).toBe(true);
  const lines = logOf((await box.json(["show"])).json, "stdout.log")
    .trimEnd()
    .split("\n");
  const gap = lines.findIndex((line) => line.startsWith("[rerack:"));
  const count = (from, length) => Array.from({ length }, (_, index) => String(from + index));
  const after = lines.length - gap - 2;
  expect([gap > 1000, after > 1000, lines.join("\n").length < 101_000]).toEqual([true, true, true]);
  expect(lines.toSpliced(gap, 1)).toEqual([...count(1, gap), ...count(1_000_001 - after, after), "last"]);
});

/** A small disk for RERACK_HOME, in a mount namespace of its own. */
async function smallDisk(context, box) {
  needsRoot(context, "to mount a disk");
  mkdirSync(box.state);
  const holder = spawn("unshare", [
    "-m",
    "sh",
    "-c",
    `mount -t tmpfs -o size=4m none ${box.state} && echo && exec cat`,
  ]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const prefix = ["nsenter", "-t", String(holder.pid), "-m", `--wdns=${box.dir}`];
  return {
    prefix,
    run: (script) => execFileSync(prefix[0], [...prefix.slice(1), "sh", "-c", script], { env: box.env }),
  };
}

const playbook = (...commands) => [
  { hosts: "localhost", gather_facts: false, tasks: commands.map((command) => ({ shell: command })) },
];
const FILL = 'cat /dev/zero > "$RERACK_HOME/filler" 2>/dev/null; true';

test.for([
  ["full", FILL],
  ["read-only", 'mount -o remount,ro "$RERACK_HOME"'],
])(
  "with a state disk that is %s, a wrapped playbook runs, and a plan names the disk",
  async ([state, spoil], context) => {
    const box = sandbox({
      "p.yml": playbook("touch done"),
      "rerack.yaml": { version: 1, steps: [{ command: ["touch", "ran"] }] },
    });
    box.env.TMPDIR = box.home;
    const { prefix, run } = await smallDisk(context, box);
    run(spoil);
    const wrapped = await box.rerack(["ansible-playbook", "p.yml"], { prefix });
    expect([wrapped.exitCode, existsSync(box.path("done"))], wrapped.stderr).toEqual([0, true]);
    expect(wrapped.stdout).toContain("PLAY RECAP");
    expect(wrapped.stderr).toContain(`The disk of ${box.state} is ${state}, so this run is recorded in ${box.home}`);
    const planned = await box.rerack(["run"], { prefix });
    expect([planned.exitCode, existsSync(box.path("ran"))]).toEqual([2, false]);
    expect(planned.stderr).toContain(`The disk of ${box.state} is ${state}`);
  },
);

test("a disk that fills up under a wrapped playbook does not end it", async (context) => {
  const box = sandbox({ "p.yml": playbook(FILL, "seq 20000", "until [ -e go ]; do sleep 0.1; done; touch done") });
  const { prefix } = await smallDisk(context, box);
  const running = box.rerack(["--no-checks", "ansible-playbook", "-v", "p.yml"], { prefix });
  let said = "";
  running.stderr.on("data", (chunk) => {
    said += chunk;
  });
  await until(() => said.includes(`The disk of ${box.state} is full`), "the warning");
  box.write("go", "");
  const { exitCode, stderr } = await running;
  expect([exitCode, existsSync(box.path("done"))], stderr).toEqual([0, true]);
});
