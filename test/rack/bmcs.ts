// The server's two BMCs. Either can switch it, and both show its state.
import { startIpmi } from "../lab/ipmi.ts";
import { startRedfish } from "../stand-ins/redfish.ts";
import { BMC_ADDRESS } from "./network.ts";

export async function startBmcs(server, { firmware, redfish: options }) {
  let switching = Promise.resolve();
  const inTurn = (change) => {
    switching = switching.then(change);
    return switching;
  };
  const restart = async (from) => {
    await server.powerOff();
    server.powerOn(from);
  };

  const ipmi = await startIpmi({
    address: BMC_ADDRESS,
    onCommand(command) {
      if (command === "power 0") inTurn(server.powerOff);
      if (command === "power 1") inTurn(() => server.powerOn("disk"));
      if (command === "reset 1") inTurn(() => restart("disk"));
    },
  });
  const redfish = await startRedfish({
    address: BMC_ADDRESS,
    username: ipmi.bmc.username,
    password: ipmi.bmc.password,
    hostReadsMedia: true,
    serialConsole: { ipmiPort: Number(new URL(ipmi.bmc.address).port) },
    boot: { target: "None", enabled: "Disabled", mode: firmware === "uefi" ? "UEFI" : "Legacy" },
    onPower: (power, { target }) =>
      inTurn(() => (power === "on" ? restart(target === "cd" ? "cd" : "disk") : server.powerOff())),
    ...options,
  });
  let media;
  Object.defineProperty(redfish.state, "media", {
    get: () => media,
    set(url) {
      media = url;
      server.insert(url);
    },
  });

  server.on("serial", (bytes) => ipmi.print(bytes));
  server.on("power", (power) => {
    redfish.state.power = power;
    ipmi.showPower(power);
  });
  return { ipmi, redfish };
}
