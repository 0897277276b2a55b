import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../model/errors.ts";
import { UsageError } from "../model/usage-error.ts";

export type Shelf = "runs" | "loops" | "collections";

export const BUNDLE_FILE = "bundle.tar.gz";
export const REPORT_FILE = "report.html";
export const JUNIT_FILE = "junit.xml";

let lastIdTime = 0;

/** Sorts by time: `20260131-224501-123abcd`, in UTC, with milliseconds and four random characters. */
export function newId(): string {
  lastIdTime = Math.max(Date.now(), lastIdTime + 1);
  const time = new Date(lastIdTime).toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
  return `${time}${randomBytes(2).toString("hex")}`;
}

export function folderOf(home: string, shelf: Shelf, id: string): string {
  return join(home, shelf, id);
}

export function createFolder(home: string, shelf: Shelf, id: string): string {
  const dir = folderOf(home, shelf, id);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
  } catch (error) {
    const fix =
      codeOf(error) === "ENOSPC"
        ? "Make room with `rerack prune`, or set RERACK_HOME to a larger disk."
        : "Set RERACK_HOME to a folder that you can write to.";
    throw new UsageError(`Cannot create ${dir} (${codeOf(error)}). ${fix}`);
  }
  return dir;
}

/** The site's own folders of signatures: the one in `RERACK_HOME`, if it is there, and those that were named. */
export function signatureDirs(home: string, named: string[] = []): string[] {
  return [...[join(home, "signatures")].filter((dir) => existsSync(dir)), ...named];
}

/** Newest first. */
export function listIds(home: string, shelf: Shelf): string[] {
  try {
    const names = readdirSync(join(home, shelf));
    return names
      .filter((name) => !name.startsWith("."))
      .sort()
      .reverse();
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw new UsageError(`Cannot read ${join(home, shelf)} (${codeOf(error)}). Check RERACK_HOME and its permissions.`);
  }
}
