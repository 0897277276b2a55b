// The rack itself does what the other tests count on.
import { expect, test } from "vitest";
import { runFile } from "../hosts/rack.ts";
import { planFor, rackFor } from "./support.ts";

test.for([
  ["blank", "No bootable device."],
  ["panics", "Kernel panic - not syncing"],
  ["emergency", "You are in emergency mode"],
])("a disk of the kind %s says so over IPMI's serial console", async ([kind, line], context) => {
  const rack = await rackFor(context, { bmc: "ipmi", disks: [kind] });
  const hold = { command: ["sh", "-c", "until [ -e go ]; do sleep 0.5; done; sleep 2; false"] };
  const box = planFor(rack, {
    steps: [{ boot: { hosts: "all", device: "disk" } }, hold],
    collect: { hostTimeout: "5s" },
  });
  const running = box.run("--no-checks");
  await rack.awaitConsole(line);
  box.write("go", "");
  expect(runFile(await running, "console.log")).toContain(line);
});

test("a root on LVM boots through UEFI, and has its files and its journal after a reboot", async (context) => {
  const files = { "/opt/site/note": "planted" };
  const rack = await rackFor(context, { firmware: "uefi", root: "lvm", files, running: "disk" });
  const facts = await rack.run("findmnt -no SOURCE /; ls -d /sys/firmware/efi; cat /opt/site/note");
  expect(facts.split("\n")).toEqual(["/dev/mapper/rack-root", "/sys/firmware/efi", "planted"]);
  await rack.run("echo before-the-reboot | systemd-cat; systemd-run --on-active=1 systemctl reboot");
  await expect.poll(async () => (await rack.state()).boots, { timeout: 300_000, interval: 1000 }).toHaveLength(2);
  await rack.awaitSsh();
  expect(await rack.run("journalctl --boot=-1")).toContain("before-the-reboot");
});

test("two racks run side by side, and the keyless ISO refuses the login", async (context) => {
  const [rack, other] = await Promise.all([rackFor(context, { disks: ["blank"] }), rackFor(context)]);
  await rack.powerOn(rack.images.keylessIso);
  const refusal = () => rack.run("true").catch(({ stderr }) => stderr);
  await expect.poll(refusal, { timeout: 300_000, interval: 2000 }).toContain("Permission denied");
  expect(await other.state()).toMatchObject({ power: "off", boots: [] });
});
