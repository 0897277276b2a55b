// The bootstrap host is a real sshd with a real journald.
import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openshiftEvidence } from "../../../src/products/openshift/evidence/list.ts";
import { installerStep } from "../../../src/products/openshift/step.ts";
import { watchTargets } from "../../../src/products/openshift/watch.ts";
import { startSshd } from "../../lab/sshd.ts";
import { agentConfig } from "../../stand-ins/openshift-install.ts";
import { needsRoot, until } from "../../support/sandbox.ts";
import { eventsOf, installBox, runBare, runPlan, unpack } from "./support.ts";

const BOOTSTRAP = "wait-for bootstrap-complete";
const RESERVED = 'F0301 10:00:00.000000 1 render.go:66] machineNetwork CIDR is reserved and unsupported: "192.0.2.0"';
const AGENT_GATHER =
  '#!/bin/sh\ncd /run; mkdir agent-gather; echo "hosts are insufficient" >agent-gather/hosts-status; echo Done >&2; tar -cJO agent-gather';

async function startMachine(context, options) {
  needsRoot(context, "the host has namespaces of its own");
  const machine = await startSshd({ user: { name: "core" }, ...options });
  onTestFinished(() => machine.stop());
  return machine;
}

test("the bootstrap host's journal ends a lost wait, and its logs and node IP are in the bundle", async (context) => {
  const files = {
    "/var/log/openshift/bootkube.json": '[{"stage":"etcd-bootstrap"}]',
    "/usr/local/bin/agent-gather": AGENT_GATHER,
  };
  const boot = "mkdir /run/nodeip-configuration; echo 127.0.0.7 >/run/nodeip-configuration/primary-ip";
  const machine = await startMachine(context, { journald: true, files, boot });
  const { box, installer } = installBox({ [BOOTSTRAP]: { hang: true } });
  const steps = ["create ignition-configs", BOOTSTRAP].map((call) => ({ "openshift-install": call }));
  const running = runPlan(box, { hosts: [machine.host("bootstrap", { role: "bootstrap" })], steps });
  await until(() => installer.calls().some(({ name }) => name === BOOTSTRAP), "the wait");
  machine.journal("kubelet", "Started kubelet");
  machine.journal("release-image", "Pulling the release image");
  machine.journal("bootkube", RESERVED);

  const { json } = await running;
  expect(eventsOf(json, "step-finished").at(-1).ending).toBe("early-stop");
  expect(json.attempts[0].diagnosis.id).toBe("reserved-machine-network");
  const bundle = unpack(box, json.bundle);
  const journals = bundle.names.flatMap((name) => name.split("hosts/bootstrap/journals/").slice(1));
  expect(journals.sort()).toEqual(["bootkube.log", "kubelet.log", "release-image.log"]);
  expect(bundle.read("journals/bootkube.log")).toContain(RESERVED);
  expect(bundle.read("openshift/bootkube.json")).toContain("etcd-bootstrap");
  expect(bundle.read("nodeip-configuration/primary-ip")).toBe("127.0.0.7\n");
  expect(bundle.read("agent-gather/hosts-status")).toContain("hosts are insufficient");
});

const labOf = (box, knownHosts) => ({ plan: { dir: box.dir }, workDir: box.path("ocp"), knownHosts });
function stepOf(call) {
  const config = { "openshift-install": call.split(" ") };
  return { kind: installerStep.key, config, traits: installerStep.traits(config) };
}

test("a host counts as installing unless it is a node, or has another install's certificates", async (context) => {
  const machine = await startMachine(context, {});
  const { box } = installBox();
  runBare(box, "create ignition-configs --dir ocp");
  const [, { onlyIf }] = await watchTargets(stepOf(BOOTSTRAP), labOf(box, [{ name: "b", role: "bootstrap" }]));
  const guard = box.write("guard.sh", onlyIf[2]);
  const countsAfter = (change) =>
    machine.run(`${change}; sh ${guard} '${onlyIf[4]}' && echo yes || echo no`) === "yes\n";
  const { files } = JSON.parse(box.read("ocp/bootstrap.ign")).storage;
  const put = (name, dir) => {
    const base64 = files.find(({ path }) => path.endsWith(name)).contents.source.split(",")[1];
    return `mkdir -p ${dir}; echo ${base64} | base64 -d >${dir}/signer.crt`;
  };
  expect(countsAfter("true")).toBe(true);
  expect(countsAfter("mkdir /etc/machine-config-daemon; touch /etc/machine-config-daemon/currentconfig")).toBe(false);
  for (const dir of ["/opt/openshift/tls", "/opt/agent/tls"]) {
    expect(countsAfter(put("root-ca.crt", dir))).toBe(false);
    expect(countsAfter(put("kube-apiserver-lb-signer.crt", dir))).toBe(true);
  }
});

test("the rendezvous host is watched, until the bootstrap is over", async () => {
  const { box } = installBox({}, { "ocp/agent-config.yaml": agentConfig({ rendezvousIP: "127.0.0.3" }) });
  const lab = labOf(
    box,
    [2, 3, 4].map((last) => ({ name: `m${last}`, role: "master", address: `127.0.0.${last}` })),
  );
  const watched = async (call) =>
    (await watchTargets(stepOf(call), lab)).map(({ host, localFile, name }) => host?.name ?? localFile ?? name);
  const log = box.path("ocp/.openshift_install.log");
  expect(await watched("agent create image")).toEqual([]);
  runBare(box, "agent create image --dir ocp");
  expect(await watched("agent wait-for install-complete")).toEqual([log, "assisted-service", "m3"]);
  runBare(box, "agent wait-for bootstrap-complete --dir ocp");
  expect(await watched("agent wait-for install-complete")).toEqual([log, "assisted-service"]);
});

// Gather can use port 22 only, so the collector runs alone here. The stand-in connects nowhere.
async function gatherWith(script, timeoutSeconds) {
  const { box, installer } = installBox({ "gather bootstrap": script });
  runBare(box, "create ignition-configs --dir ocp");
  const ssh = { key: "/keys/lab" };
  const lab = {
    ...labOf(
      box,
      ["bootstrap", "master", "worker"].map((role, index) => ({
        name: role,
        role,
        address: `127.0.0.${index + 2}`,
        ssh,
      })),
    ),
    env: { ...box.env, SSH_AUTH_SOCK: box.path("agent") },
    findTool: () => installer.path,
  };
  Object.assign(lab.plan, {
    ssh,
    prepare: [],
    cleanup: [],
    tests: [],
    finally: [],
    steps: [{ ...stepOf(BOOTSTRAP), recover: [] }],
    collect: { gatherBootstrap: true, timeoutSeconds },
  });
  const notes = [];
  const writer = {
    saveFile: async (name, path) => notes.push([name, existsSync(path)]),
    missing: (...note) => notes.push(note),
  };
  await openshiftEvidence(lab, {})
    .collectors.find(({ name }) => name === "gather bootstrap")
    .collect(writer);
  return { notes, call: installer.calls().at(-1) };
}

test("gather bootstrap gets the addresses and the key, no agent, and a temporary folder that is removed", async () => {
  const { notes, call } = await gatherWith({}, 600);
  expect(notes).toEqual([["log-bundle.tar.gz", true]]);
  expect(call.args.slice(3)).toEqual(["--bootstrap=127.0.0.2", "--master=127.0.0.3", "--key=/keys/lab"]);
  expect(call.env).toEqual({ TMPDIR: expect.stringContaining("rerack-gather-") });
  expect(existsSync(call.env.TMPDIR)).toBe(false);
});

test.each([
  [{ hang: true }, 1, "gather bootstrap was ended after 1s"],
  [
    { say: ["Failed to gather bootstrap logs: refused", "fatal: failed"], exit: 1 },
    600,
    "gather bootstrap failed: Failed to gather bootstrap logs: refused",
  ],
])("a gather bootstrap that does %j is noted with its reason", async (script, seconds, reason) => {
  expect((await gatherWith(script, seconds)).notes).toEqual([["log-bundle.tar.gz", reason]]);
});
