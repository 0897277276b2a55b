// What only a running kernel shows of a failed attempt.
import { expect, test } from "vitest";
import { runFile } from "../hosts/rack.ts";
import { eventsOf } from "../support/plans.ts";
import { planFor, rackFor } from "./support.ts";

const WAIT = { "wait-for-ssh": { hosts: "all" } };
const onHost = (script, more) => ({ command: ["sh", "-c", script], hosts: "all", become: true, ...more });

test("a host that runs from the ISO after a failure is wiped and used as it stands", async (context) => {
  const rack = await rackFor(context);
  const { iso } = rack.images;
  const fails = onHost("echo 3 > /proc/sys/vm/drop_caches; [ $$RERACK_ATTEMPT = 2 ]");
  const plan = { cleanup: [{ wipe: { hosts: "all", liveIso: iso } }], steps: [fails] };
  const { json } = await planFor(rack, plan).run("--no-checks", "--attempts", "2");
  expect(json.attempts[1].steps.map(({ status }) => status)).toEqual(["passed", "passed"]);
  expect((await rack.state()).boots).toEqual(["cd"]);
});

test.for([
  ["blank", "ipmi", "host-no-boot-device"],
  ["panics", "redfish", "host-kernel-panic"],
  ["emergency", "redfish", "host-emergency-mode"],
])("a disk of the kind %s ends a wait of hours, behind %s", async ([kind, bmc, id], context) => {
  const rack = await rackFor(context, { bmc, disks: [kind] });
  const steps = [{ boot: { hosts: "all", device: "disk" } }, { ...WAIT, timeout: "5h" }];
  const { diagnosis } = await planFor(rack, { steps, collect: { hostTimeout: "5s" } }).run("--no-checks");
  expect(diagnosis.id).toBe(id);
});

test("reboots are waited out, and a crash is recorded with the end of its journal", async (context) => {
  const rack = await rackFor(context, { running: "disk" });
  const crash = "sleep 3; echo last-words | systemd-cat; journalctl --sync; sysctl kernel.panic=1";
  const steps = [
    onHost("systemd-run --on-active=3 systemctl reboot", { reinstalls: "all" }),
    WAIT,
    onHost("[ $$(journalctl --list-boots --quiet | wc -l) = 2 ]"),
    { reboot: { hosts: "all" } },
    onHost(`${crash}; systemd-run --on-active=1 sh -c 'echo c > /proc/sysrq-trigger'`),
    { command: ["sleep", "10"] },
    WAIT,
  ];
  const result = await planFor(rack, { steps }).run("--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  const reboots = eventsOf(result.json.dir).filter(({ type }) => type === "host-rebooted");
  expect(reboots.map(({ isPlanned }) => isPlanned)).toEqual([true, true, false]);
  expect(runFile(result, "previous-boot.log")).toContain("last-words");
});

test("a live ISO without the key is named, long before liveTimeout", async (context) => {
  const rack = await rackFor(context);
  const steps = [{ wipe: { hosts: "all", liveIso: rack.images.keylessIso } }];
  const { diagnosis } = await planFor(rack, { steps, hardware: { liveTimeout: "5h" } }).run("--no-checks");
  expect(diagnosis).toMatchObject({ id: "live-iso-refuses-login", summary: expect.stringContaining("keyless.iso") });
});

test("a wiped host that is left on holds up neither the checks nor the capture", async (context) => {
  // As on most systems, a login writes to the disk.
  const rack = await rackFor(context, { running: "disk", files: { "/etc/ssh/sshrc": "date >> /var/tmp/logins\n" } });
  const plan = {
    cleanup: [{ wipe: { hosts: "all" } }],
    steps: [{ command: ["false"] }],
    collect: { hostTimeout: "5h", timeout: "5h" },
  };
  const result = await planFor(rack, plan).run();
  const { hosts } = eventsOf(result.json.dir).find(({ type }) => type === "evidence-captured");
  expect(hosts).toMatchObject([{ status: "unreachable", reason: expect.stringContaining("wiped") }]);
});
