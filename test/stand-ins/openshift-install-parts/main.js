import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { TARGETS } from "./generate.js";
import { COMMIT, fileLine, openLog, VERSION } from "./output.js";
import { loadState, saveState } from "./state.js";
import { WAIT_NAMES, wait } from "./waits.js";

const GROUPS = ["create", "wait-for", "agent", "destroy", "gather", "coreos", "help"];
const FLAGS = {
  dir: { type: "string", default: "." },
  "log-level": { type: "string", default: "info" },
  bootstrap: { type: "string" },
  master: { type: "string", multiple: true },
  key: { type: "string", multiple: true },
  help: { type: "boolean", short: "h" },
};

const OTHERS = {
  "destroy cluster": (call) => destroy(call, [".openshift_install_state.json", "metadata.json", "auth"]),
  "destroy bootstrap": (call) => destroy(call, []),
  "gather bootstrap"({ dir, log, flags }) {
    if (!flags.bootstrap) log.exit(1, "fatal", "must provide bootstrap host address");
    const file = join(dir, `log-bundle-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}.tar.gz`);
    writeFileSync(file, gzipSync(Buffer.alloc(1024)));
    log.info(`Bootstrap gather logs captured here "${file}"`);
  },
};

function destroy({ dir, log }, names) {
  const file = join(dir, "metadata.json");
  if (!existsSync(file)) log.exit(1, "fatal", `open ${file}: no such file or directory`);
  if (!JSON.parse(readFileSync(file, "utf8")).baremetal) log.exit(1, "fatal", "no platform configured in metadata");
  for (const name of names) rmSync(join(dir, name), { recursive: true, force: true });
}

function usageError(reason) {
  writeSync(2, fileLine("fatal", `Error executing openshift-install: ${reason}`));
  process.exit(1);
}

function readArguments() {
  try {
    return parseArgs({ options: FLAGS, allowPositionals: true });
  } catch (error) {
    return usageError(`unknown flag: ${/'(-[^' ]*)/.exec(error.message)?.[1]}`);
  }
}

/** Records the call, and gives the scenario and the script for this call. */
function readScenario(name, dir) {
  const file = process.env.INSTALLER_SCENARIO;
  const scenario = { api: "https://127.0.0.1:1", ...(file ? JSON.parse(readFileSync(file, "utf8")) : {}) };
  if (!file) return { scenario, script: {} };
  const record = `${file}.calls`;
  const earlier = existsSync(record) ? readFileSync(record, "utf8").split("\n").slice(0, -1).map(JSON.parse) : [];
  const { SSH_AUTH_SOCK, TMPDIR } = process.env;
  const entry = { name, dir, args: process.argv.slice(2), pid: process.pid, env: { SSH_AUTH_SOCK, TMPDIR } };
  appendFileSync(record, `${JSON.stringify(entry)}\n`);
  const scripts = [scenario[name] ?? {}].flat();
  const count = earlier.filter((call) => call.name === name).length;
  return { scenario, script: scripts[Math.min(count, scripts.length - 1)] };
}

/** False where the wait is to expire. */
async function followScript({ say, until, probe, hang, exit, timeout }, log, dir) {
  const succeeds = ([program, ...args]) =>
    spawnSync(program, args, { stdio: "ignore", env: { ...process.env, INSTALL_DIR: dir } }).status === 0;
  log.say(say);
  while (hang || (until && !succeeds(until))) await sleep(hang ? 60_000 : 100);
  if (exit !== undefined) process.exit(exit);
  return !timeout && (!probe || succeeds(probe));
}

const { values: flags, positionals: words } = readArguments();
const name = words.join(" ");
const dir = resolve(flags.dir);
const { scenario, script } = readScenario(name, dir);

if (name === "version") {
  const release = `release image ${scenario.releaseImage ?? "127.0.0.1:1/ocp/release:4.15.0"}`;
  const architecture = `release architecture ${scenario.architecture ?? "amd64"}`;
  console.log([`openshift-install ${VERSION}`, `built from commit ${COMMIT}`, release, architecture].join("\n"));
} else if (name === "coreos print-stream-json") {
  console.log(JSON.stringify({ stream: "rhcos-4.15", architectures: scenario.coreos ?? {} }, null, 2));
} else if (!flags.help && [...Object.keys({ ...TARGETS, ...OTHERS }), ...WAIT_NAMES].includes(name)) {
  const log = openLog(dir, flags["log-level"].replace(/^warn$/, "warning"));
  const issuedAt = Date.now() - (script.issuedHoursAgo ?? 0) * 3_600_000;
  const call = {
    dir,
    log,
    flags,
    scenario,
    script,
    issuedAt,
    isAgent: words[0] === "agent",
    state: loadState(dir, log),
  };
  call.followScript = () => followScript(script, log, dir);
  if (!WAIT_NAMES.includes(name) || script.at === "start") await call.followScript();
  if (TARGETS[name]) {
    const closing = await TARGETS[name](call);
    saveState(dir, call.state);
    log.info(closing);
  }
  if (WAIT_NAMES.includes(name)) await wait(name, call);
  OTHERS[name]?.(call);
} else if (!flags.help && /^(agent wait-for|coreos) ./.test(name)) {
  usageError("accepts 0 arg(s), received 1");
} else if (words.length === 0 || GROUPS.includes(words[0])) {
  // A misspelt subcommand ends here too, with exit 0.
  console.log(
    `Usage:\n  openshift-install ${words[0] ?? ""} [command]\n\nAvailable Commands:\n  ${GROUPS.join("\n  ")}`,
  );
} else {
  usageError(`unknown command "${words[0]}" for "openshift-install"`);
}
