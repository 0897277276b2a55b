import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openBundle, server } from "../evidence/helpers.ts";
import { eventsOf } from "../support/plans.ts";
import { needsRoot, until } from "../support/sandbox.ts";
import { planned, run, WAIT_FOR_GO } from "./rack.ts";

// The test restarts the machine, once it has been asked to.
const SYSTEMCTL = '#!/bin/sh\n[ "$1" != reboot ] || echo asked >> /var/reboots\n';

async function machine(context, options = {}) {
  needsRoot(context, "for a machine with its own boot id");
  const node = await server({ hostname: "node", programs: { systemctl: SYSTEMCTL }, ...options });
  return { ...node, reboots: () => node.run("cat /var/reboots 2>/dev/null || true") };
}

const reboots = ({ json }) => eventsOf(json.dir).filter(({ type }) => type === "host-rebooted");
const looksAt = (node) => node.log().match(/Starting session/g)?.length ?? 0;

test.for([
  [
    "wait-for-ssh after a step that reinstalls",
    [{ command: ["systemctl", "reboot"], hosts: "all", reinstalls: "all" }, { "wait-for-ssh": { hosts: "all" } }],
  ],
  ["reboot", [{ reboot: { hosts: "all" } }]],
])("%s waits for a new boot, though the old system still answers", async ([, steps], context) => {
  const node = await machine(context, { config: ["LogLevel VERBOSE"] });
  const after = { command: ["sh", "-c", "cat /proc/sys/kernel/random/boot_id > /var/seen"], hosts: "all" };
  const running = run(planned([node.host()], [...steps, after]), "--no-checks");
  await until(node.reboots, "the order to reboot");
  const looks = looksAt(node);
  await Promise.race([running, until(() => looksAt(node) >= looks + 3, "looks at the old system")]);
  await node.restart();
  const result = await running;
  expect(result.exitCode, result.stderr).toBe(0);
  expect(node.run("cat /var/seen")).toBe(node.run("cat /proc/sys/kernel/random/boot_id"));
  expect([node.reboots(), reboots(result)]).toMatchObject(["asked\n", [{ host: "node", isPlanned: true }]]);
});

test("a host that never reboots is named as such", async (context) => {
  const node = await machine(context);
  const { diagnosis } = await run(planned([node.host()], [{ reboot: { hosts: "all" }, timeout: "8s" }]), "--no-checks");
  expect(diagnosis.id).toBe("host-not-rebooted");
});

test("resume waits for a host that was told to reboot, and does not tell it again", async (context) => {
  const node = await machine(context);
  const box = planned([node.host()], [{ reboot: { hosts: "all" } }]);
  const first = box.rerack(["run", "--no-checks"]);
  const logs = () => readdirSync(box.root, { recursive: true }).filter((name) => name.endsWith("stdout.log"));
  await until(() => logs().some((log) => box.read(join(box.root, log)).includes("is rebooting")));
  first.kill("SIGKILL");
  await first;
  await node.restart();
  expect([(await box.json(["resume"])).json.status, node.reboots()]).toEqual(["passed", "asked\n"]);
});

test("a login that may not reboot the host says so at once", async (context) => {
  const node = await machine(context, { user: { name: "guest", sudo: "none" } });
  const { diagnosis } = await run(planned([node.host()], [{ reboot: { hosts: "all" } }]), "--no-checks");
  expect(diagnosis).toMatchObject({ id: "reboot-refused", action: "stop" });
});

test("after a reinstalling step has failed, its recover steps do not wait for a new boot", async (context) => {
  const node = await machine(context);
  const recover = [{ "wait-for-ssh": { hosts: "all" } }, { command: ["touch", "mended"] }];
  const steps = [{ command: ["test", "-e", "mended"], reinstalls: "all", recover }];
  expect((await run(planned([node.host()], steps), "--no-checks")).json.status).toBe("passed");
});

test.for([
  ["passes", []],
  ["fails", [{ command: ["false"] }]],
])("a crash in a step is recorded with the end of that boot's journal, where the run %s", async ([, more], context) => {
  const node = await machine(context, { journald: true });
  const box = planned([node.host()], [WAIT_FOR_GO, ...more]);
  const running = run(box, "--no-checks");
  const boots = async () => join((await box.json(["show"])).json.dir, ".boots.json");
  await until(async () => existsSync(box.path("waiting")) && existsSync(await boots()), "the first look");
  node.journal("app", "last words before the crash");
  node.run("journalctl --sync");
  await node.restart();
  box.write("go", "");
  const result = await running;
  expect(reboots(result)).toMatchObject([{ host: "node", isPlanned: false }]);
  expect(result.stderr).toContain("node has rebooted");
  const file = `${eventsOf(result.json.dir).find(({ type }) => type === "step-started").dir}/hosts/node/previous-boot.log`;
  const text = result.json.bundle
    ? openBundle(box, result.json.bundle).text(file)
    : box.read(`${result.json.dir}/${file}`);
  expect(text).toContain("last words before the crash");
});
