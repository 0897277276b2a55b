// The soak's lab: one host with a real sshd, its BMC, and a RERACK_HOME on a small disk of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { startSshd } from "../lab/sshd.ts";
import { startRedfish } from "../stand-ins/redfish.ts";

const RERACK = resolve(import.meta.dirname, "../../bin/rerack.js");

// `busy` has the BMC answer 503 at the next step. `full` leaves the disk full, for the soak to clear.
const INSTALL = `#!/bin/sh
echo "$RERACK_WORK_DIR" >> ledger
echo "$RERACK_WORK_DIR" > installed
[ ! -s stray ] || ! grep -qs "(sleep) [^Z]" "/proc/$(cat stray)/stat" || echo "$RERACK_WORK_DIR" >> met-a-stray
case $1 in
  fail) echo "Error: listen tcp 127.0.0.1:6443: bind: address already in use" >&2; exit 3 ;;
  stray) setsid sleep 600 & echo $! > stray; exit 3 ;;
  flood) seq 500000 ;;
  hang) sleep 600 & wait ;;
  busy) touch bmc-busy ;;
  full) cat /dev/zero > "$RERACK_HOME/filler" ;;
esac`;

// `drop` cuts every connection to the host, and works on for a while.
const CONFIGURE = `#!/bin/sh
echo "$RUN" >> /var/ledger
[ "$1" != drop ] || { pkill -KILL -f '^sshd: root'; sleep 1; }`;

const CLOCK = `const Real = Date, now = () => Real.now() - process.env.HOURS_BACK * 36e5;
globalThis.Date = class extends Real { constructor(...args) { super(...(args.length ? args : [now()])); } static now = now; };`;

export async function startSoakLab(megabytes) {
  const root = mkdtempSync(join(tmpdir(), "rerack-soak-"));
  const state = join(root, "state");
  mkdirSync(state);
  const mount = `mount -t tmpfs -o size=${megabytes}m none ${state} && echo && exec cat`;
  const disk = spawn("unshare", ["-m", "sh", "-c", mount], { stdio: ["pipe", "pipe", "inherit"] });
  await once(disk.stdout, "data");
  const programs = { configure: CONFIGURE };
  const sshd = await startSshd({ hostname: "soak-host", programs });
  const redfish = await startRedfish();
  let busyOrders = 0;
  const busy = setInterval(() => {
    if (!readdirSync(root).includes("bmc-busy")) return;
    rmSync(join(root, "bmc-busy"));
    redfish.state.busy += 1;
    busyOrders += 1;
  }, 5);

  writeFileSync(join(root, "install"), INSTALL, { mode: 0o755 });
  const plan = {
    version: 1,
    hosts: [sshd.host("node", { bmc: redfish.bmc })],
    collect: { maxFileSize: "100kB", maxLogSize: "100kB" },
    retry: { repeats: 1 },
    retention: { runs: 100_000 },
    steps: [
      { name: "install", command: ["./install", "${FAULT}"], timeout: "${LIMIT}" },
      { name: "configure", command: ["configure", "${FAULT}"], hosts: "all", env: { RUN: "${RERACK_WORK_DIR}" } },
      { name: "verify", command: ["grep", "-qxF", "${RERACK_WORK_DIR}", "installed"] },
      { name: "power", power: { hosts: "all", state: "on" } },
    ],
  };
  writeFileSync(join(root, "rerack.yaml"), JSON.stringify(plan));
  const other = { version: 1, hosts: plan.hosts, steps: [{ command: ["sh", "-c", "echo other > installed"] }] };
  writeFileSync(join(root, "other.yaml"), JSON.stringify(other));
  writeFileSync(join(root, "clock.cjs"), CLOCK);
  const env = { PATH: process.env.PATH, HOME: root, RERACK_HOME: state, LIMIT: "2s" };

  return {
    root,
    /** RERACK_HOME, as seen from outside its mount namespace. */
    home: `/proc/${disk.pid}/root${state}`,
    outside: (path) => `/proc/${disk.pid}/root${path}`,
    busyAnswers: () => busyOrders - redfish.state.busy,
    hostLedger: () => sshd.run("cat /var/ledger"),
    rerack(args, hoursBack = 0) {
      const clock = hoursBack && { NODE_OPTIONS: `--require=${root}/clock.cjs`, HOURS_BACK: String(hoursBack) };
      const enter = ["-t", String(disk.pid), "-m", `--wdns=${root}`, process.execPath, RERACK, "--json", ...args];
      const child = spawn("nsenter", enter, { env: { ...env, ...clock }, stdio: ["ignore", "pipe", "pipe"] });
      const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
      const result = ended.then(([[exitCode, signal], stdout, stderr]) => ({ exitCode, signal, stdout, stderr }));
      return { child, result };
    },
    /** Every process that has inherited this lab's environment from a rerack. */
    processes() {
      return readdirSync("/proc").filter((pid) => {
        try {
          return readFileSync(`/proc/${pid}/environ`, "latin1").includes(`RERACK_HOME=${state}\0`);
        } catch {
          return false;
        }
      });
    },
    async stop() {
      clearInterval(busy);
      await Promise.all([sshd.stop(), redfish.stop()]);
      disk.stdin.end();
      await once(disk, "exit");
      rmSync(root, { recursive: true, force: true });
    },
  };
}
