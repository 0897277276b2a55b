// A real ipmi_sim on loopback. A script keeps the chassis state, and a TCP server is the serial port.
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const IPMI_PASSWORD = "s1m-Passw0rd";
// The RMCP+ message that names the user: one is sent for each try of a password.
const RAKP_1 = 0x12;

const CHASSIS_SCRIPT = `#!/bin/sh
cd "$(dirname "$0")"
if [ "$1" = get ]; then echo "$2:$(cat "$2")"; exit; fi
echo "$2 $3" >> commands
[ -e ignore ] || echo "$3" > "$2"
`;

const EMULATION = `mc_setbmc 0x20
mc_add 0x20 0 no-device-sdrs 0x23 9 8 0x9f 0x1291 0xf02 persist_sdr
sel_enable 0x20 1000 0x0a
sel_add 0x20 0x02 0x00 0x00 0x00 0x00 0x20 0x00 0x04 0x0c 0x01 0x6f 0x01 0xff 0xff
mc_enable 0x20
`;

/**
 * The users are "admin" and "viewer". With `ignores`, chassis commands are accepted and have no effect. `countLogins`
 * puts a relay in front, through which ipmitool opens no serial console. `onCommand` gets each chassis command as it comes.
 */
export async function startIpmi({
  power = "off",
  ignores = false,
  countLogins = false,
  address = "127.0.0.1",
  onCommand,
} = {}) {
  const dir = mkdtempSync(join(tmpdir(), "rerack-ipmi-"));
  const write = (name, text, mode = 0o644) => writeFileSync(join(dir, name), text, { mode });
  const read = (name) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), "utf8").trim() : "");
  const serialPeers = new Set();
  const serial = createServer((socket) => {
    serialPeers.add(socket);
    socket.on("error", () => {}).on("close", () => serialPeers.delete(socket));
  }).listen(0, "127.0.0.1");
  await once(serial, "listening");

  const spare = await udpSocket();
  const simulatorPort = spare.address().port;
  const relay = await startRelay(simulatorPort);
  spare.close();
  mkdirSync(join(dir, "state"));
  write("chassis", CHASSIS_SCRIPT, 0o755);
  write("power", power === "on" ? "1" : "0");
  write("boot", "none");
  if (ignores) write("ignore", "");
  write("emulation", EMULATION);
  write("lan.conf", lanConfig(dir, address, simulatorPort, serial.address().port));
  const args = ["-c", join(dir, "lan.conf"), "-f", join(dir, "emulation"), "-s", join(dir, "state"), "-n"];
  write("commands", "");
  const commands = () => read("commands").split("\n").filter(Boolean);
  let passedOn = 0;
  const watcher =
    onCommand &&
    watch(join(dir, "commands"), () => {
      for (const command of commands().slice(passedOn)) onCommand(command, passedOn++);
    });
  const simulator = spawn("setpriv", ["--pdeathsig", "KILL", "ipmi_sim", ...args], { stdio: "ignore" });
  const exited = once(simulator, "exit");
  const listening = `:${simulatorPort.toString(16).toUpperCase().padStart(4, "0")} `;
  while (!readFileSync("/proc/net/udp", "utf8").includes(listening)) {
    if (simulator.exitCode !== null) throw new Error("ipmi_sim did not start");
    await sleep(20);
  }

  return {
    bmc: {
      address: `ipmi://${address}:${countLogins ? relay.port : simulatorPort}`,
      username: "admin",
      password: IPMI_PASSWORD,
    },
    power: () => (read("power") === "1" ? "on" : "off"),
    /** Such as "power 1" and "boot pxe". */
    commands,
    /** For a change that did not come through this BMC. */
    showPower: (state) => write("power", state === "on" ? "1" : "0"),
    logins: () => relay.logins,
    /** What the server prints on its serial port. */
    print(text) {
      for (const peer of serialPeers) peer.write(text);
    },
    async stop() {
      simulator.kill("SIGKILL");
      await exited;
      watcher?.close();
      relay.close();
      for (const peer of serialPeers) peer.destroy();
      serial.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

function lanConfig(dir, address, port, serialPort) {
  return `name "rerack"
set_working_mc 0x20
startlan 1
  addr ${address} ${port}
  priv_limit admin
  guid a123456789abcdefa123456789abcdef
endlan
chassis_control "${join(dir, "chassis")}"
sol "tcp:127.0.0.1:${serialPort}" 115200
user 2 true "admin" "${IPMI_PASSWORD}" admin 10 none md5
user 3 true "viewer" "${IPMI_PASSWORD}" user 10 none md5
`;
}

async function udpSocket() {
  const socket = createSocket("udp4").bind(0, "127.0.0.1");
  await once(socket, "listening");
  return socket;
}

/** Passes datagrams on to the simulator, and counts the logins among them. */
async function startRelay(target) {
  const front = await udpSocket();
  const backs = new Map();
  const seen = new Set();
  front.on("message", (message, { port }) => {
    // A message that is sent again for want of an answer is the same try.
    if (message[4] === 6 && (message[5] & 0x3f) === RAKP_1) seen.add(message.subarray(20, 40).toString("hex"));
    if (!backs.has(port)) {
      const back = createSocket("udp4").bind(0, "127.0.0.1");
      backs.set(
        port,
        back.on("message", (answer) => front.send(answer, port, "127.0.0.1")),
      );
    }
    backs.get(port).send(message, target, "127.0.0.1");
  });
  return {
    port: front.address().port,
    get logins() {
      return seen.size;
    },
    close() {
      for (const socket of [front, ...backs.values()]) socket.close();
    },
  };
}
