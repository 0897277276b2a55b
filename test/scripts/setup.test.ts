import { chmodSync, cpSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { needsRoot, ROOT, sandbox } from "../support/sandbox.ts";

const NOBODY = 65_534;
const LOCK = {
  packages: { "": {}, "node_modules/left": { version: "1.0.0" }, "node_modules/mac": { optional: true } },
};

/** A checkout on a machine whose PATH holds only the given package managers, each of which just says how it was called. */
function checkout(programs, files = { "node_modules/left/package.json": { version: "1.0.0" } }) {
  const box = sandbox({
    "package.json": { type: "module", engines: { node: ">=20.19" } },
    "package-lock.json": LOCK,
    ...files,
  });
  chmodSync(box.root, 0o755);
  for (const name of ["setup.js", "setup"]) {
    cpSync(join(ROOT, "scripts", name), box.path(`scripts/${name}`), { recursive: true });
  }
  mkdirSync(box.path("bin"));
  for (const name of programs) box.write(`bin/${name}`, `#!/bin/sh\necho "called: ${name} $*"\n`);
  symlinkSync("/usr/bin/env", box.path("bin/env"));
  const setUp = (purpose, options = {}) =>
    execa(options.uid ? reachableNode(box) : process.execPath, ["scripts/setup.js", purpose], {
      cwd: box.dir,
      env: { PATH: box.path("bin") },
      extendEnv: false,
      stdin: "ignore",
      reject: false,
      ...options,
    });
  return { ...box, setUp };
}

/** Root's Node may be in a folder that others cannot enter. */
function reachableNode(box) {
  cpSync(process.execPath, box.path("node"));
  return box.path("node");
}

test("a Node older than the package's engines is refused", async () => {
  const box = checkout([], { "package.json": { type: "module", engines: { node: ">=100.2" } } });
  const { exitCode, stderr } = await box.setUp("libraries");
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining(`needs Node 100.2 or later, and this is ${process.version}`),
  ]);
});

const asUser = process.getuid() === 0 ? { uid: NOBODY } : {};

test("with everything there, set-up runs nothing and says nothing", async () => {
  const { exitCode, stdout, stderr } = await checkout(["npm", "apt-get", "ansible-playbook"]).setUp("demo");
  expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 0, stdout: "", stderr: "" });
});

test.for([
  ["missing", {}],
  ["out of date", { "node_modules/left/package.json": { version: "0.9.0" } }],
])("libraries that are %s are installed", async ([, files]) => {
  const { stderr } = await checkout(["npm"], files).setUp("libraries");
  expect(stderr).toMatch(/^called: npm ci .*--include=dev/m);
});

test("a node_modules that is a link is left alone", async () => {
  const box = checkout(["npm"], {});
  symlinkSync(box.home, box.path("node_modules"));
  expect((await box.setUp("libraries")).stderr).toBe("");
});

test.for([
  ["apt", "apt-get", "apt-get -o DPkg::Lock::Timeout=900 install -y --no-install-recommends ansible-core"],
  ["dnf", "dnf", "dnf install -y --setopt=strict=0 ansible-core"],
])("%s packages are named before they are installed", async ([manager, program, command], context) => {
  needsRoot(context, "to install without sudo");
  const lines = (await checkout([program]).setUp("demo")).stderr.split("\n");
  expect(lines[0]).toBe(
    `set-up: these system packages are needed, and will be installed with ${manager}: ansible-core`,
  );
  expect(lines).toContain(`called: ${command}`);
});

test("a user with sudo installs through it", async () => {
  const { stderr } = await checkout(["dnf", "sudo"]).setUp("demo", asUser);
  expect(stderr).toContain("called: sudo dnf install -y --setopt=strict=0 ansible-core");
});

test("a user without sudo gets the exact command, and nothing is run", async () => {
  const { exitCode, stderr } = await checkout(["apt-get"]).setUp("demo", asUser);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(
    "  sudo apt-get update && sudo env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=900 install -y --no-install-recommends ansible-core\n",
  );
  expect(stderr).not.toContain("called:");
});

test("without apt or dnf the missing programs are named", async () => {
  const { exitCode, stderr } = await checkout([]).setUp("demo");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/neither apt nor dnf.*ansible-playbook/);
});

test("conda-forge programs go in .lab, and are passed over without micromamba", async () => {
  const withIt = checkout(["dnf", "sudo", "micromamba"]);
  expect((await withIt.setUp("test", asUser)).stderr).toContain(
    `called: micromamba create --yes --quiet --prefix ${withIt.path(".lab")} --override-channels --channel conda-forge`,
  );
  const without = await checkout(["dnf", "sudo"]).setUp("test", asUser);
  expect(without.exitCode).toBe(0);
  expect(without.stderr).toContain(
    "micromamba is not on PATH, so the tests that need these from conda-forge will skip",
  );
});

test("a package's service is neither started nor left enabled, and older ones stay", async (context) => {
  needsRoot(context, "to mount a scratch /etc and /usr/sbin");
  const wants = "systemd/system/multi-user.target.wants";
  const box = sandbox({ [`etc/${wants}/.keep`]: "", "etc/rc2.d/.keep": "", "sbin/.keep": "" });
  symlinkSync("/dev/null", box.path(`etc/${wants}/old.service`));
  const install = `ln -s /dev/null /etc/${wants}/new.service; ln -s /dev/null /etc/rc2.d/S01new; /usr/sbin/policy-rc.d new start`;
  const script = 'mount --bind sbin /usr/sbin && mount --bind etc /etc && exec sh "$0" sh -c "$1"';
  const guard = join(ROOT, "scripts/setup/without-services.sh");
  const { exitCode } = await execa("unshare", ["--mount", "sh", "-c", script, guard, install], {
    cwd: box.dir,
    reject: false,
  });
  expect(exitCode, "the policy forbids the start, and the install's own code is passed on").toBe(101);
  const paths = [`etc/${wants}/old.service`, `etc/${wants}/new.service`, "etc/rc2.d/S01new", "sbin/policy-rc.d"];
  expect(paths.filter((path) => existsSync(box.path(path)))).toEqual([paths[0]]);
});
