import { expect, test } from "vitest";
import { splitWords } from "../../src/plan/words.ts";
import { installBox, runBare } from "../products/openshift/support.ts";
import { agentConfig } from "../stand-ins/openshift-install.ts";
import { commandLines } from "./support.ts";

test("the README's commands all pass, in their order", async () => {
  const { box } = installBox(
    {},
    {
      "ocp/agent-config.yaml": agentConfig(),
      inventory: "here ansible_connection=local\n",
      "site.yml": [{ hosts: "all", gather_facts: false, tasks: [{ debug: { msg: "deployed" } }] }],
      "install.log": "write /var/lib/containers/storage: no space left on device\n",
      "rerack.yaml": { version: 1, steps: [{ command: "true" }] },
    },
  );
  runBare(box, "agent create image --dir ocp");
  const lines = commandLines().filter(({ place }) => place.startsWith("README.md"));
  expect(lines).not.toEqual([]);
  for (const { line } of lines) {
    const args = splitWords(line).slice(1);
    // The config's cluster is in no DNS.
    const { exitCode, stdout, stderr } = await box.rerack(
      args[0] === "openshift-install" ? ["--offline", ...args] : args,
    );
    expect(exitCode, `${line}\n${stderr}${stdout}`).toBe(0);
  }
});
