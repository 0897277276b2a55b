import fc from "fast-check";
import { expect, test } from "vitest";
import { bootFaultIn } from "../../src/hosts/bmc/boot-faults.ts";
import { startIpmi } from "../lab/ipmi.ts";
import { installConfig, useInstaller } from "../stand-ins/openshift-install.ts";
import { until } from "../support/sandbox.ts";
import { kept, planned, run, silentHost } from "./rack.ts";

const BIOS = "SeaBIOS (version 1.16.2-debian-1.16.2-1)\r\nBooting from Hard Disk...\r\n";
const NO_DEVICE = `${BIOS}Boot failed: not a bootable disk\r\n\r\nNo bootable device.\r\n`;
const RETRYING = `${BIOS}No bootable device.  Retrying in 60 seconds.\r\n`;
const PANIC =
  "[    2.1] Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0)\r\n[    2.1] Call Trace:\r\n[    2.2] ---[ end Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0) ]---\r\n";
const EMERGENCY =
  '\u001b[0;1;31mDEPEND\u001b[0m Dependency failed for /data.\r\nYou are in emergency mode. After logging in, type "journalctl -xb" to view\r\n';

test.for([
  ["a blank disk", NO_DEVICE, ["host-no-boot-device", false]],
  ["UEFI without a loader", "BdsDxe: No bootable option or device was found.\r\n", ["host-no-boot-device", false]],
  ["a panic", BIOS + PANIC, ["host-kernel-panic", false]],
  ["emergency mode", EMERGENCY, ["host-emergency-mode", false]],
  ["a panic that will reboot", `${PANIC}[    2.3] Rebooting in 30 seconds..\r\n`, ["host-kernel-panic", true]],
  ["firmware that tries again", RETRYING.repeat(2), ["host-no-boot-device", true]],
  ["firmware that has tried three times", RETRYING.repeat(3), ["host-no-boot-device", false]],
  ["a panic before a new boot", PANIC + BIOS, undefined],
  ["a panic before a crash kernel", `${PANIC}[    0.0] Linux version 5.14.0\r\n`, undefined],
  ["emergency mode that was left", `${EMERGENCY}node login: x\r\n`, undefined],
  ["a halt that much else follows", NO_DEVICE + "loading\r\n".repeat(300), undefined],
])("the console of %s", ([, text, expected]) => {
  const fault = bootFaultIn(text);
  expect(fault && [fault.id, fault.willRetry]).toEqual(expected);
});

test("whatever came before, a console that ends in a new boot and a halt is quoted at that line", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (noise) => {
      const text = `${noise}\n${NO_DEVICE}`;
      expect(text.split("\n")[bootFaultIn(text).line - 1]).toBe("No bootable device.\r");
    }),
    { seed: 11 },
  );
});

async function bootsTo(text, steps, { role, ...more } = {}) {
  const simulator = await kept(startIpmi());
  const boot = { boot: { hosts: "all", device: "disk" } };
  const hosts = [await silentHost("a", simulator.bmc, { role })];
  const box = planned(hosts, [boot, ...steps], { watch: { patience: "1s" }, ...more });
  return {
    box,
    async run() {
      const running = run(box, "--no-checks");
      await until(() => simulator.power() === "on", "power-on");
      simulator.print(text);
      return running;
    },
  };
}

test.for([
  [NO_DEVICE, "host-no-boot-device", "No bootable device."],
  [PANIC, "host-kernel-panic", "Kernel panic - not syncing: VFS"],
  [EMERGENCY, "host-emergency-mode", "You are in emergency mode"],
])("a halt on the console ends a wait of hours, and is quoted as the cause: %#", async ([text, id, quote]) => {
  const lab = await bootsTo(text, [{ "wait-for-ssh": { hosts: "all" }, timeout: "5h" }]);
  const { diagnosis } = await lab.run();
  expect(diagnosis).toMatchObject({ id, summary: expect.stringContaining(quote) });
  expect(diagnosis.evidence).toMatchObject([
    { host: "a", file: expect.stringMatching(/^attempt-1\/.*console\/a.log$/), text: expect.stringContaining(quote) },
  ]);
});

test("without early stop the wait runs out, and the console still names the cause", async () => {
  const wait = { "wait-for-ssh": { hosts: "all" }, timeout: "4s" };
  const lab = await bootsTo(NO_DEVICE, [wait], { watch: { patience: "1s", earlyStop: false } });
  const { diagnosis, json } = await lab.run();
  expect(diagnosis.id).toBe("host-no-boot-device");
  expect(json.attempts[0].steps[1].seconds).toBeGreaterThanOrEqual(4);
});

test.for([
  ["master", "5h", "host-kernel-panic"],
  ["worker", "6s", undefined],
])("during an installer's wait, a halted %s ends it only if the cluster needs it", async ([role, timeout, id]) => {
  const wait = { "openshift-install": "wait-for bootstrap-complete", timeout };
  const prepare = [{ "openshift-install": "create ignition-configs" }];
  const lab = await bootsTo(PANIC, [wait], { role, prepare, assets: "config" });
  lab.box.write("config/install-config.yaml", installConfig());
  useInstaller(lab.box, { "wait-for bootstrap-complete": { hang: true } });
  const { diagnosis, stderr } = await lab.run();
  if (id) expect(diagnosis.id).toBe(id);
  else expect(stderr).toMatch(/a: its kernel panicked.*timed out/s);
});
