import { execFileSync } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { REDFISH_PASSWORD, VENDORS } from "../stand-ins/redfish.ts";
import { sandbox } from "../support/sandbox.ts";
import { ISO, planned, rackOf, resultsOf, run, runFile } from "./rack.ts";

const OLD_MEDIA = "http://127.0.0.1:1/old.iso";
const BOOT = { boot: { hosts: "all", iso: "live.iso" } };
const POWER_ON = { power: { hosts: "all", state: "on" } };

test("every vendor boots the new ISO once, from a running host with old media", async () => {
  const start = (vendor) => [vendor, { vendor, power: "on", media: OLD_MEDIA }];
  const { bmcs, hosts } = await rackOf(Object.fromEntries(VENDORS.map(start)));
  const steps = [
    BOOT,
    { power: { hosts: "all", state: "cycle" } },
    { boot: { hosts: "all", device: "pxe" } },
    { power: { hosts: "all", state: "off" } },
  ];
  const result = await run(planned(hosts, steps));
  expect(result.exitCode, result.stderr).toBe(0);
  for (const [vendor, { state }] of Object.entries(bmcs)) {
    expect(
      state.boots.map(({ target }) => target),
      vendor,
    ).toEqual(["cd", "disk", "pxe"]);
    expect(ISO.equals(state.boots[0].image), vendor).toBe(true);
    expect([state.power, state.media, state.sessions.size], vendor).toEqual(["off", undefined, 0]);
  }
});

test("a step leaves alone the hosts that it does not name", async () => {
  const { bmcs, hosts } = await rackOf({ a: { media: OLD_MEDIA }, b: { media: OLD_MEDIA } });
  const result = await run(planned(hosts, [{ eject: { hosts: "a" } }, { power: { hosts: "a", state: "on" } }]));
  expect(runFile(result, "media-from-a/stdout.log")).toBe("a: ejected old.iso\n");
  expect(bmcs.a.state).toMatchObject({ power: "on", media: undefined });
  expect(bmcs.b.writes()).toEqual([]);
});

test("an address without a path finds the only system, and redfish-uefihttp boots over HTTP", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "dell" } });
  hosts[0].bmc.address = `redfish-uefihttp+http://${bmcs.a.host}`;
  expect((await run(planned(hosts, [BOOT]))).exitCode).toBe(0);
  expect(bmcs.a.state.boots[0].target).toBe("http");
  expect(ISO.equals(bmcs.a.state.boots[0].image)).toBe(true);
});

test("a BMC with several systems must be told which", async () => {
  const { bmcs, hosts } = await rackOf({ a: { otherSystems: ["/redfish/v1/Systems/2"] } });
  hosts[0].bmc.address = `redfish+http://${bmcs.a.host}/redfish/v1`;
  const result = await run(planned(hosts, [POWER_ON]));
  expect(result.exitCode).toBe(78);
  expect(resultsOf(result, "bmc-login").a.fix).toContain("/redfish/v1/Systems/1, /redfish/v1/Systems/2");
});

test("each command that is accepted and ignored is an error that says so", async () => {
  const { hosts } = await rackOf({
    power: { ignores: ["power"] },
    eject: { ignores: ["eject"], media: OLD_MEDIA },
    insert: { ignores: ["insert"] },
    boot: { ignores: ["boot"] },
    job: { vendor: "dell-idrac8", ignores: ["boot"] },
    fetch: { ignores: ["fetch"] },
    order: { ignores: ["boot-order"] },
  });
  const result = await run(planned(hosts, [BOOT], { hardware: { confirmTimeout: "2s", fetchTimeout: "1s" } }));
  expect(result.exitCode).toBe(1);
  expect(result.diagnosis).toMatchObject({ category: "bmc", action: "repeat" });
  const log = runFile(result, "live-iso/stdout.log");
  expect(log).toMatch(/^power: failed: .*accepted "power on" but ignored it: .*still "off"/m);
  expect(log).toMatch(/^eject: failed: .*accepted "eject" but ignored it: .*old\.iso is still mounted/m);
  expect(log).toMatch(/^insert: failed: .*ignored it: .*still empty/m);
  expect(log).toMatch(/^boot: failed: .*ignored it: .*override is still disabled/m);
  expect(log).toMatch(/^job: failed: .*Unable to apply the configuration/m);
  expect(log).toMatch(/^fetch: failed: the BMC never fetched the ISO/m);
  expect(log).toMatch(/^order: failed: the BMC mounted the ISO but never fetched it to boot/m);
  expect(runFile(result, "served-files.txt")).toContain("live.iso for fetch: never requested");
});

test("a repeat boots only the host that failed", async () => {
  const { bmcs, hosts } = await rackOf({
    good: {},
    flaky: { ignores: ["boot-order"], onPower: () => bmcs.flaky.state.ignores.pop() },
  });
  const more = { hardware: { fetchTimeout: "1s" }, retry: { repeats: 1, delay: "0s" } };
  const result = await run(planned(hosts, [BOOT], more));
  expect(result.json.attempts[0].steps.map(({ status }) => status)).toEqual(["failed", "passed"]);
  expect(bmcs.good.state.boots).toHaveLength(1);
  expect(bmcs.flaky.state.boots.map(({ target }) => target)).toEqual(["disk", "cd"]);
});

test("503s, an expired session and a full session table are got over", async () => {
  const upset = (power) => power === "off" && bmcs.upset.state.sessions.clear();
  const { bmcs, hosts } = await rackOf({
    busy: { power: "on", busy: 2, onPower: () => Object.assign(bmcs.busy.state, { busy: 2 }) },
    upset: { power: "on", onPower: upset },
    full: { power: "on", sessions: new Set(["a", "b", "c", "d"]) },
  });
  const result = await run(planned(hosts, [BOOT]), "--no-checks");
  expect(result.exitCode, result.stderr).toBe(0);
  for (const { state } of Object.values(bmcs)) expect(state.boots.map(({ target }) => target)).toEqual(["cd"]);
});

test("a BMC that stays busy is given up on", async () => {
  const { hosts } = await rackOf({ a: { busy: 1e6 } });
  const result = await run(planned(hosts, [POWER_ON], { hardware: { confirmTimeout: "500ms" } }), "--no-checks");
  expect(result.diagnosis).toMatchObject({ id: "bmc-busy", action: "repeat" });
});

test.for([
  [[], 78],
  [["--no-checks"], 1],
])("a wrong password is sent once in a run (%j)", async ([flags, exitCode]) => {
  const { bmcs, hosts } = await rackOf({ session: {}, basic: { vendor: "basic-login" } });
  const twins = hosts.map((host) => ({ ...host, name: `${host.name}-twin` }));
  for (const { bmc } of hosts) bmc.password = "not-the-password";
  const retry = { attempts: 2, repeats: 2, delay: "0s", rules: { bmc: "repeat" } };
  const result = await run(planned([...hosts, ...twins], [BOOT], { retry }), ...flags);
  expect(result.exitCode).toBe(exitCode);
  expect(result.stdout).toContain('refused the login of \\"root\\"');
  expect(result.stdout + result.stderr).not.toContain("not-the-password");
  expect([bmcs.session.state.failedLogins, bmcs.basic.state.failedLogins]).toEqual([1, 1]);
});

test("a wrong password is sent once in a whole loop", async () => {
  const { bmcs, hosts } = await rackOf({ a: {} });
  hosts[0].bmc.password = "not-the-password";
  const { json } = await planned(hosts, [POWER_ON]).json(["loop", "--count", "2", "--yes", "--no-checks"]);
  expect([json.failed, bmcs.a.state.failedLogins]).toEqual([2, 1]);
});

test("TLS is verified, unless the host opts out or gives a CA or fingerprint", async () => {
  const files = sandbox();
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=bmc";
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: files.dir,
    stdio: "ignore",
  });
  const tls = { key: files.read("key"), cert: files.read("cert") };
  const { fingerprint256 } = new X509Certificate(tls.cert);
  const trust = {
    plain: {},
    ca: { ca: files.path("cert") },
    pinned: { fingerprint: fingerprint256 },
    insecure: { disableCertificateVerification: true },
    mispinned: { fingerprint: "ab".repeat(32), disableCertificateVerification: true },
  };
  const { bmcs, hosts } = await rackOf(Object.fromEntries(Object.keys(trust).map((name) => [name, { tls }])));
  for (const host of hosts) Object.assign(host.bmc, trust[host.name]);
  const results = resultsOf(await planned(hosts, [POWER_ON]).json(["check"]), "bmc-login");
  expect(Object.keys(trust).map((name) => results[name].status)).toEqual(["fail", "pass", "pass", "pass", "fail"]);
  expect(results.plain.fix).toContain(fingerprint256);
  expect([bmcs.plain.requests, bmcs.mispinned.requests]).toEqual([[], []]);
});

test("the checks read privilege, clock, media and power, and change nothing", async () => {
  const { bmcs, hosts } = await rackOf({
    clean: {},
    used: { role: "ReadOnly", clockSkewSeconds: -3 * 86_400, media: OLD_MEDIA, power: "on" },
  });
  const result = await planned(hosts, [BOOT]).json(["check"]);
  const statuses = (host) =>
    ["bmc-login", "bmc-clock", "bmc-media", "bmc-power"].map((id) => resultsOf(result, id)[host].status);
  expect(statuses("clean")).toEqual(["pass", "pass", "pass", "pass"]);
  expect(statuses("used")).toEqual(["fail", "warn", "warn", "warn"]);
  expect(resultsOf(result, "bmc-clock").used.message).toContain("3d00h behind");
  expect([...bmcs.clean.writes(), ...bmcs.used.writes()]).toEqual([]);
});

test("the bundle holds the power state and event log, and neither the password nor the ISO's path", async () => {
  const { bmcs, hosts } = await rackOf({ a: { vendor: "hpe", events: ["DIMM 3 has failed."] } });
  const result = await run(planned(hosts, [BOOT, { command: ["false"] }]));
  const bundle = execFileSync("tar", ["-xzOf", result.json.bundle], { encoding: "latin1" });
  expect(bundle).toContain("Power: on");
  expect(bundle).toContain("Critical DIMM 3 has failed.");
  expect(bundle).not.toContain(REDFISH_PASSWORD);
  expect(bundle).not.toContain(bmcs.a.state.media.split("/")[3]);
});
