import { expect, test } from "vitest";
import { ansibleBox, planOf } from "../products/ansible/support.ts";
import { useVirsh } from "../stand-ins/virsh.ts";

const cleanup = (name) => planOf(`-e cluster_name=${name} -e libvirt_uri=test:///default rerack:bootstrap-vm-cleanup`);

test("it removes this cluster's VMs and pools, and no other's", async (context) => {
  const box = ansibleBox(context, "conda-forge", { "rerack.yaml": cleanup("lab.1") });
  const others = ["lab-1-b-x7k2p-bootstrap", "lab-1-infra-bootstrap", "my-lab-1-x7k2p-bootstrap"];
  const [latest, transient, older] = ["x7k2p", "zzzzz", "9qqbc"].map((id) => `lab-1-${id}-bootstrap`);
  const virsh = useVirsh(box, {
    running: [...others, latest, transient],
    defined: [...others, latest],
    pools: [...others, latest, older],
    active: [...others, latest],
    folders: [...others.map((pool) => `${pool}/disk`), `${latest}/${latest}.ign`],
  });
  expect((await box.json(["--no-checks", "run"])).json.status).toBe("passed");
  expect(virsh.state()).toEqual({ running: others, defined: others, pools: others, active: others, folders: others });
});

test("it refuses a name that the installer cuts short, as another cluster may share the rest", async (context) => {
  const box = ansibleBox(context, "system", { "rerack.yaml": cleanup("a-very-long-cluster-name-2") });
  const running = ["a-very-long-cluster-n-x7k2p-bootstrap"];
  const virsh = useVirsh(box, { running });
  const { exitCode, stderr } = await box.rerack(["--no-checks", "run"]);
  expect([exitCode, virsh.state().running]).toEqual([1, running]);
  expect(stderr).toContain("allow_shared_prefix");
});
