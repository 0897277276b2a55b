import { chmodSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { readableMode } from "./sharing.ts";

/** For files that rerack wrote itself. Undefined if it is missing or damaged. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

export function writeJson(path: string, value: unknown): void {
  writeWhole(path, JSON.stringify(value), 0o600);
}

/** For content without secrets: whoever may look into its folder may read it, whatever the umask. */
export function writeReadable(path: string, content: string | Buffer): void {
  writeWhole(path, content, readableMode(dirname(path)));
}

/** A reader sees the old file or the new one, never half of one. */
export function writeWhole(path: string, content: string | Buffer, mode?: number): void {
  // Containers on one volume have the same pids.
  const draft = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(draft, content, { mode: mode ?? 0o644 });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
