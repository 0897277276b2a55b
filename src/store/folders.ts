import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isOwn, isShared, makeCommonFolder } from "../files/sharing.ts";
import { codeOf } from "../model/errors.ts";
import { UsageError } from "../model/usage-error.ts";
import { homeProblem, MAKE_ROOM } from "./home.ts";

export type Shelf = "runs" | "loops" | "collections";

export const BUNDLE_FILE = "bundle.tar.gz";
/** Private, and never bundled: the arguments are kept as they were given. */
export const INVOCATION_FILE = ".launch.json";
export const REPORT_FILE = "report.html";
export const JUNIT_FILE = "junit.xml";

let lastIdTime = 0;

/**
 * Sorts by time: `20260131-224501-123abcd`, in UTC, with milliseconds and four random characters. Where the clock has
 * been set back, it follows the home's latest id, so the order of ids is always the order of runs.
 */
export function newId(home?: string): string {
  const latest = (["runs", "loops"] as const).map((shelf) => (home ? timeOf(listIds(home, shelf).find(timeOf)) : 0));
  lastIdTime = Math.max(Date.now(), ...[lastIdTime, ...latest].map((time) => time + 1));
  const time = new Date(lastIdTime).toISOString().replace(/[-:Z]/g, "").replace(/[T.]/g, "-");
  return `${time}${crypto.randomUUID().slice(0, 4)}`;
}

function timeOf(id = ""): number {
  const [, date, time, milliseconds] = /^(\d{8})-(\d{6})-(\d{3})/.exec(id) ?? [];
  return (
    Date.parse(`${date?.replace(/(....)(..)/, "$1-$2-")}T${time?.replace(/(..)(..)/, "$1:$2:")}.${milliseconds}Z`) || 0
  );
}

export function folderOf(home: string, shelf: Shelf, id: string): string {
  return join(home, shelf, id);
}

export function createFolder(home: string, shelf: Shelf, id: string): string {
  const dir = folderOf(home, shelf, id);
  try {
    makeCommonFolder(dirname(dir));
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // The group reads a run's record and reports. What is raw lies in private files and folders below.
    if (shelf !== "collections" && isShared(dirname(dir))) chmodSync(dir, 0o2750);
  } catch (error) {
    throw new UsageError(
      `Cannot create ${dir} (${codeOf(error)}). ${homeProblem(home) ?? "Its disk took no more"}. ${MAKE_ROOM}`,
    );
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

/** For what needs a run's or a loop's private files, or changes its folder. */
export function requireOwn({ id, dir }: { id: string; dir: string }, what: string): void {
  if (!isOwn(dir)) throw new UsageError(`${id} is another user's, and only that user can ${what}.`);
}
