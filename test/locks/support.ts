import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { planBox } from "../support/plans.ts";
import { until } from "../support/sandbox.ts";

/** As on another machine: a PID namespace that lasts while any process is in it, and ends with this command. */
export const ELSEWHERE = ["unshare", "--pid", "--kill-child", "--mount-proc", "sh", "-c"].concat(
  '"$@"; code=$?; while kill -0 -1 2>/dev/null; do sleep 0.1; done; exit $code',
  "sh",
);

/** Hosts that hang up on SSH. */
export async function someHosts(count) {
  const doors = Array.from({ length: count }, () => createServer((socket) => socket.destroy()).listen(0, "127.0.0.1"));
  onTestFinished(() => void doors.map((door) => door.close()));
  await Promise.all(doors.map((door) => once(door, "listening")));
  return doors.map((door, index) => ({
    name: `n${index + 1}`,
    address: "127.0.0.1",
    ssh: { port: door.address().port },
  }));
}

/** One folder of plans, and people with homes of their own who share a lock store: a folder, unless `env` names one. */
export function sharedLab(plan, env = {}) {
  const box = planBox(plan);
  const locks = join(box.root, "locks");
  mkdirSync(locks);
  const person = (name) => {
    const own = { RERACK_LOCKS: locks, ...env, RERACK_HOME: join(box.root, name), RERACK_USER: name };
    const withEnv = (options) => ({ ...options, env: { ...own, ...options?.env } });
    return {
      home: own.RERACK_HOME,
      rerack: (args, options) => box.rerack(args, withEnv(options)),
      json: (args, options) => box.json(args, withEnv(options)),
      /** The pids of this person's processes whose command line fits. */
      pids: (pattern = /./) => pidsWith(`RERACK_HOME=${own.RERACK_HOME}\0`, pattern),
    };
  };
  const [ann, bob, cy] = ["ann", "bob", "cy"].map(person);
  const claims = () => readdirSync(locks).filter((name) => !name.startsWith("use-"));
  return { ...box, locks, claims, ann, bob, cy, plan: (name, more) => box.write(name, { version: 1, ...more }) };
}

/** Settles once the command has printed this. */
export function says(child, text) {
  let said = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => {
      said += chunk;
    });
  return until(() => said.includes(text), text);
}

function pidsWith(variable, pattern) {
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => {
      try {
        const read = (file) => readFileSync(`/proc/${pid}/${file}`, "latin1");
        return read("environ").includes(variable) && pattern.test(read("cmdline").replaceAll("\0", " "));
      } catch {
        return false;
      }
    });
}

export const RUN = /^\S*node \S*rerack\.js (--json )?(run|loop) /;
