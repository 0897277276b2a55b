import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, ROOT, say, succeeds } from "./shell.js";

const NODE_MODULES = join(ROOT, "node_modules");

/** Installs the libraries of package-lock.json, unless they are there. */
export function installLibraries() {
  const floor = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(floor, "en", { numeric: true }) < 0)
    fail(`rerack needs Node ${floor} or later, and this is ${process.version}.`);
  // `npm ci` would empty the folder that a link points to, which is someone else's.
  if (lstatSync(NODE_MODULES, { throwIfNoEntry: false })?.isSymbolicLink() || isUpToDate()) return;
  say("installing the libraries with npm ci");
  // An outer `npm install -g` or `npm pack --dry-run` hands its flags down, so they are overruled here.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--prefix", ROOT];
  if (!succeeds(["npm", "ci", ...here, "--include=dev", "--include=optional", "--ignore-scripts"])) {
    fail("npm ci failed. Mend what it reports above, then try again.");
  }
}

function isUpToDate() {
  const locked = Object.entries(readJson("package-lock.json").packages).filter(([folder]) => folder !== "");
  return locked.every(([folder, { version, optional }]) => {
    const manifest = join(folder, "package.json");
    return existsSync(join(ROOT, manifest)) ? readJson(manifest).version === version : optional;
  });
}

function readJson(file) {
  return JSON.parse(readFileSync(join(ROOT, file), "utf8"));
}
