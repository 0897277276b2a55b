// The pre-checks: an offline check against Node's own start, 50 hosts with 5 silent ones, and 500 that answer.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { freePort, startSshd } from "../../test/lab/sshd.ts";
import { agentPair, project } from "../../test/products/openshift/checks/samples.ts";

const RERACK = join(import.meta.dirname, "../../bin/rerack.js");
const TIMEOUT_SECONDS = 10;

export default async function ({ quick }) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-bench-"));
  try {
    return [
      await offlineCheck(dir, quick ? 3 : 15),
      await manyHosts(dir, quick ? 9 : 45, quick ? 1 : 5),
      await answeringHosts(dir, quick ? 10 : 50),
    ];
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** PATH is empty: an installer's own time is not rerack's. */
async function timed(dir, args) {
  const env = { PATH: "", HOME: dir, RERACK_HOME: join(dir, "state") };
  return execa(process.execPath, args, { cwd: dir, env, extendEnv: false, stdin: "ignore" });
}

async function offlineCheck(dir, rounds) {
  const files = Object.entries(project(agentPair()));
  for (const [name, text] of files) writeFileSync(join(dir, name.replace("config/", "")), text);
  const ratios = [];
  for (let round = 0; round < rounds; round++) {
    const peer = await timed(dir, ["-e", "0"]);
    ratios.push((await timed(dir, [RERACK, "check", "--offline", "."])).durationMs / peer.durationMs);
  }
  const ratio = ratios.sort((one, other) => one - other)[Math.floor(rounds / 2)];
  return { name: "offline check of an agent install's configs", ratio, peer: "node -e 0", limit: 10 };
}

async function manyHosts(dir, answering, silent) {
  const servers = [];
  // It accepts connections and says nothing, like a host that hangs.
  const holes = Array.from({ length: silent }, () => createServer((socket) => socket.on("error", () => {}).resume()));
  try {
    for (let index = 0; index < answering; index++) servers.push(await startSshd({ key: servers[0]?.key }));
    await Promise.all(holes.map((hole) => once(hole.listen(0, "127.0.0.1"), "listening")));
    const hosts = [
      ...holes.map((hole, index) =>
        servers[0].host(`silent-${index}`, { ssh: { ...servers[0].ssh, port: hole.address().port } }),
      ),
      ...servers.map((server, index) => server.host(`host-${index}`)),
    ];
    const plan = { version: 1, checkTimeout: `${TIMEOUT_SECONDS}s`, hosts, steps: [{ command: [process.execPath] }] };
    writeFileSync(join(dir, "hosts.yaml"), JSON.stringify(plan));
    const { stdout, durationMs } = await timed(dir, [RERACK, "--json", "check", "hosts.yaml"]);
    const logins = JSON.parse(stdout).checks.filter(({ id, status }) => id === "host-login" && status === "pass");
    if (logins.length !== answering) throw new Error(`only ${logins.length} of ${answering} hosts were checked`);
    const name = `check of ${hosts.length} hosts, ${silent} of them silent`;
    return { name, ratio: durationMs / 1000 / TIMEOUT_SECONDS, peer: "one check timeout", limit: 2 };
  } finally {
    for (const hole of holes) hole.close();
    await Promise.all(servers.map((server) => server.stop()));
  }
}

/** Each host is a loopback address of its own, and so a connection of its own, on a real sshd. */
async function answeringHosts(dir, count) {
  const addresses = Array.from({ length: count * 10 }, (_, index) => `127.1.${index >> 7}.${(index % 128) + 1}`);
  const servers = [];
  try {
    // One sshd listens on 16 addresses at most.
    for (let first = 0; first < addresses.length; first += 10) {
      const port = await freePort();
      const [address, ...others] = addresses.slice(first, first + 10);
      const config = [...others.map((other) => `ListenAddress ${other}:${port}`), "MaxStartups 100"];
      servers.push(await startSshd({ key: servers[0]?.key, address, port, config }));
    }
    const hosts = addresses.map((address, index) => servers[Math.floor(index / 10)].host(`host-${index}`, { address }));
    const secondsFor = async (some) => {
      const plan = { version: 1, checkTimeout: "5m", hosts: some, steps: [{ command: [process.execPath] }] };
      writeFileSync(join(dir, "hosts.yaml"), JSON.stringify(plan));
      const { stdout, durationMs } = await timed(dir, [RERACK, "--json", "check", "hosts.yaml"]);
      const logins = JSON.parse(stdout).checks.filter(({ id, status }) => id === "host-login" && status === "pass");
      if (logins.length !== some.length) throw new Error(`only ${logins.length} of ${some.length} hosts were checked`);
      return durationMs / 1000;
    };
    const [few, many] = [await secondsFor(hosts.slice(0, count)), await secondsFor(hosts)];
    console.error(`${count} hosts ${few.toFixed(1)} s, ${hosts.length} hosts ${many.toFixed(1)} s`);
    return { name: `check of ${hosts.length} hosts that answer`, ratio: many / few, peer: `${count} hosts`, limit: 11 };
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}
