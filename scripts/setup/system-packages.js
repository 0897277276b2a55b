import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fail, hasProgram, ROOT, say, succeeds } from "./shell.js";

const MANAGERS = [
  {
    key: "apt",
    program: "apt-get",
    refresh: ["apt-get", "update"],
    // dnf waits for a busy package manager by itself.
    install: [
      "env",
      "DEBIAN_FRONTEND=noninteractive",
      "apt-get",
      "-o",
      "DPkg::Lock::Timeout=900",
      "install",
      "-y",
      "--no-install-recommends",
    ],
  },
  // RHEL lacks a few of the test lab's packages, which must not keep the others out.
  { key: "dnf", program: "dnf", install: ["dnf", "install", "-y", "--setopt=strict=0"] },
];

/** Installs those of `packages` that are missing. Where it may not, it prints the command and exits. */
export function installSystemPackages(packages) {
  const missing = packages.filter(isMissing);
  if (missing.length === 0) return;
  const manager = MANAGERS.find(({ program }) => hasProgram(program));
  if (!manager) fail(`found neither apt nor dnf. Install these programs, then try again: ${programsOf(missing)}`);

  const unpackaged = missing.filter((entry) => !entry[manager.key]);
  if (unpackaged.length > 0) fail(`this needs Debian, which has these: ${programsOf(unpackaged)}`);
  const names = missing.map((entry) => entry[manager.key]);
  const guard = missing.some(({ daemon }) => daemon) ? ["sh", join(ROOT, "scripts/setup/without-services.sh")] : [];
  const install = [...guard, ...manager.install, ...names];
  const isRoot = process.getuid() === 0;
  const asRoot = (command) => (isRoot ? command : ["sudo", ...command]);
  const commands = (manager.refresh ? [manager.refresh, install] : [install]).map(asRoot);
  const typed = commands.map((command) => command.map(quote).join(" ")).join(" && ");

  say(`these system packages are needed, and will be installed with ${manager.key}: ${names.join(" ")}`);
  if (!isRoot && !maySudo()) fail(`that takes root. Run this, then try again:\n\n  ${typed}\n`);
  // One dead repository fails the refresh, while the install can still work.
  if (manager.refresh) succeeds(asRoot(manager.refresh));
  if (!succeeds(asRoot(install))) fail(`the install failed. Mend what it reports above, then run:\n\n  ${typed}\n`);
  const lacking = missing.filter(isMissing);
  if (lacking.length > 0)
    say(`${manager.key} has no package for these, so what needs them will fail: ${programsOf(lacking)}`);
}

function isMissing({ shownBy }) {
  return ![shownBy].flat().some(hasProgram);
}

function programsOf(packages) {
  return packages.map(({ shownBy }) => [shownBy].flat()[0]).join(" ");
}

/** sudo may ask for a password only where someone can answer. */
function maySudo() {
  const args = process.stdin.isTTY ? ["true"] : ["-n", "true"];
  return spawnSync("sudo", args, { stdio: "ignore" }).status === 0;
}

function quote(word) {
  return /^[\w=:./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
