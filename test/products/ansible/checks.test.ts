import { existsSync, readdirSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { freePort, startSshd } from "../../lab/sshd.ts";
import { needsRoot } from "../../support/sandbox.ts";
import { ANSIBLES, ansibleBox, planOf, playbook, resultsOf } from "./support.ts";

const GOOD = playbook({ tasks: [{ debug: null }] });

test.for(ANSIBLES)("faults in playbooks and inventories get their lines, on the %s Ansible", async (which, context) => {
  const box = ansibleBox(context, which, {
    "broken.yml": "- hosts: web\n  vars:\n    password: hunter2-secret\n   tasks: []\n",
    "module.yml": "- hosts: web\n  tasks:\n    - acme.tools.widget: {}\n",
    "good.yml": GOOD,
    "a-folder-with-a-long-name/that-ansible-wraps/hosts.yml":
      "web:\n  hosts:\n    a:\n   ansible_password: hunter2-secret\n",
    "rerack.yaml": planOf(
      "-i inventory broken.yml",
      "-i a-folder-with-a-long-name/that-ansible-wraps/hosts.yml good.yml",
    ),
  });
  const { exitCode, json, stdout } = await box.json(["check", "--offline"]);
  expect(exitCode).toBe(1);
  expect(stdout).not.toContain("hunter2");
  expect(resultsOf(json, "ansible-syntax")).toMatchObject([
    { status: "fail", file: box.path("broken.yml"), line: 4, message: expect.stringContaining("YAML") },
    { status: "pass" },
  ]);
  expect(resultsOf(json, "ansible-inventory")).toMatchObject([{ status: "skip" }, { status: "fail", line: 4 }]);
  const single = await box.json(["check", "module.yml"]);
  expect(resultsOf(single.json, "ansible-syntax")).toMatchObject([
    { status: "fail", line: 3, fix: expect.stringContaining("ansible-galaxy collection install acme.tools") },
  ]);
});

test.for(ANSIBLES)("hosts that only the run can name are not refused, on the %s Ansible", async (which, context) => {
  const box = ansibleBox(context, which, {
    "fact.yml": playbook({ tasks: [{ set_fact: { next: "b" } }] }, { hosts: "{{ hostvars.a.next }}" }),
    "prompt.yml": playbook({ hosts: "{{ asked }}", vars_prompt: [{ name: "asked" }] }),
    "rerack.yaml": planOf("-i inventory fact.yml", "-i inventory prompt.yml"),
  });
  const { json } = await box.json(["check", "--offline"]);
  expect(json.checks.filter(({ status }) => status === "fail")).toEqual([]);
  expect(resultsOf(json, "ansible-syntax")[0].status).toBe("warn");
});

test("a missing role refuses the wrapped call before anything runs", async (context) => {
  const box = ansibleBox(context, "system", { "site.yml": playbook({ roles: ["absent"] }) });
  const { exitCode, json } = await box.json(["ansible-playbook", "-i", "inventory", "site.yml"]);
  expect([exitCode, json.attempts]).toEqual([78, []]);
  expect(resultsOf(json, "ansible-syntax")[0].fix).toContain("ansible-galaxy role install absent");
});

test("an empty play and prompts only warn, and the checks leave no trace", async (context) => {
  const box = ansibleBox(context, "conda-forge", {
    "ansible.cfg": "[defaults]\nlog_path = ansible.log\nfact_caching = jsonfile\nfact_caching_connection = facts\n",
    "group_vars/all.yml": "new_password: \"{{ lookup('password', playbook_dir ~ '/generated') }}\"\n",
    "site.yml": playbook(
      {
        vars_prompt: [{ name: "asked" }, { name: "given" }],
        tasks: [{ name: "Sure", pause: null }, { pause: { seconds: 1 } }],
      },
      { hosts: "later" },
    ),
    "rerack.yaml": planOf("-Ki inventory -e given=1 site.yml"),
  });
  const before = readdirSync(box.dir);
  const { exitCode, json } = await box.json(["check"]);
  expect([exitCode, readdirSync(box.dir)]).toEqual([0, before]);
  expect(resultsOf(json, "ansible-inventory")).toMatchObject([
    { status: "warn", message: expect.stringContaining('"later"') },
  ]);
  expect(resultsOf(json, "ansible-prompts").map(({ status, message }) => `${status} ${message}`)).toEqual([
    expect.stringMatching(/^warn .*--ask-become-pass/),
    expect.stringMatching(/^warn .*"asked"/),
    expect.stringMatching(/^warn .*"Sure"/),
  ]);
});

test("offline, an inventory script is not run", async (context) => {
  const box = ansibleBox(context, "system", {
    "cloud.sh": '#!/bin/sh\ntouch contacted; echo "{}"\n',
    "good.yml": GOOD,
    "rerack.yaml": planOf("-i cloud.sh --limit web good.yml"),
  });
  const { json } = await box.json(["check", "--offline"]);
  expect([json.ok, existsSync(box.path("contacted"))]).toEqual([true, false]);
  expect(resultsOf(json, "ansible-inventory")).toMatchObject([{ status: "skip" }]);
});

test("logins and become are tried as the inventory gives them, and capture uses them too", async (context) => {
  needsRoot(context, "a host with its own users");
  const sshd = await startSshd({ user: { name: "deploy", password: "Sud0-s3cret", sudo: "password" } });
  onTestFinished(() => sshd.stop());
  const login = `ansible_host=127.0.0.1 ansible_port=${sshd.port} ansible_user="{{ account }}"`;
  const box = ansibleBox(context, "system", {
    inventory: `[web]\ngood ${login}\nno-sudo ${login}\ndown ansible_host=127.0.0.1 ansible_port=${await freePort()}\n[other]\nidle ${login}\n`,
    "group_vars/all.yml": "account: deploy\n",
    "host_vars/good.yml": "ansible_become_password: Sud0-s3cret\n",
    vault: "open sesame\n",
    "site.yml": playbook({
      become: true,
      tasks: [{ fail: { msg: "{{ ansible_become_password | default('none') }}" } }],
    }),
  });
  const vault = ["--vault-password-file", "vault"];
  await execa("ansible-vault", ["encrypt", ...vault, "host_vars/good.yml"], {
    cwd: box.dir,
    env: box.env,
    stdin: "ignore",
  });
  box.write("rerack.yaml", planOf(["-i", "inventory", ...vault, "--key-file", sshd.key, "site.yml"]));
  const { json, stdout } = await box.json(["run"]);
  const statuses = (id) => Object.fromEntries(resultsOf(json, id).map(({ host, status }) => [host, status]));
  expect(statuses("ansible-reachable")).toEqual({ good: "pass", "no-sudo": "pass", down: "warn" });
  expect(statuses("ansible-become")).toEqual({ good: "pass", "no-sudo": "warn", down: "skip" });
  expect(resultsOf(json, "ansible-prompts")[0].message).toContain("no key for good, no-sudo, down");
  expect(stdout).not.toContain("s3cret");
  const { stdout: names } = await execa("tar", ["-tzf", json.bundle]);
  expect(names).toContain("/hosts/good/");
  expect(names).not.toContain("/hosts/idle/");
});
