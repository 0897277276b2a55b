import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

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

/** A reader sees the old file or the new one, never half of one. */
export function writeWhole(path: string, content: string | Buffer, mode = 0o644): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
