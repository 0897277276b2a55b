// Processes with homes of their own race for overlapping racks, while some are killed and suspended. Every act on a host
// goes into one log: a tool's writes, and a BMC's changes of power.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startRedfish } from "../stand-ins/redfish.ts";

const HOSTS = 8;
const TOOL =
  'for _ in $$(seq $$1); do for host in $$0; do echo "$$host $$RACER tool" >>"$$ACTS"; done; sleep 0.1; done';
/** The first process of a PID namespace, which stays until all others in it have ended, as a machine would. */
const MACHINE = '"$@"; code=$?; while kill -0 -1 2>/dev/null; do sleep 0.2; done; exit $code';

/** The times that a run came back to a host on which another had acted since. */
export function clashesIn(log) {
  const turns = new Map();
  const clashes = [];
  for (const [host, racer] of log.split("\n").map((line) => line.split(" "))) {
    const earlier = turns.get(host) ?? [];
    if (!racer || earlier.at(-1) === racer) continue;
    if (earlier.includes(racer)) clashes.push(`${racer} acted on host ${host} after ${earlier.at(-1)}`);
    turns.set(host, [...earlier, racer]);
  }
  return clashes;
}

/**
 * `env` names the lock store. Every second racer has a PID namespace of its own, as on another machine. `meanwhile` runs
 * beside them, until its signal aborts.
 */
export async function race({ rerack, env, racers, rounds, seed, timeoutSeconds, faults, meanwhile = async () => {} }) {
  const root = mkdtempSync(join(tmpdir(), "rerack-race-"));
  const acts = join(root, "acts");
  writeFileSync(acts, "");
  // A host is a port that hangs up, which spares a failed run the wait for its logs.
  const doors = Array.from({ length: HOSTS }, () => createServer((socket) => socket.destroy()).listen(0, "127.0.0.1"));
  await Promise.all(doors.map((door) => once(door, "listening")));
  const ports = doors.map((door) => door.address().port);
  const counts = {};
  const count = (name) => {
    counts[name] = (counts[name] ?? 0) + 1;
  };

  async function runRacer(number) {
    const random = seeded(seed * 1000 + number);
    const dir = join(root, String(number));
    mkdirSync(dir);
    for (let round = 0; round < rounds; round++) {
      const racer = `${number}.${round}`;
      const first = random(HOSTS);
      const hosts = Array.from({ length: 2 + random(2) }, (_, offset) => (first + offset) % HOSTS);
      // Each racer has its own way to a host's BMC, so that the log can say whose request it was.
      const bmcs = await Promise.all(
        hosts.map((host) => startRedfish({ onPower: () => appendFileSync(acts, `${host} ${racer} power\n`) })),
      );
      const fault = random(2) ? faults[random(faults.length)] : undefined;
      // Such a tool outlasts the lock, unless that is renewed.
      const ticks = fault?.endsWith("of rerack") ? timeoutSeconds * 14 : 3;
      writeFileSync(join(dir, "rerack.yaml"), JSON.stringify(planOf(hosts, ports, bmcs, random, ticks)));
      const command = [process.execPath, rerack, "run", "--yes", "--no-checks", ...(random(4) ? ["--wait"] : [])];
      const elsewhere = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", MACHINE, "sh"];
      const [program, ...args] = number % 2 ? [...elsewhere, ...command] : command;
      const own = {
        HOME: dir,
        RERACK_HOME: join(dir, "state"),
        RERACK_USER: `racer-${number}`,
        RACER: racer,
        ACTS: acts,
      };
      const child = spawn(program, args, {
        cwd: dir,
        env: { PATH: process.env.PATH, ...env, ...own, RERACK_LOCKS_TIMEOUT: `${timeoutSeconds}s` },
        stdio: "ignore",
      });
      const exit = once(child, "exit");
      const hasActed = () => readFileSync(acts, "utf8").includes(` ${racer} `);
      const isOver = () => child.exitCode !== null || child.signalCode !== null;
      // Most faults hit a holder, and the rest a racer that starts, bids or waits.
      if (fault && random(5)) while (!hasActed() && !isOver()) await sleep(50);
      await sleep(fault ? random(700) : 0);
      if (fault && !isOver()) {
        count(`${fault}, ${hasActed() ? "holding" : "bidding"}`);
        await FAULTS[fault](() => processesOf(own), timeoutSeconds * 1.5);
      }
      const [code, ending] = await exit;
      count({ 0: "passed", 78: "refused" }[code] ?? (fault?.startsWith("kill") ? "killed" : `exit ${code ?? ending}`));
      while (processesOf(own).length > 0) await sleep(100);
      await Promise.all(bmcs.map((bmc) => bmc.stop()));
    }
  }

  const over = new AbortController();
  const beside = meanwhile(over.signal, count);
  await Promise.all(Array.from({ length: racers }, (_, number) => runRacer(number))).finally(() => over.abort());
  await beside;
  for (const door of doors) door.close();
  const log = readFileSync(acts, "utf8");
  const clashes = clashesIn(log);
  // Its log and its homes are the evidence.
  if (clashes.length === 0 || !env.RERACK_LOCKS) rmSync(root, { recursive: true });
  return { counts, acts: log.split("\n").length - 1, clashes, root };
}

const isRun = ({ command }) => /^\S*node\0\S*rerack\.js\0run\0/.test(command);
const isTool = ({ environment }) => environment.includes("RERACK_TOOL_ID=");

export const FAULTS = {
  "kill -9 of rerack": (find) => signal(find().filter(isRun), "SIGKILL"),
  "kill -9 of its machine"(find) {
    // Stopped first, so that none of them sees another die.
    signal(find(), "SIGSTOP");
    signal(find(), "SIGKILL");
  },
  async "SIGSTOP of rerack"(find, seconds) {
    signal(find().filter(isRun), "SIGSTOP");
    await sleep(seconds * 1000);
    signal(find(), "SIGCONT");
  },
  async "SIGSTOP of its machine"(find, seconds) {
    signal(find(), "SIGSTOP");
    await sleep(seconds * 2000);
    // Nothing can hold back a tool that wakes at the same moment as its keeper. So here the tool has finished.
    signal(find().filter(isTool), "SIGKILL");
    signal(find(), "SIGCONT");
  },
};

/** Only those that this racer started: no other process has both these values. */
function processesOf({ RACER, ACTS }) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      const environment = readFileSync(`/proc/${Number(pid)}/environ`, "latin1");
      if (!environment.includes(`RACER=${RACER}\0`) || !environment.includes(`ACTS=${ACTS}\0`)) return [];
      return [{ pid: Number(pid), environment, command: readFileSync(`/proc/${pid}/cmdline`, "latin1") }];
    } catch {
      return [];
    }
  });
}

function signal(processes, name) {
  for (const { pid } of processes) {
    try {
      process.kill(pid, name);
    } catch {
      // It has just ended.
    }
  }
}

function planOf(hosts, ports, bmcs, random, ticks) {
  const tool = (count) => ({ command: ["sh", "-c", TOOL, hosts.join(" "), String(count)] });
  const power = (state) => ({ power: { hosts: "all", state } });
  return {
    version: 1,
    hosts: hosts.map((host, index) => ({
      name: `node-${host}`,
      address: ["127.0.0.1", "localhost"][random(2)],
      ssh: { port: ports[host] },
      bmc: bmcs[index].bmc,
    })),
    steps: [power("on"), tool(ticks), power("off"), tool(2)],
  };
}

function seeded(seed) {
  let state = seed;
  return (below) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) % below;
  };
}
