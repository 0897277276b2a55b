import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../../../files/json-file.ts";
import { makeCommonFolder, privateFolder } from "../../../files/sharing.ts";
import type { Lab } from "../../../model/lab.ts";
import type { Release } from "../../../model/plan.ts";

/** Of each shelf, these many are kept, and whatever else was used within the time. */
const KEPT = { tools: 8, isos: 3, "wipe-images": 3, downloads: 0, names: 1000 };
const KEPT_MS = 24 * 3600 * 1000;

type Shelf = keyof typeof KEPT;

/** The place of what these words name. It counts as used now. */
export function cachePath({ home }: Lab, shelf: Shelf, ...key: string[]): string {
  makeCommonFolder(home);
  const dir = join(privateFolder(home, "cache"), shelf);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const path = join(dir, createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 32));
  if (existsSync(path)) utimesSync(path, new Date(), new Date());
  return path;
}

/** Has `fill` make a folder, unless it is there. It gets its name only when it is whole. */
export async function cachedFolder(path: string, fill: (draft: string) => Promise<void>): Promise<string> {
  if (existsSync(path)) return path;
  const draft = mkdtempSync(`${path}.draft-`);
  try {
    await fill(draft);
    // Another run may have been quicker.
    if (!existsSync(path)) renameSync(draft, path);
    return path;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** A name that always means the same build is looked up only once. */
export async function rememberedRelease(lab: Lab, key: string[], lookUp: () => Promise<Release>): Promise<Release> {
  const file = cachePath(lab, "names", ...key);
  const release = readJson<Release>(file) ?? (await lookUp());
  writeJson(file, release);
  return release;
}

export function pruneCache({ home }: Lab): void {
  for (const [shelf, kept] of Object.entries(KEPT)) {
    const dir = join(privateFolder(home, "cache"), shelf);
    const entries = (existsSync(dir) ? readdirSync(dir) : [])
      .map((name) => ({
        path: join(dir, name),
        usedAt: statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
      }))
      .sort((one, other) => other.usedAt - one.usedAt);
    for (const { path, usedAt } of entries.slice(kept))
      if (Date.now() - usedAt > KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}
