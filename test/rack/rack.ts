// A rack with one server that really boots. It needs root, and what `node scripts/setup.js rack` installs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { chooseAccelerator } from "./accelerator.ts";
import { createDisk } from "./disks.ts";
import { rackImages } from "./images.ts";
import { beside, HOST_ADDRESS } from "./network.ts";

const ROOT = resolve(import.meta.dirname, "../..");
const LOAD = `import { importSource } from "./scripts/import-source.js"; await importSource("test/rack/inside.ts");`;
const WAIT_MS = 10 * 60_000;
/** For ssh and Ansible. The guest has a new host key after each install and each live boot. */
export const SSH_OPTIONS = "-F none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=ERROR";

let accelerator;

/**
 * - `bmc`: "redfish" or "ipmi", for `host`. Both run, and both have the serial console. `redfish` has the stand-in's options.
 * - `disks`: each "used" (an installed system, with a persistent journal), "blank", "data" (an old filesystem), "panics"
 *   or "emergency"; or the index of an earlier disk, for a second path to it. The first one boots.
 * - `root`: "partition" or "lvm". `files`: { path: text }, put into the installed system.
 * - `firmware`: "bios" or "uefi".
 * - `running`: "disk" or "live", for a server that answers SSH when this resolves. Otherwise it is off.
 */
export async function startRack({
  bmc = "redfish",
  redfish = {},
  disks: kinds = ["used"],
  root = "partition",
  files = {},
  firmware = "bios",
  running,
} = {}) {
  const images = await rackImages();
  accelerator ??= await chooseAccelerator(images.kernel);
  const folder = mkdtempSync(join(tmpdir(), "rerack-rack-"));
  writeFileSync(join(folder, "console.log"), "");
  const disks = [];
  for (const kind of kinds) disks.push(disks[kind] ?? createDisk(folder, disks.length, kind, { images, root, files }));
  const { prefix, ask, stop } = await startInside({ folder, disks, firmware, redfish, accelerator });
  const bmcs = await ask("bmcs");

  function ssh(script, options) {
    const login = [
      "ssh",
      ...SSH_OPTIONS.split(" "),
      "-o",
      "ConnectTimeout=20",
      "-i",
      images.key,
      `core@${HOST_ADDRESS}`,
    ];
    const [program, ...args] = [...prefix, ...login, "sudo bash -es"];
    return execa(program, args, { input: script, timeout: WAIT_MS, ...options });
  }

  async function until(probe, what) {
    const deadline = Date.now() + WAIT_MS;
    while (!(await probe())) {
      if (Date.now() > deadline)
        throw new Error(`gave up waiting for ${what}. The console:\n${rack.console().slice(-3000)}`);
      await sleep(1000);
    }
  }

  const rack = {
    /** A plan's entry for the server, with all its disks listed. */
    host: {
      name: "node",
      address: HOST_ADDRESS,
      ssh: { user: "core", key: images.key },
      bmc: bmcs[bmc],
      disks: [...new Set(disks.map(({ path }) => path))],
    },
    bmcs,
    /** Each has its `path` in the guest, and its `file` here. */
    disks,
    images,
    accelerator: accelerator.name,
    /** Goes before a command that is to reach the rack. */
    prefix,
    /** All that the serial port has printed. */
    console: () => readFileSync(join(folder, "console.log"), "utf8"),
    /** `power`, `media`, and `boots`: "disk" or "cd" for each. */
    state: () => ask("state"),
    /** Changes the Redfish stand-in's state. */
    setRedfish: (changes) => ask("setRedfish", changes),
    /** From the disk, or from an ISO file. */
    powerOn: (iso) => ask("powerOn", iso),
    powerOff: () => ask("powerOff"),
    /** Runs a bash script as root on the server, and gives its stdout. It rejects if a command fails. */
    run: async (script) => (await ssh(script)).stdout,
    awaitSsh: () => until(async () => (await rack.state()) && !(await ssh("", { reject: false })).failed, "SSH"),
    awaitConsole: (text) => until(() => rack.console().includes(text), `"${text}"`),
    stop,
  };
  try {
    if (running) await rack.powerOn(running === "live" ? images.iso : undefined).then(rack.awaitSsh);
    return rack;
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Both processes have sessions of their own, so that Ctrl-C leaves rerack a rack to finish with. They end with this one. */
async function startInside(spec) {
  const own = spawn("unshare", ["--net", "sh", "-c", "echo; exec cat"], { detached: true });
  await once(own.stdout, "data");
  const node = [process.execPath, "--input-type=module", "--eval", LOAD, JSON.stringify({ ...spec, ownPid: own.pid })];
  const stdio = ["ignore", "inherit", "inherit", "ipc"];
  const inside = spawn("unshare", ["--net", ...node], { cwd: ROOT, detached: true, stdio });
  const ended = once(inside, "exit").finally(() => own.stdin.end());
  const waiting = new Map();
  inside.on("message", ({ id, answer }) => waiting.get(id)(answer));
  return {
    prefix: beside(own.pid),
    ask: (method, argument) =>
      new Promise((answer, reject) => {
        const id = waiting.size;
        waiting.set(id, answer);
        ended.then(() => reject(new Error("the rack has ended")));
        inside.send({ id, method, argument }, () => {});
      }),
    async stop() {
      if (inside.connected) inside.disconnect();
      await ended;
    },
  };
}
