import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { startIpmi } from "../lab/ipmi.ts";
import { ISO, kept, planned, rackOf, resultsOf, run, runFile, silentHost } from "./rack.ts";

const BOOT = { boot: { hosts: "all", iso: "live.iso" } };
const BRIEF = { hardware: { confirmTimeout: "2s", fetchTimeout: "1s" } };
const bootingIn = (mode) => ({ boot: { target: "None", enabled: "Disabled", mode } });
const bootsOf = (bmcs, field) =>
  Object.fromEntries(Object.entries(bmcs).map(([name, { state }]) => [name, state.boots.map((boot) => boot[field])]));

test("an iDRAC10 boots from slot 1 wherever it is listed, and its job is awaited through a first 404", async () => {
  const { bmcs, hosts } = await rackOf({
    reversed: { vendor: "dell-idrac10" },
    newer: { vendor: "dell-idrac10", differs: { firmware: "7.10.00.00" } },
  });
  const result = await run(planned(hosts, [BOOT], BRIEF));
  expect(bootsOf(bmcs, "target"), result.stderr).toEqual({ reversed: ["cd"], newer: ["cd"] });
});

test("a boot job that never appears is no success", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "dell-idrac8", differs: { taskMissingFor: 1e6 } } });
  expect((await run(planned(hosts, [BOOT], BRIEF))).diagnosis.id).toBe("bmc-command-ignored");
  expect(bmcs.a.state.boots).toEqual([]);
});

test("a host keeps its boot mode where the plan names none", async () => {
  const { bmcs, hosts } = await rackOf({
    supermicro: { vendor: "supermicro" },
    rebranded: { differs: { forgetsBootMode: true } },
    legacy: { vendor: "supermicro", ...bootingIn("Legacy") },
    x10: { vendor: "supermicro-x10", boot: { target: "UefiHdd", enabled: "Continuous" } },
  });
  await run(planned(hosts, [BOOT], BRIEF));
  expect(bootsOf(bmcs, "mode")).toEqual({
    supermicro: ["UEFI"],
    rebranded: ["UEFI"],
    legacy: ["Legacy"],
    x10: ["UEFI"],
  });
});

test("an IPMI host keeps the UEFI flag that its BMC shows", async () => {
  const { bmc } = await kept(startIpmi());
  const steps = [{ boot: { hosts: "all", device: "pxe" } }];
  const box = planned([await silentHost("a", bmc)], steps, { tools: { ipmitool: "./spy" } });
  const showsUefi = `case "$*" in *'raw 0x00 0x09 0x05'*) echo ' 01 05 20 04 00 00 00'; exit;; esac`;
  box.write("spy", `#!/bin/sh\necho "$@" >> '${box.path("calls")}'\n${showsUefi}\nexec ipmitool "$@"\n`);
  await run(box, "--no-checks");
  expect(box.read("calls")).toContain("raw 0x00 0x08 0x5 0xa0 0x4");
});

test("uefi: true boots in UEFI mode wherever the BMC keeps the mode, and where it has none", async () => {
  const legacy = bootingIn("Legacy");
  const { bmcs, hosts } = await rackOf({
    generic: legacy,
    imported: { vendor: "dell-idrac8", ...legacy },
    inSettings: { vendor: "dell", differs: { modeInSettings: true }, ...legacy },
    inTarget: { vendor: "supermicro-x10" },
    none: { differs: { bootMode: "none" } },
  });
  const result = await run(planned(hosts, [{ boot: { ...BOOT.boot, uefi: true } }], BRIEF));
  expect(Object.values(bootsOf(bmcs, "mode")), result.stderr).toEqual(hosts.map(() => ["UEFI"]));
  expect(result.exitCode).toBe(0);
});

test("a BMC that cannot do what the plan asks is refused before the cleanup", async () => {
  const { bmcs, hosts } = await rackOf({
    good: { power: "on" },
    none: { differs: { mediaOn: "nothing" } },
    floppy: { differs: { slots: { Floppy: ["Floppy"] } } },
    noCdTarget: { differs: { bootTargets: ["None", "Pxe", "Hdd"] } },
    noPxe: { differs: { bootTargets: ["None", "Cd", "Hdd"] } },
  });
  const steps = [BOOT, { boot: { hosts: ["good", "noPxe"], device: "pxe" } }];
  const result = await run(planned(hosts, steps, { cleanup: [{ power: { hosts: "all", state: "off" } }] }));
  expect([result.exitCode, bmcs.good.writes()]).toEqual([78, []]);
  const results = resultsOf(result, "bmc-boot");
  expect(hosts.map(({ name }) => results[name].status)).toEqual(["pass", "fail", "fail", "fail", "fail"]);
  expect(results.none.message).toContain("no virtual CD drive");
});

test("without the checks, no host is switched off while one of the step's has no virtual CD", async () => {
  const { bmcs, hosts } = await rackOf({ a: { power: "on" }, b: { power: "on", differs: { mediaOn: "nothing" } } });
  expect((await run(planned(hosts, [BOOT]), "--no-checks")).diagnosis.id).toBe("bmc-unsupported");
  expect([...bmcs.a.writes(), ...bmcs.b.writes()]).toEqual([]);
});

test("OpenBMC gets the ISO over HTTPS, from the port that serves HTTP to the others", async () => {
  const { bmcs, hosts } = await rackOf({ open: { vendor: "openbmc" }, other: {} });
  const box = planned(hosts, [BOOT], BRIEF);
  const result = await run(box);
  expect(result.exitCode, result.stderr).toBe(0);
  const [secure, plain] = [bmcs.open, bmcs.other].map(({ state }) => new URL(state.media));
  expect([secure.protocol, plain.protocol, secure.port]).toEqual(["https:", "http:", plain.port]);
  expect(ISO.equals(bmcs.open.state.boots[0].image)).toBe(true);
  // A BMC that verifies can be given it once.
  expect(new X509Certificate(bmcs.open.state.imageCertificate).checkIP("127.0.0.1")).toBe("127.0.0.1");
  const first = bmcs.open.state.imageCertificate;
  await run(box);
  expect(bmcs.open.state.imageCertificate).toEqual(first);
});

test("HTTPS uses the lab's own certificate, and an http URL for OpenBMC is explained", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "openbmc" } });
  const box = planned(hosts, [BOOT], { hardware: { certificate: "lab.pem" } });
  expect((await run(box)).stdout).toMatch(/hardware.certificate .*lab.pem cannot be used/);
  expect(bmcs.a.writes()).toEqual([]);
  const request = "req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=lab-images";
  execFileSync("openssl", request.split(" "), { cwd: box.dir, stdio: "ignore" });
  box.write("lab.pem", box.read("cert") + box.read("key"));
  expect((await run(box)).exitCode).toBe(0);
  expect(new X509Certificate(bmcs.a.state.imageCertificate).subject).toBe("CN=lab-images");
  const byUrl = await run(planned(hosts, [{ boot: { hosts: "all", iso: "http://127.0.0.1:1/a.iso" } }]));
  expect(byUrl.diagnosis).toMatchObject({ action: "stop", fix: expect.stringContaining("https://") });
});

test("an image in a Lenovo's Remote slot is left alone", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "lenovo", otherMedia: { Remote1: "someones.iso" } } });
  const result = await run(planned(hosts, [BOOT], BRIEF));
  expect(bmcs.a.writes().filter((request) => request.includes("Remote"))).toEqual([]);
  expect(result.exitCode).toBe(0);
});

test("Dell's Lclog and HPE's IEL are collected beside the hardware log", async () => {
  const logs = { events: ["DIMM 3 has failed."], managerEvents: ["Unable to mount remote share."] };
  const { hosts } = await rackOf({ dell: { vendor: "dell", ...logs }, hpe: { vendor: "hpe", ...logs } });
  const result = await run(planned(hosts, [{ command: ["false"] }]), "--no-checks");
  expect(runFile(result, "dell/event-log.txt")).toMatch(/DIMM 3.*Lclog\n.*Unable to mount/s);
  expect(runFile(result, "hpe/event-log.txt")).toMatch(/DIMM 3.*IEL\n.*Unable to mount/s);
});

test("a system that names no manager gets the one that names it, and a log that cannot be read does not pass for empty", async () => {
  const { hosts } = await rackOf({
    cray: { differs: { unlinkedManager: true }, events: ["DIMM 3 has failed."] },
    hidden: { events: null },
  });
  const result = await run(planned(hosts, [{ command: ["false"] }]), "--no-checks");
  expect.soft(runFile(result, "hidden/event-log.txt")).toContain("could not be read");
  expect(runFile(result, "cray/event-log.txt")).toContain("DIMM 3");
});
