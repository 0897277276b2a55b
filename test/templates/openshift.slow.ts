import { expect, test } from "vitest";
import { configFor, masters, releaseFor } from "./openshift-support.ts";
import { VIPS } from "./rack/network.ts";
import { RUN, startRack } from "./rack/rack.ts";

const BOOTSTRAP = { name: "bootstrap", role: "bootstrap" };
const workers = (count) => Array.from({ length: count }, (_, index) => ({ name: `worker-${index}`, role: "worker" }));
const running = async (rack) => (await rack.ask("describe")).map((server) => server.running);
const fetches = (history) => history.filter((line) => / (fetched|missed) /.test(line));

test("openshift-sno runs to its end", async (context) => {
  const rack = await startRack(context, { endpoint: "node", servers: [{ name: "master-0", role: "master" }] });
  const bootstrapInPlace = { installationDisk: rack.servers[0].disk };
  const controlPlane = { name: "master", replicas: 1 };
  rack.box.write("config/install-config.yaml", configFor(rack, { controlPlane, bootstrapInPlace }));
  // The rack's API does not run inside the node.
  await releaseFor(rack, { api: "https://localhost:6443" });
  await rack.box.json(["init", "openshift-sno"]);
  rack.fillIn();

  const { attempts } = await rack.run();
  expect([attempts.length, await running(rack)]).toEqual([1, ["new cluster"]]);
  expect(rack.box.read(`${attempts[0].workDir}/sno.iso`)).toContain("/opt/openshift/tls/root-ca.crt");
});

test("openshift-upi gives each role its Ignition config, and ends with the bootstrap host off", async (context) => {
  const rack = await startRack(context, { endpoint: "balancer", servers: [BOOTSTRAP, ...masters(), ...workers(2)] });
  rack.box.write("config/install-config.yaml", configFor(rack, { compute: [{ name: "worker", replicas: 2 }] }));
  await releaseFor(rack);
  await rack.box.json(["init", "openshift-upi"]);
  rack.fillIn("rerack.yaml", (plan) => plan.replace("CHANGE-ME", "pci-0000:00:17.0-ata-1"));

  const { attempts, history } = await rack.run();
  expect(attempts).toHaveLength(1);
  expect(fetches(history).sort()).toEqual(rack.servers.map(({ name, role }) => `${name} fetched ${role}.ign`));
  expect(await running(rack)).toEqual([undefined, ...Array(5).fill("new cluster")]);
});

test("openshift-ipi takes the BMC logins from install-config, and hands the installer clean hosts", async (context) => {
  const rack = await startRack(context, { endpoint: "vips", servers: masters({ media: "http://10.77.0.1:1/a.iso" }) });
  const hosts = rack.servers.map(({ name, bmc }, index) => ({ name, bmc, bootMACAddress: `02:00:00:00:01:0${index}` }));
  const baremetal = { apiVIPs: [VIPS.api], ingressVIPs: [VIPS.ingress], provisioningNetwork: "Disabled", hosts };
  rack.box.write("config/install-config.yaml", configFor(rack, { platform: { baremetal } }));
  await releaseFor(rack, { "create cluster": { at: "api", probe: rack.command("provision") } });
  rack.program("virsh", "#!/bin/sh\n");
  delete rack.box.env.BMC_PASSWORD;
  await rack.box.json(["init", "openshift-ipi"]);
  rack.fillIn();

  expect((await rack.run()).attempts).toHaveLength(1);
  expect(await running(rack)).toEqual(Array(3).fill("new cluster"));
});

test("openshift-zvm IPLs each guest with a parameter file of its own", async (context) => {
  const programs = { uname: '#!/bin/sh\n[ "$1" = -m ] && echo s390x || /bin/uname "$@"\n' };
  const guests = [BOOTSTRAP, ...masters(), ...workers(2)].map((guest) => ({ ...guest, programs }));
  const rack = await startRack(context, { endpoint: "balancer", servers: guests });
  const { box, servers } = rack;
  const pool = (name, replicas) => ({ name, replicas, architecture: "s390x" });
  box.write(
    "config/install-config.yaml",
    configFor(rack, { controlPlane: pool("master", 3), compute: [pool("worker", 2)] }),
  );
  await releaseFor(rack, { architecture: "s390x" });
  await box.json(["init", "openshift-zvm"]);
  rack.fillIn();
  for (const file of ["kernel", "initramfs.img", "rootfs.img"]) box.write(file, file);
  box.write("zvm-guest", `#!/bin/sh\nexec ${rack.command("zvm").join(" ")} "$@"\n`);

  const unfinished = await box.rerack([...RUN, "--attempts", "1"]);
  expect([unfinished.exitCode, await rack.ask("history")]).toEqual([1, []]);
  expect(unfinished.stdout + unfinished.stderr).toMatch(/guests\.txt:\d+: replace CHANGE-ME/);

  const lines = servers.map(({ name, role, address }, index) => `${name} ${role} ${address} rd.dasd=0.0.020${index}`);
  box.write("guests.txt", `\ufeff# saved on Windows\r\n${lines.join("\r\n")}`);
  box.write("guest.parm", box.read("guest.parm").replaceAll("CHANGE-ME", "site"));
  const { attempts, history } = await rack.run();
  expect(box.read(`${attempts[0].workDir}/worker-1.parm`)).toMatch(
    /^cio_ignore=\S+ rd\.neednet=1 [^\n@]* ip=10\.77\.0\.15::site:site:worker-1::none [^\n@]* rd\.dasd=0\.0\.0205$/,
  );
  expect(fetches(history).sort()).toEqual(
    servers.flatMap(({ name, role }) => [`${name} fetched rootfs.img`, `${name} fetched ${role}.ign`]).sort(),
  );
  expect(await running(rack)).toEqual([undefined, ...Array(5).fill("new cluster")]);
});

// It notes each call with its cluster, and makes an "ISO" as the real one names it.
const OC = `#!/bin/sh
echo "$1 $2 $3 with $KUBECONFIG" >>oc.calls
[ "$2" != node-image ] || cp "$5/nodes-config.yaml" "$5/$7"
`;

test("openshift-add-workers installs only the new hosts, and leaves the cluster's own alone", async (context) => {
  const [standing] = masters();
  const rack = await startRack(context, {
    endpoint: "balancer",
    servers: [standing, { ...workers(1)[0], power: "off" }],
  });
  const { box } = rack;
  await releaseFor(rack, {}, OC);
  box.write("kubeconfig", await rack.ask("kubeconfig"));
  box.env.KUBECONFIG = box.write("another-cluster", "");
  box.write("config/nodes-config.yaml", { hosts: [{ hostname: "worker-0" }] });
  expect((await box.json(["init"])).json.template).toBe("openshift-add-workers");
  rack.servers.shift();
  rack.fillIn();

  const { attempts, history } = await rack.run();
  expect([attempts.length, await running(rack)]).toEqual([1, ["old cluster", "new cluster"]]);
  expect(history[0]).toBe("worker-0 runs live system");
  expect(box.read("oc.calls").trim().split("\n")).toEqual(
    ["adm node-image create", "delete node worker-0"].map((call) => `${call} with ${box.path("kubeconfig")}`),
  );
});
