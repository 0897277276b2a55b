// One server: a BMC, a real sshd and real disks. What it runs follows from what it was booted from.
import { readFileSync } from "node:fs";
import { startDiskHost } from "../../lab/disks.ts";
import { ignitionIn } from "../../stand-ins/coreos-iso.ts";
import { startRedfish } from "../../stand-ins/redfish.ts";
import { OWN_ADDRESS, plugIn } from "./network.ts";

/**
 * `wish` has `name`, `role`, `vendor`, `power`, `media`, the system disk's `layout`, `faults` (how many installs break
 * off once the disk is written), and `user`, `files` and `programs` for its sshd. `note` is told all that happens to it.
 */
export async function startServer(wish, index, key, note) {
  const { name, role, vendor, power = "on", media, layout = ["ext4:boot"], faults = 0, ...options } = wish;
  let faultsLeft = faults;
  const { netns, address, setLive } = plugIn(index);
  const host = await startDiskHost(
    { system: layout, spare: "ext4" },
    { netns, address, key, hostname: name, user: { name: "core" }, ...options },
  );
  const { system, spare } = host.disks;
  const spareChecksum = spare.checksum();

  const letsUsIn = (user) =>
    user.name === (options.user?.name ?? "core") &&
    user.sshAuthorizedKeys.some((one) => readFileSync(`${key}.pub`, "utf8").startsWith(one));

  /** `running` is "old cluster", "new cluster", "live system" or nothing. */
  async function boot(running) {
    server.running = running;
    setLive(running !== undefined);
    await (running ? host.restart({ newOs: running !== "old cluster" }) : host.kill());
    note(`${name} runs ${running ?? "nothing"}`);
  }

  /** As on real hardware, the install fails on a disk that is still in use. */
  async function install() {
    const left = system.signatures();
    if (left.length > 0) {
      note(`${name} cannot install over ${left.join(", ")}`);
      return boot("live system");
    }
    system.dirty();
    await boot(faultsLeft-- > 0 ? "live system" : "new cluster");
  }

  /** Gets the rootfs and the Ignition config that kernel parameters name, as RHCOS does. */
  async function fetchFor(parameters) {
    for (const [, url] of parameters.matchAll(/\b(?:ignition|rootfs)_url=([^\s"]+)/g)) {
      const reply = await fetch(url);
      const isIgnition = (await reply.text()).includes('"ignition"');
      note(
        `${name} ${reply.ok && isIgnition === url.endsWith(".ign") ? "fetched" : "missed"} ${url.split("/").at(-1)}`,
      );
    }
  }

  async function onPower(state, { image }) {
    if (state === "off") return boot(undefined);
    if (!image) return boot(system.signatures().length > 0 ? "old cluster" : undefined);
    const liveUsers = ignitionIn(image)?.passwd.users;
    if (liveUsers) return boot(liveUsers.some(letsUsIn) ? "live system" : undefined);
    await fetchFor(String(image));
    await install();
  }

  const redfish = await startRedfish({ vendor, address: OWN_ADDRESS, power, media, onPower });
  const server = {
    name,
    role,
    address,
    running: "old cluster",
    boot,
    install,
    fetchFor,
    bmcState: redfish.state,
    run: host.run,
    /** Unlike a power cut, it closes its connections first. */
    shutDown: () => host.kill().then(() => boot(undefined)),
    describe: () => ({
      name,
      role,
      address,
      bmc: redfish.bmc,
      disk: system.path,
      running: server.running,
      media: redfish.state.media,
      isSpareIntact: spare.checksum() === spareChecksum,
    }),
    stop: () => Promise.all([redfish.stop(), host.stop()]),
  };
  if (power === "off") {
    server.running = undefined;
    setLive(false);
    await host.kill();
  }
  return server;
}
