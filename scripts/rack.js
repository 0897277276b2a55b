// npm run rack -- [--uefi] [--lvm]: redeploys a virtual server, with the plan in test/rack/plan. Needs root.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { importSource } from "./import-source.js";
import { ROOT } from "./setup/shell.js";

const RERACK = join(ROOT, "bin/rerack.js");
const PLAN = join(ROOT, "test/rack/plan");
const EXPECTED = "failed (disk-holds-old-data), passed";
const say = (message) => console.error(`rack: ${message}`);
const { values } = parseArgs({ options: { uefi: { type: "boolean" }, lvm: { type: "boolean" } } });
if (process.getuid() !== 0) {
  say("it builds a Debian system and makes network namespaces, so it needs root.");
  process.exit(2);
}

await import("./bundle.js");
const { startRack } = await importSource("test/rack/rack.ts");
const root = values.lvm ? "lvm" : "partition";
const rack = await startRack({ disks: ["used", "data"], root, firmware: values.uefi ? "uefi" : "bios" });
const env = {
  ...process.env,
  RERACK_HOME: join(ROOT, ".cache/rack"),
  RACK_KEY: rack.images.key,
  RACK_ISO: rack.images.iso,
  RACK_IMAGE: `${rack.images.disks[root]}.lz4`,
  RACK_BMC: rack.host.bmc.address,
  RACK_BMC_PASSWORD: rack.host.bmc.password,
};
try {
  say(`booting a used server under ${rack.accelerator}`);
  await rack.powerOn();
  await rack.awaitSsh();
  process.exitCode = (await runPlan()) || judgeAttempts();
} finally {
  await rack.stop();
}

async function runPlan() {
  const [program, ...args] = [...rack.prefix, "setpriv", "--pdeathsig", "TERM", process.execPath, RERACK];
  const rerack = spawn(program, [...args, "run", "--yes", PLAN], { env, stdio: "inherit" });
  // Ctrl-C reaches rerack too, which needs the rack until it has ended.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => rerack.kill("SIGTERM"));
  const [exitCode] = await once(rerack, "exit");
  return exitCode ?? 1;
}

/** A run that passes without having met the planted fault proves nothing. */
function judgeAttempts() {
  const { attempts } = JSON.parse(spawnSync(process.execPath, [RERACK, "show", "--json"], { env }).stdout);
  const seen = attempts.map(({ status, diagnosis }) => (diagnosis ? `${status} (${diagnosis.id})` : status)).join(", ");
  say(seen === EXPECTED ? `the attempts went as planned: ${seen}` : `the attempts were to be ${EXPECTED}, not ${seen}`);
  return seen === EXPECTED ? 0 : 1;
}
