// Capture from many slow hosts, the memory for a huge log, and how soon a lost install is stopped. Needs root.
import { execFile } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { itemsFor } from "../../src/evidence/linux-items.ts";
import { packageFile } from "../../src/files/package-files.ts";
import { quoteCommand } from "../../src/formats/text.ts";
import { startSshd } from "../../test/lab/sshd.ts";
import { installConfig, useInstaller } from "../../test/stand-ins/openshift-install.ts";

const run = promisify(execFile);
const WAIT_SECONDS = 20 * 60;
const NOTE_PEAK =
  "data:text/javascript,import{writeFileSync as w}from'node:fs';process.on('exit',()=>w('peak',String(process.resourceUsage().maxRSS)))";

export default async function ({ quick }) {
  const slow = {
    config: ['ForceCommand sleep 0.2; eval "$SSH_ORIGINAL_COMMAND"'],
    // rerack sends several commands at once, each under `timeout`. So it pays for each, and for the session too.
    programs: { timeout: '#!/bin/sh\nsleep 0.2; exec /usr/bin/timeout "$@"' },
  };
  return [
    await withHost(slow, (lab) => manyHosts(lab, quick ? 5 : 50)),
    await withHost({}, (lab) => hugeLog(lab, quick ? 30 : 1000)),
    await withHost({}, earlyStop),
  ];
}

async function withHost(options, measure) {
  const root = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  const sshd = await startSshd({ hostname: "node", journald: true, user: { name: "core" }, ...options });
  const env = { PATH: process.env.PATH, HOME: root, RERACK_HOME: join(root, "state") };
  async function rerack(args, plan) {
    writeFileSync(join(root, "rerack.yaml"), JSON.stringify({ version: 1, steps: [{ command: ["false"] }], ...plan }));
    const command = ["--import", NOTE_PEAK, packageFile("bin/rerack.js"), "--json", ...args];
    const { stdout } = await run(process.execPath, command, { cwd: root, env }).catch((failed) => failed);
    return JSON.parse(stdout);
  }
  try {
    return await measure({ root, env, sshd, rerack });
  } finally {
    await sshd.stop();
    rmSync(root, { recursive: true, force: true });
  }
}

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

async function manyHosts({ root, sshd, rerack }, count) {
  const hosts = Array.from({ length: count }, (_, index) => sshd.host(`node-${index}`));
  const [seconds, captured] = await timed(() => rerack(["collect"], { hosts }));
  if (captured.hosts.some(({ status }) => status !== "complete")) throw new Error(JSON.stringify(captured.hosts));

  const commands = itemsFor({}, [], { files: [], commands: [] }).flatMap((item) =>
    item.onlyIf ? [] : [quoteCommand(["sudo", ...(item.list ?? item.command)])],
  );
  const login = ["-F", "/dev/null", "-i", sshd.key, "-p", String(sshd.port), "-l", "core"];
  const trust = ["-o", "StrictHostKeyChecking=accept-new", "-o", `UserKnownHostsFile=${root}/known_hosts`];
  const [serial] = await timed(async () => {
    for (const command of hosts.flatMap(() => commands)) {
      const { code, stderr } = await run("ssh", [...login, ...trust, sshd.address, command]).catch((failed) => failed);
      if (code === 255) throw new Error(stderr);
    }
  });
  return {
    name: `speed-up of a capture from ${count} hosts, 200 ms added to each command`,
    ratio: serial / seconds,
    peer: "a serial ssh loop",
    floor: 8,
  };
}

/** The limit for a file is raised, so that every byte passes through SSH, redaction and the bundle. */
async function hugeLog({ root, sshd, rerack }, megabytes) {
  const log = join(root, "huge.log");
  const line = (index) =>
    `Jan 01 10:00:00 node kubelet[812]: pod etcd-${index} on 10.1.0.10 used password=a${index}b\n`;
  const block = Buffer.alloc(1e6, Array.from({ length: 20_000 }, (_, index) => line(index)).join(""));
  for (let written = 0; written < megabytes; written++) appendFileSync(log, block);
  const collect = { files: [log], maxFileSize: "2GB", hostTimeout: "30m", timeout: "30m" };
  const { bundle } = await rerack(["collect"], { hosts: [sshd.host()], collect });
  const { stdout } = await run("tar", [
    "-xzOf",
    bundle,
    "--wildcards",
    "--no-wildcards-match-slash",
    "*/manifest.json",
  ]);
  const taken = JSON.parse(stdout).taken.find(({ name }) => name.endsWith("huge.log"));
  if (!(taken?.bytes >= megabytes * 1e6)) throw new Error("the log is not whole in the bundle");
  const peak = Number(readFileSync(join(root, "peak"), "utf8"));
  return {
    name: `peak memory to capture and bundle a ${megabytes} MB log`,
    megabytes: (peak * 1024) / 1e6,
    limit: 200,
  };
}

async function earlyStop({ root, env, sshd, rerack }) {
  const installer = useInstaller({ root, env }, { "wait-for bootstrap-complete": { hang: true } });
  mkdirSync(join(root, "config"));
  writeFileSync(join(root, "config/install-config.yaml"), JSON.stringify(installConfig()));
  const steps = ["create ignition-configs", "wait-for bootstrap-complete"].map((args) => ({
    "openshift-install": args,
    timeout: "2m",
  }));
  const running = rerack(["run", "--no-checks"], {
    assets: "config",
    hosts: [sshd.host("node", { role: "bootstrap" })],
    steps,
  });
  const isWaiting = () => installer.calls().some(({ name }) => name.startsWith("wait-for"));
  while (!isWaiting()) if (await Promise.race([running, sleep(50)])) throw new Error("the wait never started");
  sshd.journal("bootkube", 'machineNetwork CIDR is reserved and unsupported: "192.0.2.0"');
  const [seconds, { attempts }] = await timed(() => running);
  if (attempts[0].diagnosis.id !== "reserved-machine-network") throw new Error("the cause was not named");
  return {
    name: "time from a fatal journal line to the cause and the bundle",
    ratio: seconds / WAIT_SECONDS,
    peer: "the installer's 20-minute wait",
    limit: 15 / WAIT_SECONDS,
  };
}
