// The process that is the rack, in the rack's network namespace. It ends, and leaves nothing, when its parent has gone.
import { once } from "node:events";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startBmcs } from "./bmcs.ts";
import { layCables } from "./network.ts";
import { createServerMachine } from "./server.ts";

const spec = JSON.parse(process.argv[1]);
const parentGone = once(process, "disconnect");
const boots = [];
let server;
let bmcs;
try {
  layCables(spec.ownPid);
  server = await createServerMachine(spec);
  bmcs = await startBmcs(server, spec);
  server.on("serial", (bytes) => appendFileSync(join(spec.folder, "console.log"), bytes));
  server.on("boot", (from) => boots.push(from));
  server.on("broken", console.error);
  const methods = {
    bmcs: () => ({ ipmi: bmcs.ipmi.bmc, redfish: bmcs.redfish.bmc }),
    state: () => ({ power: server.isOn() ? "on" : "off", boots, media: bmcs.redfish.state.media }),
    powerOff: server.powerOff,
    powerOn(iso) {
      if (iso) server.insert(iso);
      server.powerOn(iso ? "cd" : "disk");
    },
    setRedfish: (changes) => void Object.assign(bmcs.redfish.state, changes),
  };
  process.on("message", async ({ id, method, argument }) =>
    process.send({ id, answer: await methods[method](argument) }),
  );
  if (process.connected) await parentGone;
} finally {
  await server?.powerOff();
  await Promise.all([bmcs?.ipmi.stop(), bmcs?.redfish.stop()]);
  rmSync(spec.folder, { recursive: true, force: true });
}
process.exit();
