// Set-up runs before any library is installed, so it uses only Node itself.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = dirname(dirname(dirname(fileURLToPath(import.meta.url))));

/** Servers such as sshd and dnsmasq are in sbin, which most users' PATH lacks. */
export const PATH_WITH_SBIN = [process.env.PATH, "/usr/sbin", "/sbin"].join(delimiter);

export function hasProgram(name) {
  return PATH_WITH_SBIN.split(delimiter).some((folder) => existsSync(resolve(folder, name)));
}

export function say(message) {
  process.stderr.write(`set-up: ${message}\n`);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a set-up command, and gives whether it passed. Its output goes to stderr, so that stdout stays the task's. */
export function succeeds([program, ...args]) {
  const env = { ...process.env, PATH: PATH_WITH_SBIN };
  return spawnSync(program, args, { cwd: ROOT, env, stdio: ["ignore", 2, 2] }).status === 0;
}
