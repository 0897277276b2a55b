// A run's digest is in its folder. That of a pass is also kept by its plan, where retention does not reach.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeReadable } from "../files/json-file.ts";
import { makeCommonFolder } from "../files/sharing.ts";
import type { RunDigest } from "../model/digest.ts";
import { planKey } from "./summaries.ts";

type OfPlan = Parameters<typeof planKey>[0];

const ENDING = ".json.gz";
const IN_RUN_FOLDER = `.digest${ENDING}`;
/** Of each plan. */
const KEPT_PASSES = 200;

export function saveDigest(home: string, run: OfPlan & { dir: string }, digest: RunDigest): void {
  const packed = gzipSync(JSON.stringify(digest));
  writeReadable(join(run.dir, IN_RUN_FOLDER), packed);
  if (digest.status !== "passed") return;
  const dir = folderOfPlan(home, run);
  makeCommonFolder(dir);
  writeReadable(join(dir, digest.id + ENDING), packed);
  for (const name of namesIn(dir).slice(KEPT_PASSES)) rmSync(join(dir, name), { force: true });
}

export function digestInFolder(runDir: string): RunDigest | undefined {
  return readDigest(join(runDir, IN_RUN_FOLDER));
}

/** Newest first, and read only as far as the caller goes. */
export function* passesOf(home: string, plan: OfPlan): Generator<RunDigest> {
  const dir = folderOfPlan(home, plan);
  for (const name of namesIn(dir)) {
    const digest = readDigest(join(dir, name));
    if (digest) yield digest;
  }
}

/** By the start or the end of the run's id, where that fits only one. */
export function findPass(home: string, id: string): RunDigest | undefined {
  const top = join(home, "digests");
  const fits = (name: string): boolean => name.startsWith(id) || name.endsWith(id + ENDING);
  const files = namesIn(top).flatMap((plan) =>
    namesIn(join(top, plan))
      .filter(fits)
      .map((name) => join(top, plan, name)),
  );
  return id !== "" && files.length === 1 ? readDigest(files[0] as string) : undefined;
}

function folderOfPlan(home: string, plan: OfPlan): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(planKey(plan));
  return join(home, "digests", hash.digest("hex").slice(0, 16));
}

function namesIn(dir: string): string[] {
  try {
    const names = readdirSync(dir).filter((name) => !name.endsWith(".tmp"));
    return names.sort().reverse();
  } catch {
    return [];
  }
}

/** Undefined if it is missing or damaged. */
function readDigest(file: string): RunDigest | undefined {
  try {
    return JSON.parse(gunzipSync(readFileSync(file)).toString());
  } catch {
    return undefined;
  }
}
