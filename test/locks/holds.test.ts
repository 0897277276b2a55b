import { expect, test } from "vitest";
import { fault, held, note } from "../support/plans.ts";
import { until } from "../support/sandbox.ts";
import { says, sharedLab, someHosts } from "./support.ts";

const RUN = ["run", "--yes", "--no-checks"];
const states = async (person, ...args) =>
  (await person.json(["status", ...args])).json.hosts.map(({ name, state }) => `${name}:${state}`).join(" ");

test("a hold refuses every run with who, until when and why, and only its holder or --force ends it", async () => {
  const hosts = (await someHosts(2)).map((host) => ({ ...host, ssh: { ...host.ssh, password: { env: "SSH_PASS" } } }));
  const lab = sharedLab({ hosts, steps: [note("install")] });
  const env = { SSH_PASS: "made-up-1" };
  const { json: hold } = await lab.ann.json(["hold", "--for", "2d", "--note", "etcd <crash>\u001b[2J"]);
  expect((Date.parse(hold.until) - Date.now()) / 86_400_000).toBeCloseTo(2, 2);
  const refusal = await lab.ann.json(RUN, { env });
  expect(refusal.exitCode).toBe(78);
  expect(refusal.json.message).toContain(`n1, n2 are held by ${hold.by} until ${hold.until.slice(0, 10)}`);
  expect(refusal.json.message).toContain("etcd <crash>");
  expect(refusal.stderr).toMatch(/Stopped +n1, n2 are held/);
  const { stdout } = await lab.bob.rerack(["status"]);
  expect(stdout).toMatch(/^n2 +held +ann@\S+ .* etcd <crash>/m);
  expect(stdout).not.toContain("\u001b");

  for (const args of [["free"], ["hold", "--for", "1h"]])
    expect(await lab.bob.rerack(args)).toMatchObject({ exitCode: 78, stderr: expect.stringContaining("held by ann@") });
  await lab.ann.rerack(["hold", "--for", "3d"]);
  expect((await lab.ann.json(["free", "--hosts", "n1"])).json.freed).toEqual(["n1"]);
  expect(await states(lab.bob)).toBe("n1:free n2:held");
  expect((await lab.bob.json(["free", "--force"])).json.freed).toEqual(["n2"]);
  expect([(await lab.bob.rerack(RUN, { env })).exitCode, lab.claims()]).toEqual([0, []]);
  expect((await lab.bob.json(["status", "--all"])).json.hosts).toMatchObject([
    { name: "n1", state: "free", last: { status: "passed" } },
    { name: "n2", state: "free", last: { status: "passed" } },
  ]);
});

test("a hold that cannot be meant is refused with the reason", async () => {
  const lab = sharedLab({ hosts: await someHosts(1), steps: [note("install")] });
  lab.plan("bare.yaml", { steps: [note("install")] });
  for (const [args, words] of [
    [[], "--for"],
    [["--for", "400d"], "at most 365d"],
    [["--for", "1h", "--hosts", "n2"], 'no host "n2"'],
    [["bare.yaml", "--for", "1h"], "names no hosts"],
  ])
    expect(await lab.ann.rerack(["hold", ...args])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(words),
    });
  expect(lab.claims()).toEqual([]);
});

test("those who wait are served in the order of their coming, and one who leaves holds nobody up", async () => {
  const lab = sharedLab({ hosts: await someHosts(1), steps: [note("turn", "echo $RERACK_USER >> order")] });
  await lab.ann.rerack(["hold", "--for", "1h"]);
  const waiters = [];
  for (const name of ["dee", "cy", "gone", "bob"]) {
    waiters.push(lab.bob.rerack([...RUN, "--wait"], { env: { RERACK_USER: name } }));
    await says(waiters.at(-1), "Waiting for the hosts. n1 is held by ann@");
  }
  waiters[2].kill("SIGINT");
  await waiters[2];
  const [{ waiting }] = (await lab.ann.json(["status"])).json.hosts;
  expect(waiting.map((who) => who.split("@")[0])).toEqual(["dee", "cy", "bob"]);
  await lab.ann.rerack(["free"]);
  expect((await Promise.all(waiters)).map(({ exitCode }) => exitCode)).toEqual([0, 0, 130, 0]);
  expect([lab.read("order"), lab.claims()]).toEqual(["dee\ncy\nbob\n", []]);
});

test("a hold stops a loop before its next attempt, and the loop goes on when the hold runs out", async () => {
  const step = held("install");
  step.command[2] = step.command[2].replace("exit $$(cat go)", `[ $$(cat go) = 0 ] || ${fault("restart")}`);
  const lab = sharedLab({ hosts: await someHosts(1), retry: { attempts: 2, delay: "0s" }, steps: [step] });
  const loop = lab.ann.rerack(["--json", "loop", "--yes", "--no-checks", "--count", "2"]);
  await lab.pid("install.pid");
  expect(await states(lab.bob)).toBe("n1:running");
  expect((await lab.bob.json(["hold", "--for", "1h"])).json.running).toHaveLength(1);
  lab.write("go", "1");
  await says(loop, "Waiting for the hosts. n1 is held by bob@");
  expect(lab.trace()).toEqual(["install"]);
  lab.write("go", "0");
  await lab.bob.rerack(["hold", "--for", "1s"]);
  expect(JSON.parse((await loop).stdout)).toMatchObject({ passed: 1, failed: 1, refusals: 1 });
});

test("another person's single run is not held over, but can be waited for", async () => {
  const lab = sharedLab({ hosts: await someHosts(1), steps: [held("install")] });
  const running = lab.ann.rerack(RUN);
  await lab.pid("install.pid");
  expect((await lab.bob.rerack(["hold", "--for", "1h"])).exitCode).toBe(78);
  const holding = lab.bob.rerack(["hold", "--for", "1h", "--wait"]);
  await until(() => lab.claims().some((name) => name.startsWith("wait-")));
  lab.write("go", "0");
  expect([(await running).exitCode, (await holding).exitCode, await states(lab.cy)]).toEqual([0, 0, "n1:held"]);
});

test("a failed run shows how to hold its hosts, or holds them itself, and can still be resumed", async () => {
  const lab = sharedLab({ hosts: await someHosts(1), steps: [note("install", `[ -e mended ] || ${fault("stop")}`)] });
  expect((await lab.ann.rerack(RUN)).stdout).toContain(`rerack hold ${lab.path("rerack.yaml")} --for 1d`);
  const { json } = await lab.ann.json([...RUN, "--hold-on-failure", "2d"]);
  expect((await lab.bob.json(["status"])).json.hosts).toMatchObject([
    { state: "held", until: json.heldUntil, note: `Run ${json.id} failed` },
  ]);
  lab.write("mended", "");
  expect((await lab.ann.rerack(RUN)).exitCode).toBe(78);
  expect((await lab.ann.rerack(["resume", json.id, "--yes", "--from", "install"])).exitCode).toBe(0);
});
