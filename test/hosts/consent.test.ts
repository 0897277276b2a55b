import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { planned, redfish, silentHost } from "./rack.ts";

test.for([
  [{ wipe: { hosts: "all" } }, "a: wipe /dev/disk/by-id/wwn-0x5000c500a1b2c3d4"],
  [{ power: { hosts: "all", state: "off" } }, "a: power off"],
  [{ boot: { hosts: "all", device: "pxe" } }, "a: power off, eject, and boot once from pxe"],
])("%j needs consent by itself, in any place of a plan", async ([step, change]) => {
  const { bmc, state } = await redfish({ power: "on" });
  const hosts = [await silentHost("a", bmc, { disks: ["/dev/disk/by-id/wwn-0x5000c500a1b2c3d4"] })];
  for (const steps of [[step], [{ command: ["false"], recover: [step] }]]) {
    const box = planned(hosts, steps);
    const { exitCode, stderr } = await box.rerack(["run", "--no-checks"]);
    expect([exitCode, existsSync(box.state), state.power]).toEqual([2, false, "on"]);
    expect(stderr).toContain(change);
    expect(stderr).toContain("Pass --yes. Nothing was done.");
  }
});
