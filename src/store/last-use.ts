import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";

/** Notes, for each of a run's lock keys, that this run is the last to have worked on it. */
export function noteUse(home: string, keys: Record<string, string>, runId: string): void {
  mkdirSync(join(home, "last-use"), { recursive: true, mode: 0o700 });
  for (const key of Object.keys(keys)) writeJson(fileOf(home, key), { runId });
}

/** Another run than `runId` that was the last to work on some of these keys, with their names. */
export function otherUse(
  home: string,
  keys: Record<string, string>,
  runId: string,
): { runId: string; names: string[] } | undefined {
  const uses = Object.entries(keys).flatMap(([key, name]) => {
    const last = readJson<{ runId: string }>(fileOf(home, key))?.runId;
    return last === undefined || last === runId ? [] : [{ runId: last, name }];
  });
  return uses[0] && { runId: uses[0].runId, names: [...new Set(uses.map(({ name }) => name))] };
}

function fileOf(home: string, key: string): string {
  return join(home, "last-use", `${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`);
}
