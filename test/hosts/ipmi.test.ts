import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { IPMI_PASSWORD, startIpmi } from "../lab/ipmi.ts";
import { until } from "../support/sandbox.ts";
import { kept, planned, resultsOf, run, runFile, silentHost, WAIT_FOR_GO } from "./rack.ts";

const PXE = { boot: { hosts: "all", device: "pxe", uefi: true } };
const ipmi = (options) => kept(startIpmi(options));

test("boot and power work through ipmitool, with no password on its command line", async () => {
  const simulator = await ipmi({ power: "on" });
  const steps = [PXE, { boot: { hosts: "all", device: "disk" } }, { power: { hosts: "all", state: "off" } }];
  const box = planned([await silentHost("a", simulator.bmc)], steps, { tools: { ipmitool: "./spy" } });
  box.write("spy", `#!/bin/sh\necho "$@" >> '${box.path("calls")}'\nexec ipmitool "$@"\n`);
  box.env.IPMITOOL_PASSWORD = "of-another-bmc";
  const result = await run(box);
  expect(result.exitCode, result.stderr).toBe(0);
  const booted = (device) => ["power 0", `boot ${device}`, "power 1"];
  expect(simulator.commands()).toEqual([...booted("pxe"), ...booted("default"), "power 0"]);
  expect(box.read("calls")).toContain("raw 0x00 0x08 0x5 0xa0 0x4");
  expect(box.read("calls")).not.toContain(IPMI_PASSWORD);
});

test("a failure's bundle holds the console from power-on, the power state and the event log", async () => {
  const simulator = await ipmi();
  const box = planned([await silentHost("a", simulator.bmc)], [PXE, WAIT_FOR_GO, { command: ["false"] }]);
  const running = run(box, "--no-checks");
  await until(() => simulator.power() === "on", "power-on");
  simulator.print("PXE-E61: Media test failure\r\n");
  const recorded = () => readdirSync(box.state, { recursive: true }).find((path) => path.endsWith("console/a.log"));
  await until(() => readFileSync(join(box.state, recorded()), "utf8").includes("PXE-E61"), "the console's line");
  box.write("go", "");
  const { json } = await running;
  const unpack = (name) =>
    execFileSync("tar", ["-xzOf", json.bundle, "--wildcards", `*/evidence/bmc/a/${name}`], { encoding: "utf8" });
  expect(unpack("console.log")).toContain("PXE-E61: Media test failure");
  expect(unpack("status.txt")).toContain("Power: on");
  expect(unpack("event-log.txt")).toContain("Uncorrectable ECC");
});

test.for([
  [[], 78],
  [["--no-checks"], 1],
])("a wrong password is tried once in a run (%j)", async ([flags, exitCode]) => {
  const simulator = await ipmi({ countLogins: true });
  const host = await silentHost("a", { ...simulator.bmc, password: "not-the-password" });
  const result = await run(planned([host], [PXE], { retry: { delay: "0s", rules: { bmc: "repeat" } } }), ...flags);
  expect(result.exitCode).toBe(exitCode);
  expect(result.stdout).toContain("wrong password");
  expect(simulator.logins()).toBe(1);
});

test("an ignored command, a wrong cipher suite and a missing privilege are told apart", async () => {
  const [deaf, other] = [await ipmi({ ignores: true }), await ipmi()];
  const hosts = [
    await silentHost("deaf", deaf.bmc),
    await silentHost("suite", { ...other.bmc, cipherSuite: 17 }),
    await silentHost("viewer", {
      ...other.bmc,
      username: "viewer",
      address: `${other.bmc.address}?privilegelevel=USER`,
    }),
  ];
  const box = planned(hosts, [{ power: { hosts: "all", state: "on" } }], { hardware: { confirmTimeout: "500ms" } });
  expect(resultsOf(await box.json(["check"]), "bmc-login").viewer.message).toContain("role is USER");
  const log = runFile(await run(box, "--no-checks"), "all-hosts/stdout.log");
  expect(log).toMatch(/^deaf: failed: the BMC accepted "power on" but ignored it/m);
  expect(log).toMatch(/^suite: failed: the BMC does not accept cipher suite 17/m);
  expect(log).toMatch(/^viewer: failed: the account may not "power on"/m);
});

/** Powers a host on through an ipmitool that fails with these lines where `when` holds. */
async function powerOnDespite(when, said) {
  const simulator = await ipmi();
  const settings = { tools: { ipmitool: "./odd" }, retry: { repeats: 0 }, hardware: { restartTimeout: "100ms" } };
  const box = planned([await silentHost("a", simulator.bmc)], [{ power: { hosts: "all", state: "on" } }], settings);
  const failure = `printf '${said}\\nError: Unable to establish IPMI v2 / RMCP+ session\\n' >&2; exit 1`;
  box.write("odd", `#!/bin/sh\ncase "$*" in ${when}) ${failure};; esac\nexec ipmitool "$@"\n`);
  return run(box, "--no-checks");
}

test("a cipher suite that the BMC grants no privilege gives way to the next", async () => {
  const said = "Error in open session response message : invalid role";
  expect((await powerOnDespite("*'-C 17'*", said)).exitCode).toBe(0);
  expect((await powerOnDespite("*", said)).diagnosis.id).toBe("bmc-not-permitted");
});

test.for([
  "Set Session Privilege Level to ADMINISTRATOR failed",
  "> Error: no response from RAKP 1 message\\nSet Session Privilege Level to ADMINISTRATOR failed: Insufficient privilege level",
])("a login that loses a packet may be repeated (%#)", async (said) => {
  expect((await powerOnDespite("*", said)).diagnosis).toMatchObject({ id: "bmc-unreachable", action: "repeat" });
});
