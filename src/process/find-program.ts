import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";

/** The absolute path of a program, by path or on PATH. rerack's own shims are passed over, from any installation. */
export function findProgram(name: string, where: { cwd: string; path: string | undefined }): string | undefined {
  const folders = name.includes("/") ? [""] : (where.path ?? "").split(delimiter);
  const candidates = folders.map((folder) => resolve(where.cwd, folder, name));
  return candidates.find(
    (candidate) => isExecutable(candidate) && (basename(name) === "rerack" || !isRerack(candidate)),
  );
}

export function isRerack(path: string): boolean {
  return basename(realpathSync(path)) === "rerack.js";
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
