import { execa } from "execa";
import { expect, test } from "vitest";
import { splitWords } from "../../src/plan/words.ts";
import { agentConfig, INSTALLER_STAND_IN } from "../stand-ins/openshift-install.ts";
import { until } from "../support/sandbox.ts";
import { configFor, releaseFor } from "../templates/openshift-support.ts";
import { startRack } from "../templates/rack/rack.ts";
import { commandLines } from "./support.ts";

test("the tutorial's commands take a used install folder through a night", async (context) => {
  const rack = await startRack(context, { endpoint: "node", servers: [{ name: "master-0", role: "master" }] });
  const { box } = rack;
  const [{ address }] = rack.servers;
  const { ca, releaseImage } = await rack.ask("registry");
  // The rack's API does not run inside the node.
  await releaseFor(rack, { api: "https://localhost:6443", releaseImage });
  box.write(
    "rack12/install-config.yaml",
    configFor(rack, { controlPlane: { name: "master", replicas: 1 }, additionalTrustBundle: ca }),
  );
  box.write("rack12/agent-config.yaml", agentConfig({ rendezvousIP: address, hosts: [{ hostname: "master-0" }] }));
  await execa(INSTALLER_STAND_IN, ["agent", "create", "image", "--dir", box.path("rack12")], { env: box.env });

  const readerActs = {
    async init(command) {
      await command;
      rack.fillIn("rack12/rerack.yaml");
    },
    async loop() {
      await until(async () => (await box.json(["runs"])).json.length > 1, "the loop's first run");
      await box.rerack(["loop", "--stop", "rack12"]);
    },
  };
  for (const { line } of commandLines().filter(({ place }) => place.startsWith("docs/tutorial.md"))) {
    const args = splitWords(line).slice(1);
    // The test host is far too small for OpenShift.
    if (["check", "run", "loop"].includes(args[0])) args.push("--skip-check", "openshift-host-resources");
    const command = box.rerack(args);
    await readerActs[args[0]]?.(command);
    const { exitCode, stdout, stderr } = await command;
    expect(exitCode, `${line}\n${stderr}${stdout}`).toBe(0);
  }
  expect((await box.json(["runs"])).json).toMatchObject([{ status: "passed" }, { status: "passed" }]);
  expect(await rack.ask("describe")).toMatchObject([{ running: "new cluster" }]);
});
