import { expect, onTestFinished, test } from "vitest";
import { startSshd } from "../lab/sshd.ts";
import { ansibleBox, lastRun, loginTo, planOf, playbook } from "../products/ansible/support.ts";
import { needsRoot } from "../support/sandbox.ts";

const VOLUME = "/var/lib/origin/openshift.local.volumes/pods/1/volumes/nfs";
const RULES = [
  "*filter",
  ":INPUT ACCEPT [0:0]",
  ":KUBE-SERVICES - [0:0]",
  "-A INPUT -j KUBE-SERVICES",
  "-A INPUT -p tcp -j ACCEPT",
  "-A KUBE-SERVICES -j REJECT",
  "COMMIT",
];
const PLAN = planOf("-i hosts.yml -e openshift_ansible_dir=checkout rerack:openshift-ansible-uninstall");

test("it removes what the uninstall leaves, spares mounted data, and reports what is still there", async (context) => {
  needsRoot(context, "a host with its own /etc and mounts");
  const node = await startSshd({
    files: {
      "/etc/origin/node/resolv.conf": "nameserver 127.0.0.53\nnameserver 127.0.0.54\n",
      "/etc/resolv.conf": "# updated by 99-origin-dns.sh\nsearch cluster.local lab.test\nnameserver 127.0.0.9\n",
      "/srv/export/data": "shared\n",
      "/var/rules": `${RULES.join("\n")}\n`,
    },
    programs: {
      "iptables-save": "#!/bin/sh\ncat /var/rules\n",
      "iptables-restore": "#!/bin/sh\ncat > /var/rules\n",
      rpm: "#!/bin/sh\necho origin-node-3.11.0-1.el7.x86_64\n",
      docker: "#!/bin/sh\n",
    },
    boot: `mkdir -p ${VOLUME}; mount --bind /srv/export ${VOLUME}`,
  });
  onTestFinished(() => node.stop());
  const box = ansibleBox(context, "system", {
    "hosts.yml": { OSEv3: { children: { nodes: { hosts: { node: loginTo(node) } } } } },
    "checkout/playbooks/adhoc/uninstall.yml": playbook({
      hosts: "nodes",
      tasks: [{ raw: "rm /etc/origin/node/resolv.conf" }],
    }),
    "rerack.yaml": PLAN,
  });
  expect((await box.json(["--no-checks", "run"])).exitCode).toBe(1);
  expect(lastRun(box).outcomes[0].message).toContain("the uninstall left origin-node-3.11.0");
  expect(node.run("find /etc/origin /var/lib/origin/* /srv/export -mindepth 1")).toBe("/srv/export/data\n");
  expect(node.run("cat /etc/resolv.conf")).toBe("search lab.test\nnameserver 127.0.0.53\nnameserver 127.0.0.54\n");
  expect(node.run("cat /var/rules").trim().split("\n")).toEqual(RULES.filter((rule) => !rule.includes("KUBE")));

  node.run(`echo '#!/bin/sh' > ${node.dir}/bin/rpm`);
  box.write("checkout/playbooks/adhoc/uninstall.yml", playbook({ hosts: "nodes" }));
  expect((await box.json(["--no-checks", "run"])).exitCode).toBe(0);
  box.write("rerack.yaml", planOf("-i hosts.yml -e openshift_ansible_dir=absent rerack:openshift-ansible-uninstall"));
  await box.rerack(["--no-checks", "run"]);
  expect(lastRun(box).outcomes[0].message).toContain(`There is no ${box.path("absent/playbooks/adhoc/uninstall.yml")}`);
});
