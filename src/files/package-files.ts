import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

// The code runs from dist/ when built and from src/files/ under test.
function findRoot(dir: string): string {
  return existsSync(join(dir, "package.json")) || dirname(dir) === dir ? dir : findRoot(dirname(dir));
}

/** The path of a file that ships with rerack: templates/, playbooks/, and the .yaml, .py and .sh files in src/. */
export function packageFile(...parts: string[]): string {
  return join(findRoot(import.meta.dirname), ...parts);
}

export function packageVersion(): string {
  const manifest: { version: string } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  return manifest.version;
}
