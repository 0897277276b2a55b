import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { freePort } from "../lab/sshd.ts";
import { until } from "../support/sandbox.ts";
import { ISO, planned, redfish, resultsOf, run, silentHost, WAIT_FOR_GO } from "./rack.ts";

const PRINT_URL = { command: ["sh", "-c", "printenv RERACK_SERVE_URL | tee url"] };
const bytesAt = async (url, options) => Buffer.from(await (await fetch(url, options)).arrayBuffer());
const waiting = (box) => until(() => existsSync(box.path("waiting")), "the waiting step");

test("serve gives only the named files, with HEAD and ranges, at a secret path, until the attempt ends", async () => {
  const serve = { files: ["live.iso", "out/my host.ign"], address: "127.0.0.1" };
  const box = planned([], [{ serve }, PRINT_URL, WAIT_FOR_GO, { command: ["false"] }]);
  box.write("out/my host.ign", "{}");
  const running = run(box);
  await waiting(box);
  const url = box.read("url").trim();
  const { origin, pathname } = new URL(url);
  expect(pathname).toMatch(/^\/[0-9a-f]{32}$/);
  expect(ISO.equals(await bytesAt(`${url}/live.iso`))).toBe(true);
  expect(await bytesAt(`${url}/live.iso`, { headers: { Range: "bytes=10-19" } })).toEqual(ISO.subarray(10, 20));
  expect((await fetch(`${url}/live.iso`, { method: "HEAD" })).headers.get("content-length")).toBe(`${ISO.length}`);
  expect((await fetch(`${url}/live.iso`, { headers: { Range: `bytes=${ISO.length}-` } })).status).toBe(416);
  expect(String(await bytesAt(`${url}/my%20host.ign`))).toBe("{}");
  for (const other of [`${url}/`, `${url}/rerack.yaml`, `${url}/..%2frerack.yaml`, `${origin}/live.iso`, `${url}/%`])
    expect((await fetch(other)).status, other).toBe(404);
  box.write("go", "");
  const { json, stdout } = await running;
  expect(stdout + execFileSync("tar", ["-xzOf", json.bundle])).not.toContain(pathname.slice(1));
  await expect(fetch(`${url}/live.iso`)).rejects.toThrow();
});

test("after resume, the ISO and the served files are back at the same URLs", async () => {
  const { bmc, state } = await redfish();
  const port = await freePort();
  const steps = [{ serve: { files: "live.iso", port } }, PRINT_URL, { boot: { hosts: "all", iso: "live.iso", port } }];
  const box = planned([await silentHost("a", bmc)], [...steps, WAIT_FOR_GO]);
  const first = box.rerack(["run", "--yes", "--no-checks"]);
  await waiting(box);
  first.kill("SIGKILL");
  await first;
  const resumed = box.rerack(["resume", "--yes"]);
  for (const url of [`${box.read("url").trim()}/live.iso`, state.media])
    await until(async () => ISO.equals(await bytesAt(url).catch(() => Buffer.alloc(0))), url);
  box.write("go", "");
  expect((await resumed).exitCode).toBe(0);
  expect(state.boots).toHaveLength(1);
});

test("an ISO may be a URL, and a fixed path is kept", async () => {
  const { bmc, state } = await redfish();
  const steps = [
    { serve: { files: "live.iso", path: "images/" } },
    { boot: { hosts: "all", iso: "${RERACK_SERVE_URL}/live.iso" } },
  ];
  const result = await run(planned([await silentHost("a", bmc)], steps));
  expect(result.exitCode, result.stderr).toBe(0);
  expect(state.media).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/images\/live\.iso$/);
  expect(ISO.equals(state.boots[0].image)).toBe(true);
});

test("an ISO that the prepare steps did not make refuses the run before the cleanup", async () => {
  const { bmc, writes } = await redfish({ power: "on" });
  const more = { prepare: [{ command: ["true"] }], cleanup: [{ power: { hosts: "all", state: "off" } }] };
  const box = planned(
    [await silentHost("a", bmc)],
    [{ boot: { hosts: "all", iso: "${RERACK_WORK_DIR}/agent.iso" } }],
    more,
  );
  const result = await run(box);
  expect(result.exitCode).toBe(78);
  expect(resultsOf(result, "boot-image").undefined.message).toMatch(/agent\.iso does not exist/);
  expect(writes()).toEqual([]);
});

test("what is certain to stop a step fails an offline check", async () => {
  const hosts = [
    await silentHost("none"),
    await silentHost("ipmi", { address: "127.0.0.1:1" }),
    await silentHost("typo", { address: "redfish-virtualmeda://127.0.0.1:1" }, { disks: ["/dev/sdb"] }),
  ];
  const box = planned(hosts, [{ wipe: { hosts: ["none", "typo"] } }, { boot: { hosts: "all", iso: "absent.iso" } }]);
  const { json, exitCode } = await box.json(["check", "--offline"]);
  expect(exitCode).toBe(1);
  expect(json.checks.filter(({ status }) => status === "fail").map(({ id, message }) => `${id}: ${message}`)).toEqual([
    "bmc-config: No BMC address is given.",
    "bmc-config: IPMI cannot mount an ISO.",
    'bmc-config: The BMC address has the unknown scheme "redfish-virtualmeda".',
    `boot-image: ${box.path("absent.iso")} does not exist.`,
    "wipe-plan: No disks are listed.",
    "wipe-plan: /dev/sdb may name another disk after a boot.",
  ]);
});

test.for([
  [{ "openshift-install": "agent create image" }, "fail"],
  [{ "openshift-install": "agent create image --dir=out" }, "skip"],
  [{ command: ["true"] }, "skip"],
])("a missing file after %j is a %s", async ([step, status]) => {
  const result = await planned([], [step, { serve: { files: "out/agent.iso" } }]).json(["check", "--offline"]);
  expect(resultsOf(result, "boot-image").undefined.status).toBe(status);
});

test.for([
  ["a second attempt", ["run", "--attempts", "2"]],
  ["a loop's next run", ["loop", "--count", "2"]],
])("the ISO that a host runs from is served through the cleanup of %s, until it is ejected", async ([, command]) => {
  const { bmc, state } = await redfish();
  const port = await freePort();
  const ask = (when) => ({
    command: ["sh", "-c", `[ ! -s url ] || echo ${when} $$(curl -sIo /dev/null -w '%{http_code}' $$(cat url)) >> log`],
  });
  const steps = [
    ask("steps"),
    { eject: { hosts: "all" } },
    ask("ejected"),
    { boot: { hosts: "all", iso: "live.iso", port } },
    WAIT_FOR_GO,
    { command: ["false"] },
  ];
  const box = planned([await silentHost("a", bmc)], steps, { cleanup: [ask("cleanup")] });
  const running = box.rerack([...command, "--yes", "--no-checks"]);
  await waiting(box);
  box.write("url", state.media);
  box.write("go", "");
  await running;
  expect(box.read("log")).toMatch(/^cleanup 200\nsteps 200\nejected (000|404)\n$/);
  expect(state.boots).toHaveLength(2);
});
