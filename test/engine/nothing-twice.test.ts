import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { server } from "../evidence/helpers.ts";
import { runFile } from "../hosts/rack.ts";
import { fault, held, note, outline, planBox, shell } from "../support/plans.ts";
import { isRunning, needsRoot, until } from "../support/sandbox.ts";

const COUNTS =
  "echo started >> /var/starts; echo before; until [ -e /var/go ]; do sleep 0.1; done; echo after > /dev/stderr; exit $(cat /var/go)";
const DROP = "pkill -KILL -f '^sshd: root'";

async function onHost(context, script, { step, ...more } = {}) {
  needsRoot(context, "for a machine of its own");
  const node = await server({ hostname: "node" });
  const box = planBox({ hosts: [node.host()], steps: [shell("work", script, { hosts: "all", ...step })], ...more });
  const starts = () => node.run("cat /var/starts 2>/dev/null || true").split("started").length - 1;
  return { node, box, starts };
}

test.for([0, 3])(
  "a command whose connection drops is picked up, with its output and its exit code %i",
  async (code, context) => {
    const { node, box, starts } = await onHost(context, COUNTS);
    const running = box.json(["run", "--no-checks"]);
    await until(starts);
    node.run(`${DROP} || true; echo ${code} > /var/go`);
    const result = await running;
    expect([starts(), result.json.attempts[0].steps.map(({ exitCode }) => exitCode)]).toEqual([1, [code]]);
    expect(runFile(result, "output.log")).toBe("before\nafter\n");
    expect(node.run("ls /var/tmp")).not.toMatch(/rerack-[\da-f-]{36}/);
  },
);

test("resume picks up a command on a host, and does not start it again", async (context) => {
  const { node, box, starts } = await onHost(context, COUNTS);
  const first = box.rerack(["run", "--no-checks"]);
  await until(starts);
  first.kill("SIGKILL");
  await first;
  node.run("echo 0 > /var/go");
  const result = await box.json(["resume"]);
  expect([result.json.status, starts(), runFile(result, "output.log")]).toEqual(["passed", 1, "before\nafter\n"]);
});

test("a host that rebooted under a command gets it again, as the first has ended", async (context) => {
  const { node, box, starts } = await onHost(context, COUNTS);
  const running = box.json(["run", "--no-checks"]);
  await until(starts);
  await node.restart();
  node.run("echo 0 > /var/go");
  expect([outline((await running).json), starts()]).toEqual([["work:failed work:passed"], 2]);
});

test("a host that stays lost stops the run, whatever the plan's rules say", async (context) => {
  const more = { step: { onFailure: "restart" }, retry: { attempts: 3 }, watch: { patience: "1s" } };
  const { node, box, starts } = await onHost(context, COUNTS, more);
  const running = box.json(["run", "--no-checks"]);
  await until(starts);
  await node.kill();
  const { json } = await running;
  expect(outline(json)).toEqual(["work:failed"]);
  expect(json.attempts[0].diagnosis.summary).toContain("may still be running it");
});

test.for([
  ["fails", "exit 1", {}],
  ["times out", "wait", { timeout: "5s" }],
])("on a host, a command that %s leaves no process for its repeat to meet", async ([, end, step], context) => {
  const script = `if [ -e /var/once ]; then ! pgrep -x -f 'sleep 777'; else touch /var/once; sleep 777 & ${end}; fi`;
  const { box } = await onHost(context, script, { step: { onFailure: "repeat", ...step } });
  expect(outline((await box.json(["run", "--no-checks"])).json)).toEqual(["work:failed work:passed"]);
});

test("a command that passes keeps its daemon, and may end processes by their command lines", async (context) => {
  const { node, box } = await onHost(context, "sleep 778 &");
  const plan = JSON.parse(box.read("rerack.yaml"));
  box.write("rerack.yaml", {
    ...plan,
    steps: [...plan.steps, { command: ["pkill", "-f", "sleep 778"], hosts: "all" }],
  });
  expect((await box.json(["run", "--no-checks"])).json.status).toBe("passed");
  expect(node.run("pgrep -x sleep || true")).toBe("");
});

test("a failed step's background children are ended before the cleanup, and a passed step's are kept", async () => {
  const daemon = (name) => `setsid sleep 600 & echo $! > ${name}.pid`;
  const isGone = "[ ! -e stray.pid ] || ! grep -qs ') [^Z]' /proc/$(cat stray.pid)/stat";
  const box = planBox({
    retry: { attempts: 2 },
    cleanup: [note("clean", isGone)],
    steps: [note("install", `[ -e stray.pid ] || { ${daemon("stray")}; ${fault("restart")}; }; ${daemon("kept")}`)],
  });
  const { json } = await box.json(["run", "--yes"]);
  const kept = await box.pid("kept.pid");
  const wasKept = isRunning(kept);
  process.kill(kept);
  expect([outline(json), wasKept]).toEqual([["clean:passed install:failed", "clean:passed install:passed"], true]);
});

test("so are those of a run that was killed before it saw its step fail, once another run takes the hosts", async () => {
  const box = planBox({
    steps: [
      shell(
        "install",
        "[ ! -e go ] || exit 0; sleep 600 & echo $! > stray.pid; echo $PPID > tool.pid; until [ -e go ]; do sleep 0.05; done; exit 1",
      ),
    ],
  });
  const first = box.rerack(["run"]);
  const [stray, tool] = [await box.pid("stray.pid"), await box.pid("tool.pid")];
  first.kill("SIGKILL");
  await first;
  box.write("go", "");
  await until(() => !isRunning(tool));
  expect([isRunning(stray), (await box.json(["run"])).json.status, isRunning(stray)]).toEqual([true, "passed", false]);
});

async function stoppedAfterInstall(command) {
  const hosts = [{ name: "node", address: "127.0.0.1", ssh: { port: 1 } }];
  const box = planBox({ hosts, steps: [note("install"), held("test")] });
  box.write("other.yaml", { version: 1, hosts, steps: [note("reinstall")] });
  const first = box.rerack([...command, "--no-checks"]);
  await until(() => existsSync(box.path("test.pid")));
  first.kill("SIGTERM");
  await first;
  const { id } = (await box.json(["show"])).json;
  const other = (await box.json(["run", "other.yaml", "--no-checks"])).json;
  box.write("go", "0");
  return { box, id, other };
}

test("a loop does not test another run's install as its own, but starts that run over", async () => {
  const { box } = await stoppedAfterInstall(["loop", "--count", "1"]);
  const { json } = await box.json(["loop", "--resume", "--count", "1"]);
  expect(box.trace()).toEqual(["install", "test", "reinstall", "install", "test"]);
  expect(json).toMatchObject({ passed: 1, failed: 0 });
});

test("a run is not resumed on hosts that another has used since, unless it starts over", async () => {
  const { box, id, other } = await stoppedAfterInstall(["run"]);
  const refused = await box.json(["resume", id]);
  expect([refused.exitCode, refused.json.error]).toEqual([
    2,
    expect.stringContaining(`Run ${other.id} has worked on node`),
  ]);
  expect((await box.json(["resume", id, "--from", "install"])).json.status).toBe("passed");
});
