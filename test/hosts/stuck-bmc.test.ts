import { expect, test } from "vitest";
import { startIpmi } from "../lab/ipmi.ts";
import { kept, planned, rackOf, run, runFile, silentHost } from "./rack.ts";

const BOOT = { boot: { hosts: "all", iso: "live.iso" } };
const POWER_ON = { power: { hosts: "all", state: "on" } };
const RESET = { "reset-bmc": { hosts: "all" } };
const CLEAR = { "clear-bmc-jobs": { hosts: "all" } };
const stepsOf = ({ json }) => json.attempts[0].steps.map(({ name, status }) => `${name.split(" ")[0]} ${status}`);

/** An ipmitool whose BMC does not answer while the file `silent` has lines left. Each call takes one. */
async function ipmiPlan(steps, silent) {
  const simulator = await kept(startIpmi());
  const box = planned([await silentHost("a", simulator.bmc)], steps, { tools: { ipmitool: "./odd" } });
  box.write("silent", silent);
  box.write(
    "odd",
    `#!/bin/sh
cd '${box.dir}'
if [ -s silent ]; then sed -i 1d silent; echo 'Error: Unable to establish IPMI v2 / RMCP+ session' >&2; exit 1; fi
case "$*" in *'mc reset cold') echo "$*" >reset; seq 3 >silent; exit;; esac
exec ipmitool "$@"\n`,
  );
  return { box, simulator };
}

test("a BMC's restart is waited out, before a step and in the middle of one", async () => {
  const onPower = (power) => power === "off" && void setImmediate(() => bmcs.during.restart(2));
  const { bmcs, hosts } = await rackOf({ before: { vendor: "dell" }, during: { power: "on", onPower } });
  bmcs.before.restart(4);
  const result = await run(planned(hosts, [BOOT], { hardware: { confirmTimeout: "1s" } }), "--no-checks");
  expect(stepsOf(result), result.stderr).toEqual(["Boot passed"]);
  expect(runFile(result, "live-iso/stdout.log")).toMatch(/^during: .*does not answer.*waiting up to 5m/m);
});

test("an IPMI BMC's restart is waited out", async () => {
  const { box, simulator } = await ipmiPlan([POWER_ON], "1\n2\n3\n");
  expect([stepsOf(await run(box, "--no-checks")), simulator.power()]).toEqual([["Power passed"], "on"]);
});

test("a BMC that stays away is given up on after restartTimeout", async () => {
  const bmc = { address: "redfish+http://127.0.0.1:1" };
  const box = planned([await silentHost("a", bmc)], [POWER_ON], { hardware: { restartTimeout: "1s" } });
  expect((await run(box, "--no-checks")).diagnosis).toMatchObject({ id: "bmc-unreachable", action: "repeat" });
});

test("reset-bmc ends once the BMC has gone and is back, also from a state with no system", async () => {
  const { bmcs, hosts } = await rackOf({
    dell: { vendor: "dell", power: "on" },
    basic: { vendor: "basic-login" },
    empty: { listsNoSystem: true },
  });
  const result = await run(planned(hosts, [RESET], { hardware: { confirmTimeout: "3s" } }), "--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  for (const { state } of Object.values(bmcs))
    expect([state.restarts, state.listsNoSystem, state.sessions.size]).toEqual([1, false, 0]);
  expect(bmcs.dell.state.power).toBe("on");
});

test("reset-bmc works over IPMI", async () => {
  const { box } = await ipmiPlan([RESET], "");
  expect((await run(box, "--no-checks")).exitCode).toBe(0);
  expect([box.read("reset"), box.read("silent")]).toEqual([expect.stringContaining("mc reset cold"), ""]);
});

test.for([
  [RESET, "reset", /accepted "reset" but ignored it/],
  [CLEAR, "clear-jobs", /ignored it: .*JID_1 is still queued/],
])("%j fails where it is accepted and ignored", async ([step, command, message]) => {
  const { hosts } = await rackOf({ a: { vendor: "dell", jobs: ["JID_1"], ignores: [command] } });
  const result = await run(planned(hosts, [step], { hardware: { confirmTimeout: "1s" } }), "--no-checks");
  expect(result.diagnosis.summary).toMatch(message);
});

test("clear-bmc-jobs empties each iDRAC's queue, passes over other BMCs, and needs consent", async () => {
  const jobs = () => ["JID_1", "JID_2"];
  const { bmcs, hosts } = await rackOf({
    idrac9: { vendor: "dell", jobs: jobs() },
    idrac8: { vendor: "dell-idrac8", jobs: jobs() },
    hpe: { vendor: "hpe" },
  });
  for (const step of [CLEAR, RESET]) expect((await planned(hosts, [step]).rerack(["run"])).stderr).toContain("--yes");
  expect(bmcs.idrac9.writes()).toEqual([]);
  expect((await run(planned(hosts, [CLEAR]))).exitCode).toBe(0);
  expect([bmcs.idrac9.state.jobs, bmcs.idrac8.state.jobs, bmcs.hpe.writes()]).toEqual([[], [], []]);
});

test("a boot that fails again is recovered by a reset and an empty job queue", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "dell", jobs: ["JID_1"] } });
  const more = { hardware: { fetchTimeout: "500ms" }, retry: { delay: "0s" } };
  const result = await run(planned(hosts, [{ ...BOOT, recover: [RESET, CLEAR] }], more), "--no-checks");
  expect(stepsOf(result)).toEqual(["Boot failed", "Boot failed", "Reset passed", "Clear passed", "Boot passed"]);
  expect(bmcs.a.state.boots.map(({ target }) => target)).toEqual(["disk", "disk", "cd"]);
});
