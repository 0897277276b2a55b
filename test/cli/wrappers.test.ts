// What both wrappers share, on the real ansible-playbook.
import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parseHost } from "../../src/workflows/plans/capture-flags.ts";
import { RERACK, sandbox } from "../support/sandbox.ts";

const playbook = (task) => [{ hosts: "localhost", gather_facts: false, tasks: [task] }];

test("options after the tool's name are the tool's, and a call that installs nothing leaves no run", async () => {
  const box = sandbox();
  const bare = await execa("ansible-playbook", ["--version"], {
    env: box.env,
    extendEnv: false,
    cwd: box.dir,
    stdin: "ignore",
  });
  const wrapped = await box.rerack(["--repeats", "2", "ansible-playbook", "--version"]);
  expect([wrapped.exitCode, wrapped.stdout.trim(), existsSync(box.state)]).toEqual([0, bare.stdout, false]);
});

test("a pipe given as an argument reaches both the checks and the tool", async () => {
  const box = sandbox({ "site.yml": playbook({ debug: { msg: "{{ colour }}" } }) });
  const script = `"$0" "$1" ansible-playbook -i localhost, -e @<(echo 'colour: teal') site.yml`;
  const { stdout } = await execa("bash", ["-c", script, process.execPath, RERACK], {
    env: box.env,
    cwd: box.dir,
    stdin: "ignore",
  });
  expect(stdout).toContain('"msg": "teal"');
});

test.for([[["site.yml"]], [["--version"]]])("a missing tool is named, with how to get it (%j)", async ([args]) => {
  const box = sandbox({ "site.yml": playbook({ ping: {} }) }, { PATH: "/nonexistent" });
  const { exitCode, stderr } = await box.rerack(["ansible-playbook", ...args]);
  expect(exitCode).toBe(78);
  expect(stderr).toMatch(/ansible-playbook is not on PATH.*ansible-core/s);
});

test.for([
  ["10.1.0.9", { name: "10.1.0.9", address: "10.1.0.9", ssh: {} }],
  [
    "bootstrap=core@node.test:2222",
    { name: "bootstrap", role: "bootstrap", address: "node.test", ssh: { user: "core", port: 2222 } },
  ],
  ["master-0=fd00::9", { role: "master", address: "fd00::9", ssh: {} }],
  ["[fd00::9]:22", { address: "fd00::9", ssh: { port: 22 } }],
])("--host %s", ([text, host]) => {
  expect(parseHost(text)).toMatchObject(host);
});

test.for(["-oProxyCommand=x y", "a b", "host:99999", ""])("--host %j is refused", (text) => {
  expect(() => parseHost(text)).toThrow("--host takes");
});
