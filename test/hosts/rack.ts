import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort } from "../lab/sshd.ts";
import { startRedfish } from "../stand-ins/redfish.ts";
import { sandbox } from "../support/sandbox.ts";

export const ISO = randomBytes(200_000);

/** Stops a lab fixture when the test ends. */
export async function kept(starting) {
  const fixture = await starting;
  onTestFinished(() => fixture.stop());
  return fixture;
}

export const redfish = (options) => kept(startRedfish(options));

/** A host that has a BMC, and no OS that answers. */
export async function silentHost(name, bmc, more = {}) {
  return { name, address: "127.0.0.1", ssh: { port: await freePort() }, bmc, ...more };
}

/** A stand-in BMC and a silent host for each name. */
export async function rackOf(optionsByName) {
  const bmcs = {};
  const hosts = [];
  for (const [name, options] of Object.entries(optionsByName)) {
    bmcs[name] = await redfish(options);
    hosts.push(await silentHost(name, bmcs[name].bmc));
  }
  return { bmcs, hosts };
}

/** A sandbox with a plan and `live.iso`. It waits briefly, and repeats nothing unless `more` says so. */
export function planned(hosts, steps, more = {}) {
  const plan = { version: 1, hosts, steps, retry: { repeats: 0, delay: "0s" }, checkTimeout: "60s", ...more };
  return sandbox({ "rerack.yaml": plan, "live.iso": ISO });
}

export async function run(box, ...flags) {
  const result = await box.json(["run", "--yes", ...flags]);
  return { ...result, diagnosis: result.json.attempts.at(-1)?.diagnosis };
}

/** The results of one check, by host. */
export function resultsOf({ json }, id) {
  return Object.fromEntries(json.checks.filter((check) => check.id === id).map((check) => [check.host, check]));
}

/** The last file of a run whose path ends so. */
export function runFile({ json }, ending) {
  const found = readdirSync(json.dir, { recursive: true }).filter((path) => path.endsWith(ending));
  if (found.length === 0) throw new Error(`the run has no ${ending}`);
  return readFileSync(join(json.dir, found.sort().at(-1)), "utf8");
}

/** A step that makes the file `waiting`, and ends when the test has made `go`. */
export const WAIT_FOR_GO = { command: ["sh", "-c", "touch waiting; until [ -e go ]; do sleep 0.1; done"] };
