// The single executable, on a PATH without node.
import { cpSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { kept } from "../hosts/rack.ts";
import { startSshd } from "../lab/sshd.ts";
import { playbook } from "../products/ansible/support.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

let built = "";
beforeAll(async () => {
  built = (await execa("node", ["scripts/package.js"], { cwd: ROOT })).stdout;
});

function withoutNode(files) {
  const box = sandbox(files);
  const bin = join(box.root, "bin");
  mkdirSync(bin);
  for (const name of readdirSync("/usr/bin").filter((one) => !/^(node|nodejs|rerack)$/.test(one)))
    symlinkSync(join("/usr/bin", name), join(bin, name));
  cpSync(built, join(bin, "rerack"));
  const run = (program, args, env = {}) =>
    execa(program, args, {
      cwd: box.dir,
      env: { ...box.env, PATH: bin, ...env },
      extendEnv: false,
      reject: false,
      stdin: "ignore",
    });
  return { box, bin, run };
}

test("its checksum holds, and it runs the demo", async () => {
  await execa("sha256sum", ["--check", `${built}.sha256`], { cwd: dirname(built) });
  const { run } = withoutNode();
  expect((await run("sh", ["-c", "command -v node"])).exitCode).not.toBe(0);
  const { stdout, stderr } = await run("rerack", ["demo", "--json"]);
  expect(JSON.parse(stdout).attempts, stderr).toMatchObject([
    { status: "failed", diagnosis: { id: "port-in-use" } },
    { status: "passed" },
  ]);
});

test("its shim wraps the real ansible-playbook, and diagnose reads the bundle", async () => {
  const tasks = [{ fail: { msg: "write /var/lib/x: No space left on device" } }];
  const { box, bin, run } = withoutNode({ "site.yml": playbook({ hosts: "localhost", tasks }) });
  for (const _ of ["first", "again"]) expect((await run("rerack", ["shim", "shims"])).exitCode).toBe(0);
  const wrapped = await run("sh", ["-c", "ansible-playbook site.yml"], { PATH: `${box.path("shims")}:${bin}` });
  expect(wrapped).toMatchObject({ exitCode: 2, stdout: expect.stringContaining("PLAY RECAP") });
  const { bundle } = JSON.parse((await run("rerack", ["show", "--json"])).stdout);
  expect(JSON.parse((await run("rerack", ["diagnose", "--json", bundle])).stdout).category).toBe("disk");
});

test("it runs a plan over SSH", async () => {
  const sshd = await kept(startSshd());
  const { box, run } = withoutNode();
  const steps = [{ command: ["sh", "-c", `printenv SSH_CONNECTION > ${box.path("seen")}`], hosts: "all" }];
  box.write("rerack.yaml", { version: 1, hosts: [sshd.host("node")], steps });
  const { exitCode, stderr } = await run("rerack", ["run"]);
  expect(exitCode, stderr).toBe(0);
  expect(box.read("seen")).toContain(` ${sshd.port}`);
});

test("first starts may race, what it unpacks is private, and a cache that it cannot write is named", async () => {
  const { box, run } = withoutNode({ file: "" });
  const starts = await Promise.all([1, 2, 3].map(() => run("rerack", ["--version"])));
  expect(starts.map(({ stdout }) => stdout)).toEqual(Array(3).fill(/rerack-([\d.]+)-/.exec(built)[1]));
  const cache = join(box.home, ".cache/rerack");
  expect(readdirSync(cache).map((name) => statSync(join(cache, name)).mode & 0o777)).toEqual([0o700]);
  expect(await run("rerack", ["--version"], { XDG_CACHE_HOME: box.path("file") })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Set XDG_CACHE_HOME"),
  });
});
