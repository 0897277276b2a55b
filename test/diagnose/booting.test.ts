import { describe, expect, test } from "vitest";
import { at, diagnoseText, idOf, lines, routine } from "./support.ts";

const START = "Kernel command line: root=/dev/sda4";
const LOGIN = "n1 login: ";
const since = (seconds, text) => `[${seconds.toFixed(6).padStart(12)}] ${text}`;

describe.each([
  ["dmesg", (text) => since(2, text)],
  ["dmesg -r", (text) => `<4>${since(2, text)}`],
  ["dmesg -T", (text) => `[Mon Mar  3 10:00:02 2025] ${text}`],
  ["dmesg -H", (text) => `[  +0.000157] ${text}`],
  ["dmesg --time-format iso", (text) => `2025-03-03T10:00:02,000000+01:00 ${text}`],
  ["journalctl -o short-monotonic", (text) => since(2, `n1 kernel: ${text}`)],
  ["rsyslog", (text) => `Mar  3 10:00:02 n1 kernel: ${since(2, text)}`],
])("the kernel's line, as %s prints it,", (_, printed) => {
  test.each([
    ["pci0000:00: Unable to request _OSC control", "no-failure"],
    ["pci 0000:e1:00.0: DOE: [2c8] ABORT timed out", "no-failure"],
    ["gizmo: open firmware: Permission denied", "no-failure"],
    ["blk_update_request: I/O error, dev sda, sector 9", "disk-faulty"],
    ["nfs: server 10.0.0.2 not responding, still trying", "nfs-server-silent"],
    ["BUG: kernel NULL pointer dereference, address: 0000000000000008", "kernel-crashed"],
    ["Kernel panic - not syncing: VFS: Unable to mount root fs on unknown-block(0,0)", "live-image-not-fetched"],
  ])("%s is %s", async (text, id) => {
    expect(await idOf(lines(printed(text)))).toBe(id);
  });
});

test("what the kernel keeps saying counts, whatever it is about", async () => {
  const said = [100, 160, 220].map((seconds) => since(seconds, "gizmo: command timed out"));
  expect(await idOf(lines(...said))).toBe("timed-out");
});

test("in a syslog, only the last boot counts", async () => {
  const kernel = (text) => `Mar  3 10:00:02 n1 kernel: ${since(0, text)}`;
  expect(await idOf(lines(kernel("EXT4-fs error (device sda1)"), kernel("Linux version 6.1.0")))).toBe("no-failure");
});

describe("on a console", () => {
  test.each([
    [since(3, "ignition[700]: write /sysroot/a: no space left on device"), "disk"],
    ["mount: /data: Permission denied", "privilege"],
    ["[FAILED] Failed to start Gizmo.", "unknown"],
  ])("%s counts until the boot gets through", async (line, category) => {
    const categoryOf = async (...texts) => (await diagnoseText(lines(START, ...texts))).category;
    expect(await categoryOf(line)).toBe(category);
    expect(await categoryOf(line, LOGIN)).toBe("none");
    expect(await categoryOf(line, "[  OK  ] Reached target Multi-User System.")).toBe("none");
    expect(await categoryOf(LOGIN, line)).toBe(category);
  });

  test("a word such as failed shows nothing, even without times", async () => {
    expect(await idOf(lines(START, "gizmo: probe failed"))).toBe("no-failure");
  });

  test("a boot does not clear what was said before it", async () => {
    expect(await idOf(lines("write /a: no space left on device", START, LOGIN))).toBe("disk-full");
  });

  test("the cause outlasts the start of the next boot", async () => {
    const again = ["Linux version 6.1.0", START, ...routine(300)].map((text) => since(0, text));
    expect(await idOf(lines(since(9, "Kernel panic - not syncing: Fatal exception"), ...again))).toBe("kernel-panic");
  });
});

test("in a journal, the end of the boot clears what a program said before", async () => {
  const said = at(1, "gizmod[9]: open /etc/a: Permission denied");
  const ended = (pid) => at(9, `systemd[${pid}]: Reached target Multi-User System.`);
  expect(await idOf(lines(said, ended(1)))).toBe("no-failure");
  expect(await idOf(lines(said, ended(1044)))).toBe("permission-denied");
});

test("a runtime that has come up is judged only by what it names afterwards, or dies of", async () => {
  const said = (level, text) => `time="2025-03-03T10:00:00.123456789Z" level=${level} msg="${text}"`;
  const [ready, full] = [said("info", "Daemon has completed initialization"), said("error", "no space left on device")];
  expect(await idOf(lines(full, ready, said("error", "stream copy error")))).toBe("no-failure");
  expect(await idOf(lines(ready, full))).toBe("disk-full");
  expect((await diagnoseText(lines(ready, said("fatal", "the gizmo failed")))).category).toBe("unknown");
});
