import { existsSync, lstatSync, readdirSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";

/** On the filesystem where `path` is, or will be. */
export function freeBytes(path: string): number {
  if (!existsSync(path)) return freeBytes(dirname(path));
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

/** What a file or folder takes on disk. Links are not followed, and what cannot be read counts as nothing. */
export function usedBytes(path: string): number {
  try {
    const stat = lstatSync(path);
    const inside = stat.isDirectory() ? readdirSync(path) : [];
    return inside.reduce((sum, name) => sum + usedBytes(join(path, name)), stat.blocks * 512);
  } catch {
    return 0;
  }
}
