import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeReadable } from "../files/json-file.ts";
import { makeCommonFolder } from "../files/sharing.ts";
import type { Keys } from "./locks/claim.ts";

/** Release 0.1.0 kept only the first. */
interface Use {
  runId: string;
  earlierRunId?: string;
  plan?: string;
  key?: string;
  host?: string;
}

/** Notes, for each of a run's lock keys, that this run is the last to have worked on it. */
export function noteUse(home: string, keys: Keys, { id, name }: { id: string; name: string }): void {
  makeCommonFolder(join(home, "last-use"));
  for (const [key, host] of Object.entries(keys)) {
    const last = readJson<Use>(fileOf(home, key));
    const earlierRunId = last?.runId === id ? last.earlierRunId : last?.runId;
    // A plan without hosts has its values in the key, and they may be secret.
    const named = key.startsWith("plan ") ? {} : { plan: name, key, host };
    writeReadable(fileOf(home, key), JSON.stringify({ runId: id, earlierRunId, ...named } satisfies Use));
  }
}

/** Another run than `runId` that was the last to work on some of these keys, with their names. */
export function otherUse(home: string, keys: Keys, runId: string): { runId: string; names: string[] } | undefined {
  const uses = Object.entries(keys).flatMap(([key, name]) => {
    const last = readJson<Use>(fileOf(home, key))?.runId;
    return last === undefined || last === runId ? [] : [{ runId: last, name }];
  });
  return uses[0] && { runId: uses[0].runId, names: [...new Set(uses.map(({ name }) => name))] };
}

/** The ids of the latest runs on these keys, newest first. */
export function lastUse(home: string, keys: Keys): string[] {
  const uses = Object.keys(keys).flatMap((key) => readJson<Use>(fileOf(home, key)) ?? []);
  const ids = uses.flatMap(({ runId, earlierRunId }) => (earlierRunId ? [runId, earlierRunId] : [runId]));
  return [...new Set(ids)].sort().reverse();
}

/** Every host that a run in this home has worked on, by the plan that did so last. */
export function usedHosts(home: string): { name: string; keys: Keys }[] {
  const dir = join(home, "last-use");
  const uses = (existsSync(dir) ? readdirSync(dir) : []).flatMap((file) => readJson<Use>(join(dir, file)) ?? []);
  const byRun = new Map<string, { name: string; keys: Keys }>();
  for (const { runId, plan, key, host } of uses) {
    if (!plan || !key || !host) continue;
    const hosts = byRun.get(runId) ?? { name: plan, keys: {} };
    hosts.keys[key] = host;
    byRun.set(runId, hosts);
  }
  return [...byRun.values()];
}

function fileOf(home: string, key: string): string {
  return join(home, "last-use", `${createHash("sha256").update(key).digest("hex").slice(0, 32)}.json`);
}
