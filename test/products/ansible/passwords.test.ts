import { expect, onTestFinished, test } from "vitest";
import { createSecrets } from "../../../src/redact/secrets.ts";
import { createSsh } from "../../../src/ssh/pool.ts";
import { startSshd } from "../../lab/sshd.ts";
import { needsRoot, sandbox } from "../../support/sandbox.ts";
import { ANSIBLES, ansibleBox, playbook } from "./support.ts";

const RIGHT = "Right-s3cret";
const WRONG = "Wrong-s3cret";
// PAM notes each password that it is given, for sshd and for sudo.
const NOTE = '#!/bin/sh\n[ -z "$(tr -d "\\0")" ] || echo "$PAM_SERVICE" >>/var/tries\n';

async function startHost(context, config = []) {
  needsRoot(context, "a host with its own users");
  const sshd = await startSshd({
    user: { name: "deploy", password: RIGHT, sudo: "password" },
    config: ["UsePAM yes", ...config],
    files: {
      "/usr/local/bin/note": NOTE,
      "/var/tries": "",
      "/etc/pam.d/common-auth":
        "auth optional pam_exec.so expose_authtok seteuid /usr/local/bin/note\nauth required pam_unix.so nodelay try_first_pass\n",
    },
  });
  onTestFinished(() => sshd.stop());
  return { ...sshd, tries: () => sshd.run("cat /var/tries").match(/\w+/g) ?? [] };
}

function inventoryOf(sshd, more) {
  const options = "-o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o NumberOfPasswordPrompts=1";
  return `[web]\nnode ansible_host=127.0.0.1 ansible_port=${sshd.port} ansible_user=deploy ansible_ssh_args='${options}' ${more}\n`;
}

const CALL = ["ansible-playbook", "-i", "inventory", "site.yml"];

test.for(ANSIBLES)("a wrong SSH password is sent only by the %s Ansible, once", async (which, context) => {
  const sshd = await startHost(context);
  const box = ansibleBox(context, which, {
    inventory: inventoryOf(sshd, `ansible_password=${WRONG}`),
    "site.yml": playbook({ tasks: [{ raw: "true" }] }),
  });
  const { exitCode, stderr } = await box.rerack(CALL);
  expect([exitCode, sshd.tries()]).toEqual([4, ["sshd"]]);
  expect(stderr).toContain("the password was refused, and is not sent again");
});

test.for(ANSIBLES)("a wrong sudo password is sent only by the %s Ansible, once", async (which, context) => {
  const sshd = await startHost(context);
  const box = ansibleBox(context, which, {
    inventory: inventoryOf(sshd, `ansible_ssh_private_key_file=${sshd.key} ansible_become_password=${WRONG}`),
    "site.yml": playbook({ become: true, tasks: [{ command: "true" }] }),
  });
  const { exitCode, stderr } = await box.rerack(CALL);
  expect([exitCode === 0, sshd.tries()]).toEqual([false, ["sudo"]]);
  expect(stderr).toContain("Captured logs from 1 of 1 host");
});

test.for([
  ["the built-in client", ""],
  ["the ssh program", "BindAddress 127.0.0.1\n"],
])("a plan sends a wrong SSH password once, by %s", async ([, config], context) => {
  const sshd = await startHost(context, ["KbdInteractiveAuthentication yes"]);
  const box = ansibleBox(context, "system", {
    "../home/.ssh/config": config,
    "rerack.yaml": {
      version: 1,
      hosts: [{ name: "node", address: "127.0.0.1", ssh: { user: "deploy", port: sshd.port, password: WRONG } }],
      watch: { files: ["/var/log/one", "/var/log/two"] },
      steps: [{ command: ["sh", "-c", "sleep 1.5; false"] }],
    },
  });
  const { json } = await box.json(["run", "--skip-check", "host-login"]);
  expect([json.status, sshd.tries()]).toEqual(["failed", ["sshd"]]);
});

test("a plan sends a wrong sudo password once", async (context) => {
  const sshd = await startHost(context);
  const box = ansibleBox(context, "system", {
    "rerack.yaml": {
      version: 1,
      hosts: [sshd.host("node", { ssh: { ...sshd.ssh, becomePassword: WRONG } })],
      watch: { files: ["/var/log/one", "/var/log/two"] },
      steps: [{ command: "false" }],
    },
  });
  const { json } = await box.json(["run"]);
  expect([json.status, sshd.tries()]).toEqual(["failed", ["sudo"]]);
});

test("a password that the old system refused is tried on the new one", async (context) => {
  const sshd = await startHost(context);
  const ssh = createSsh({
    home: sandbox().state,
    env: { PATH: process.env.PATH, HOME: "/nowhere" },
    secrets: createSecrets(),
  });
  onTestFinished(() => ssh.close());
  const host = { name: "node", address: sshd.address, ssh: { user: "deploy", port: sshd.port, password: RIGHT } };
  sshd.run("echo deploy:older-one | chpasswd --crypt-method SHA512");
  ssh.expectNewKeys([host]);
  for (const _ of [1, 2]) await expect(ssh.exec(host, ["true"])).rejects.toThrow("not sent again");
  expect(sshd.tries()).toEqual(["sshd"]);
  await sshd.restart({ newOs: true });
  expect((await ssh.exec(host, ["id", "-u"], { become: true })).stdout).toBe("0\n");
});
