import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { packageFile } from "../files/package-files.ts";

/** The absolute path of a program, by path or on PATH. rerack's own shims are passed over, from any installation. */
export function findProgram(name: string, where: { cwd: string; path: string | undefined }): string | undefined {
  const folders = name.includes("/") ? [""] : (where.path ?? "").split(delimiter);
  const candidates = folders.map((folder) => resolve(where.cwd, folder, name));
  return candidates.find(
    (candidate) => isExecutable(candidate) && (isRerack(name) || !isRerack(realpathSync(candidate))),
  );
}

/** This rerack: the single executable, or else the package's script. */
export function ownProgram(): string {
  return process.getBuiltinModule("node:sea").isSea() ? process.execPath : packageFile("bin/rerack.js");
}

/** For the target of a link. The single executable is known by its name as released, or as `rerack`. */
export function isRerack(path: string): boolean {
  return /^rerack(\.js|-\d[\w.-]*)?$/.test(basename(path)) || path === ownProgram();
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
