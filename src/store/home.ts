import { accessSync, constants, existsSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { freeBytes } from "../files/disk-space.ts";
import { makeCommonFolder } from "../files/sharing.ts";
import { codeOf } from "../model/errors.ts";

/** Enough for a run's event log with its reserve, and for the start of its logs. */
const LEAST_BYTES = 1024 * 1024;

/** Why no run can be recorded in this home just now. */
export function homeProblem(home: string): string | undefined {
  try {
    if (existsSync(home)) accessSync(home, constants.W_OK);
    makeCommonFolder(join(home, "runs"));
    rmSync(mkdtempSync(join(home, "runs", ".probe-")), { recursive: true });
    return freeBytes(home) < LEAST_BYTES ? `The disk of ${home} is full` : undefined;
  } catch (error) {
    return describeDiskError(home, error) ?? `${home} cannot be written to (${codeOf(error)})`;
  }
}

/** For an error that says that a disk takes no more. */
export function describeDiskError(home: string, error: unknown): string | undefined {
  const state = { ENOSPC: "full", EDQUOT: "over its quota", EROFS: "read-only" }[codeOf(error) ?? ""];
  return state && `The disk of ${home} is ${state}`;
}

export const MAKE_ROOM = "Make room with `rerack prune`, or set RERACK_HOME to another disk that you can write to.";
