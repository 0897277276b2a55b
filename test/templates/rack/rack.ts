// A rack of used servers, with its DNS, load balancer and cluster API, in namespaces from which nothing gets out.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { generateKey } from "../../lab/sshd.ts";
import { needsRoot, ROOT, sandbox } from "../../support/sandbox.ts";
import { call } from "./control.js";
import { OWN_ADDRESS } from "./network.ts";

// The test hosts are far too small for OpenShift.
export const RUN = ["run", "--yes", "--skip-check", "openshift-host-resources"];
const ENTER = `mkdir -p /run/netns && mount -t tmpfs tmpfs /run/netns && mount --bind "$0" /etc/resolv.conf && exec "$@"`;
const LOAD = `import { importSource } from "./scripts/import-source.js"; await importSource("test/templates/rack/inside.ts");`;

/**
 * `spec` has `endpoint` (what the cluster's names point at: "vips", "balancer" or "node") and `servers`, each with the
 * options of `startServer`. Gives a sandbox whose `rerack` and `json` run beside the rack, with its SSH key.
 */
export async function startRack(context, spec) {
  needsRoot(context, "for network namespaces and loop devices");
  const box = sandbox();
  box.write("../home/.ssh/config", "");
  const key = generateKey(join(box.home, ".ssh/id_ed25519"));
  const socket = join(box.root, "rack.socket");
  const resolver = box.write("../resolv.conf", `nameserver ${OWN_ADDRESS}\n`);
  const node = [
    process.execPath,
    "--input-type=module",
    "--eval",
    LOAD,
    JSON.stringify({ ...spec, key, socket, planDir: box.dir }),
  ];
  const inside = execa("unshare", ["--net", "--mount", "sh", "-c", ENTER, resolver, ...node], { cwd: ROOT });
  onTestFinished(async () => {
    inside.stdin.end();
    await inside;
  });
  await Promise.race([once(inside.stdout, "data"), inside]);

  const prefix = ["nsenter", "--net", "--mount", `--target=${inside.pid}`, `--wd=${box.dir}`];
  const rerack = box.rerack;
  box.rerack = (args, options) => rerack(args, { prefix, ...options });
  Object.assign(box.env, { RACK_SOCKET: socket, PATH: `${box.root}/programs:${box.env.PATH}` });
  const rack = {
    box,
    publicKey: readFileSync(`${key}.pub`, "utf8").trim(),
    /** Calls one of the methods in inside.ts. */
    ask: (...words) => call(socket, words),
    /** A command that does the same for a stand-in, and exits 0 if the answer is true. */
    command: (...words) => [process.execPath, join(import.meta.dirname, "control.js"), ...words],
    program: (name, script) => box.write(`../programs/${name}`, script),
    /** Does what the template asks of its user: each placeholder gets the rack's value. */
    fillIn(file = "rerack.yaml", more = (text) => text) {
      const filled = rack.servers.reduce(
        (text, { name, address, bmc, disk }) =>
          text
            .replace(`redfish-virtualmedia://${name}-bmc.invalid`, bmc.address)
            .replace(`${name}.invalid`, address)
            .replace("/dev/disk/by-id/CHANGE-ME", disk),
        box.read(file),
      );
      box.write(file, more(filled).replace("stableFor: 2m", "stableFor: 0s"));
    },
    /** Runs the plan, and expects it to pass. Gives the run's JSON, with what happened to the servers as `history`. */
    async run() {
      const { exitCode, json, stderr } = await box.json(RUN);
      const history = await rack.ask("history");
      expect(exitCode, `${stderr}\n${history.join("\n")}`).toBe(0);
      return { ...json, history };
    },
  };
  rack.servers = await rack.ask("describe");
  box.env.BMC_PASSWORD = rack.servers[0].bmc.password;
  return rack;
}
