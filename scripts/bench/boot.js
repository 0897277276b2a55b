// Booting a rack against booting one host, with BMCs that take 2 s for each action.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../../src/files/package-files.ts";
import { freePort } from "../../test/lab/sshd.ts";
import { startRedfish } from "../../test/stand-ins/redfish.ts";

const ISO = randomBytes(1_000_000);

export default async function ({ quick }) {
  const [count, actionSeconds] = quick ? [5, 0.5] : [50, 2];
  const one = await secondsToBoot(1, actionSeconds);
  const many = await secondsToBoot(count, actionSeconds);
  return [
    { name: `boot ${count} hosts, ${actionSeconds} s a BMC action`, ratio: many / one, peer: "one host", limit: 2 },
  ];
}

/** The whole run, with its checks. Each host is on and has old media, so it takes five actions. */
async function secondsToBoot(count, actionSeconds) {
  const root = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  const start = () => startRedfish({ power: "on", media: "http://127.0.0.1:1/old.iso", actionSeconds });
  const bmcs = await Promise.all(Array.from({ length: count }, start));
  try {
    const ssh = { port: await freePort() };
    const hosts = bmcs.map(({ bmc }, index) => ({ name: `host-${index}`, address: "127.0.0.1", bmc }));
    const steps = [{ boot: { hosts: "all", iso: "live.iso" } }];
    writeFileSync(join(root, "rerack.yaml"), JSON.stringify({ version: 1, ssh, hosts, steps }));
    writeFileSync(join(root, "live.iso"), ISO);
    const env = { PATH: process.env.PATH, HOME: root, RERACK_HOME: join(root, "state") };
    const started = performance.now();
    await promisify(execFile)(process.execPath, [packageFile("bin/rerack.js"), "run", "--yes"], { cwd: root, env });
    const seconds = (performance.now() - started) / 1000;
    if (!bmcs.every(({ state }) => state.boots[0]?.image?.equals(ISO))) throw new Error("a host did not boot the ISO");
    return seconds;
  } finally {
    await Promise.all(bmcs.map((bmc) => bmc.stop()));
    rmSync(root, { recursive: true, force: true });
  }
}
