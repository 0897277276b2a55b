import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { agentConfig } from "../stand-ins/openshift-install.ts";
import { configFor, masters, releaseFor } from "./openshift-support.ts";
import { VIPS } from "./rack/network.ts";
import { startRack } from "./rack/rack.ts";

const STALE_ISO = "http://10.77.0.1:1/yesterday.iso";

test("a used three-host rack is redeployed twice", { timeout: 600_000 }, async (context) => {
  const rack = await startRack(context, {
    endpoint: "vips",
    servers: masters(
      { vendor: "hpe", layout: ["ext4:boot", "lvm"], faults: 1 },
      { vendor: "supermicro", layout: ["ext4:boot", "mdraid"], media: STALE_ISO },
      { vendor: "lenovo", power: "off" },
    ),
  });
  const { box, servers } = rack;
  const hosts = servers.map(({ name, address, disk }, index) => ({
    hostname: name,
    interfaces: [{ name: "eth0", macAddress: `02:00:00:00:01:0${index}` }],
    rootDeviceHints: { wwn: disk.split("wwn-")[1] },
    networkConfig: {
      interfaces: [{ name: "eth0", ipv4: { enabled: true, address: [{ ip: address, "prefix-length": 24 }] } }],
    },
  }));
  const platform = { baremetal: { apiVIPs: [VIPS.api], ingressVIPs: [VIPS.ingress] } };
  const { ca, releaseImage } = await rack.ask("registry");
  box.write("config/install-config.yaml", configFor(rack, { platform, additionalTrustBundle: ca }));
  box.write("config/agent-config.yaml", agentConfig({ rendezvousIP: servers[0].address, hosts }));
  await releaseFor(rack, { releaseImage });

  expect((await box.json(["init"])).json.template).toBe("openshift-agent");
  rack.fillIn();

  const { checks } = (await box.json(["check", "config"])).json;
  const oldCluster = checks.find(({ id }) => id === "openshift-old-cluster");
  expect(oldCluster.message).toContain(`${VIPS.api} is in use`);
  const unasked = await box.rerack(["run"]);
  expect([unasked.exitCode, await rack.ask("history")]).toEqual([2, []]);

  const first = await rack.run();
  expect(first.attempts.map(({ status }) => status)).toEqual(["failed", "passed"]);
  expect(first.attempts[0].steps.at(-1)).toMatchObject({ name: expect.stringContaining("bootstrap-complete") });
  expect(first.attempts[1].steps.at(-1).name).toBe("Check the cluster's health");
  expect(first.release.version).toBe("4.19.3");
  expect(existsSync(first.bundle)).toBe(true);
  expect(first.history[0]).toBe("master-2 runs live system");
  expect(first.history.filter((line) => line.endsWith("new cluster"))).toHaveLength(2 + 3);

  const second = await rack.run();
  expect(second.attempts.map(({ status }) => status)).toEqual(["passed"]);
  expect(second.checks.filter(({ status }) => status === "fail")).toEqual([]);
  expect(second.checks.filter(({ id }) => id === "openshift-old-cluster")).toMatchObject([
    { status: "pass" },
    { status: "pass" },
  ]);
  expect(box.read(second.kubeconfig)).not.toBe(box.read(first.kubeconfig));
  expect(second.history.filter((line) => line.endsWith("new cluster"))).toHaveLength(3);
  for (const { running, media, isSpareIntact } of await rack.ask("describe")) {
    expect({ running, media, isSpareIntact }).toEqual({ running: "new cluster", isSpareIntact: true });
  }
});
