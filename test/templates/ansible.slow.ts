import { expect, test } from "vitest";
import { coreosIso } from "../stand-ins/coreos-iso.ts";
import { OWN_ADDRESS, SUBNET } from "./rack/network.ts";
import { startRack } from "./rack/rack.ts";

const play = (hosts, ...tasks) => [{ hosts, gather_facts: false, become: true, tasks }];
const statuses = ({ attempts }) => attempts.map(({ steps }) => steps.map(({ name, status }) => `${name}: ${status}`));
const QUICK_ANSIBLE = { ANSIBLE_PIPELINING: "1", ANSIBLE_PYTHON_INTERPRETER: "/usr/bin/python3" };

/** The machine's own ssh reads root's files whatever HOME is, so a login is spelt out. */
function trustingLogin({ box }) {
  return {
    ...QUICK_ANSIBLE,
    ANSIBLE_REMOTE_USER: "core",
    ANSIBLE_PRIVATE_KEY_FILE: `${box.home}/.ssh/id_ed25519`,
    ANSIBLE_SSH_ARGS: `-o UserKnownHostsFile=${box.home}/.ssh/known_hosts -o StrictHostKeyChecking=accept-new`,
  };
}

test("ansible runs to its end with the starter files, once the host has its address", async (context) => {
  const rack = await startRack(context, { endpoint: "node", servers: [{ name: "node-0" }] });
  Object.assign(rack.box.env, trustingLogin(rack));
  await rack.box.json(["init", "ansible"]);
  expect((await rack.box.rerack(["run", "--yes"])).exitCode, "with the inventory's placeholder").toBe(78);
  rack.fillIn("inventory.yml");
  expect(statuses(await rack.run())).toEqual([["Remove the last deployment: passed", "Deploy: passed"]]);
});

test("openshift-ansible uninstalls, and runs the deploy again after a conflict in the API", async (context) => {
  const files = { "/etc/origin/master/ca.crt": "the old cluster's" };
  const servers = ["master-0", "node-0"].map((name) => ({ name, files }));
  const rack = await startRack(context, { endpoint: "node", servers });
  const { box } = rack;
  const conflict = "Error from server (Conflict): the object has been modified; please apply your changes";
  const playbooks = {
    "adhoc/uninstall": play("OSEv3", { debug: { msg: "Uninstalling" } }),
    prerequisites: play("OSEv3", { command: "test ! -e /etc/origin/master/ca.crt" }),
    deploy_cluster: play("masters", {
      shell: `test -e /run/raced || { touch /run/raced; echo '${conflict}' >&2; false; }`,
    }),
  };
  for (const [name, plays] of Object.entries(playbooks)) box.write(`checkout/playbooks/${name}.yml`, plays);
  box.write("checkout/ansible.cfg", "");
  Object.assign(box.env, trustingLogin(rack), { OPENSHIFT_ANSIBLE: box.path("checkout") });
  await box.json(["init", "openshift-ansible"]);
  const rename = (text) => text.replace(/\.invalid/g, ".lab.rack.test");
  box.write("inventory.ini", rename(box.read("inventory.ini")).replace("ansible_user=root", "ansible_user=core"));
  box.write("rerack.yaml", rename(box.read("rerack.yaml")).replace("delay: 10s", "delay: 0s"));

  const run = await rack.run();
  expect(statuses(run)).toEqual([
    ["Uninstall: passed", "Prerequisites: passed", "Deploy the cluster: failed", "Deploy the cluster: passed"],
  ]);
  expect(run.attempts[0].diagnosis.category).toBe("api-conflict");
});

// Its one application's status is a file. The first apply fails, and a replay stops at that.
const SYSTEM = `#!/bin/sh
status=$(cat /var/tmp/status)
case $1 in
  application-list) printf '| application | status |\\n| nginx-ingress-controller | %s |\\n' "$status" ;;
  application-show) echo "$status" ;;
  application-remove) echo uploaded >/var/tmp/status ;;
  interface-network-assign) echo "$3 $4" >/var/tmp/assigned ;;
  host-unlock) cp /var/tmp/assigned /var/tmp/unlocked ;;
  host-show) [ -e /var/tmp/unlocked ] || exec echo "| administrative | locked |"
    printf '| %s | %s |\\n' administrative unlocked operational enabled availability available ;;
esac
`;
const APPLY = `mkdir -p /etc/platform && touch /etc/platform/openrc
case $(cat /var/tmp/status) in
  uploaded) echo {{ system_mode }} >/etc/platform/mode ;;
  apply-failed) echo "nginx-ingress-controller is in a bad state: apply-failed" >&2; exit 1 ;;
  *) install -m 666 /dev/null /var/tmp/status; echo apply-failed | tee /var/tmp/status; exit 1 ;;
esac`;

test("starlingx installs a controller that is off, recovers from apply-failed, and unlocks it", async (context) => {
  const user = { name: "sysadmin", password: "St8rlingX*lab", sudo: "password" };
  const controller = { name: "controller-0", power: "off", user, programs: { system: SYSTEM } };
  const rack = await startRack(context, { endpoint: "node", servers: [controller] });
  const { box } = rack;
  Object.assign(box.env, QUICK_ANSIBLE, { SYSADMIN_PASSWORD: user.password, ANSIBLE_SSH_ARGS: "-C" });
  box.write("starlingx.iso", "StarlingX".padEnd(4096));
  box.write("controller-0.yml", {
    system_mode: "simplex",
    admin_password: "Adm1n*lab-pass",
    dns_servers: [OWN_ADDRESS],
    external_oam_subnet: SUBNET,
    external_oam_gateway_address: OWN_ADDRESS,
    external_oam_floating_address: rack.servers[0].address,
  });
  box.write(
    "ansible-playbooks/playbookconfig/src/playbooks/bootstrap.yml",
    play(
      "all",
      { include_vars: "{{ override_files_dir }}/{{ inventory_hostname }}.yml" },
      { name: "Wait until application is in the applied state", shell: APPLY },
    ),
  );
  expect((await box.json(["init"])).json.template).toBe("starlingx");
  for (const file of ["rerack.yaml", "inventory.yml"]) rack.fillIn(file);
  box.write("coreos-live.iso", coreosIso());
  box.env.OAM_INTERFACE = "eno1";

  const [steps, ...later] = statuses(await rack.run());
  expect([steps.slice(-5), later]).toEqual([
    [
      "Bootstrap: failed",
      "Clear the failed applications: passed",
      "Bootstrap: passed",
      "Configure the controller: passed",
      "Unlock the controller: passed",
    ],
    [],
  ]);
  expect(await rack.ask("run", "controller-0", "cat /etc/platform/mode /var/tmp/unlocked")).toBe("simplex\neno1 oam\n");
});
