import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { consolesOf } from "../../src/hosts/redfish/consoles.ts";
import { IPMI_PASSWORD, startIpmi } from "../lab/ipmi.ts";
import { freePort, startSshd } from "../lab/sshd.ts";
import { until } from "../support/sandbox.ts";
import { kept, planned, redfish, run, runFile, silentHost, WAIT_FOR_GO } from "./rack.ts";

const BOOT = { boot: { hosts: "all", iso: "live.iso" } };
const LOGIN = { username: "admin", password: IPMI_PASSWORD };
const portOf = ({ bmc }) => Number(new URL(bmc.address).port);

function recorded(box) {
  const path = readdirSync(box.state, { recursive: true }).find((name) => name.endsWith("console/a.log"));
  return path ? readFileSync(join(box.state, path), "utf8") : "";
}

/** Boots a host, and fails the run once its console has shown the line. Gives the captured console. */
async function captureConsole(bmc, line) {
  const box = planned([await silentHost("a", bmc.bmc)], [BOOT, WAIT_FOR_GO, { command: ["false"] }]);
  const running = run(box, "--no-checks");
  await until(() => bmc.state.power === "on" && recorded(box).includes(line), "the console's line").finally(() =>
    box.write("go", ""),
  );
  return runFile(await running, "bmc/a/console.log");
}

test("a Redfish host's console is recorded over IPMI from power-on", async () => {
  const simulator = await kept(startIpmi());
  const onPower = () => simulator.print("No bootable device.\r\n");
  const bmc = await redfish({ ...LOGIN, serialConsole: { ipmiPort: portOf(simulator) }, onPower });
  expect(await captureConsole(bmc, "No bootable")).toContain("No bootable device.");
});

test.skipIf(process.getuid() !== 0)("where IPMI refuses the account, the console comes over SSH", async () => {
  const simulator = await kept(startIpmi());
  const user = { name: "bmcuser", password: "bmc-Passw0rd-7" };
  const shell = `#!/bin/sh\nprintf 'hpiLO-> '; read -r typed; [ "$typed" = vsp ] && echo 'Kernel panic'; exec cat\n`;
  const sshd = await kept(
    startSshd({ user, files: { "/opt/cli": shell }, config: ["ForceCommand /opt/cli", "PasswordAuthentication yes"] }),
  );
  const serialConsole = { ipmiPort: portOf(simulator), sshPort: sshd.port };
  const bmc = await redfish({ vendor: "hpe", username: user.name, password: user.password, serialConsole });
  expect(await captureConsole(bmc, "Kernel panic")).toContain("Kernel panic");
});

test("a console that cannot be had is tried with one login, and stops no step", async () => {
  const simulator = await kept(startIpmi({ countLogins: true }));
  const serialConsole = { ipmiPort: portOf(simulator), sshPort: await freePort() };
  const { bmc } = await redfish({ vendor: "hpe", username: "admin", serialConsole });
  const result = await run(planned([await silentHost("a", bmc)], [BOOT, BOOT]));
  expect(result.exitCode, result.stderr).toBe(0);
  expect(runFile(result, "live-iso/stdout.log")).toMatch(/^a: its console is not recorded: .*wrong password/m);
  expect(simulator.logins()).toBe(1);
});

test("hardware.recordConsole: false leaves the console to its reader", async () => {
  const simulator = await kept(startIpmi({ countLogins: true }));
  const { bmc } = await redfish({ ...LOGIN, serialConsole: { ipmiPort: portOf(simulator) } });
  const result = await run(planned([await silentHost("a", bmc)], [BOOT], { hardware: { recordConsole: false } }));
  expect([result.exitCode, simulator.logins()]).toEqual([0, 0]);
});

const ON = { ProtocolEnabled: true };
const OWN_PORT = { SerialConsole: { SSH: { ServiceEnabled: true, Port: 2200 } } };
test.for([
  ["Dell, which lists no console", { Manufacturer: "Dell Inc." }, { IPMI: ON, SSH: ON }, ["623", "22 console com2"]],
  ["IPMI turned off", { Manufacturer: "Lenovo" }, { IPMI: { ProtocolEnabled: false }, SSH: ON }, ["22 console 1"]],
  ["a port for the console alone", OWN_PORT, { SSH: ON }, ["2200"]],
  ["a shell whose command is unknown", { Manufacturer: "Contoso" }, { SSH: ON }, []],
  ["a forwarded port, whose neighbours are another machine's", OWN_PORT, { HTTPS: { Port: 8443 }, IPMI: ON }, []],
])("the consoles of a BMC: %s", ([, system, protocols, expected]) => {
  const offers = consolesOf({ system, protocols }, { hostname: "bmc", port: 443, tls: true });
  expect(offers.map(({ port, command }) => [port, command].join(" ").trim())).toEqual(expected);
});
