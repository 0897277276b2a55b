import { existsSync } from "node:fs";
import type { Pass } from "../diagnose/baseline/baseline.ts";
import { readPass } from "../diagnose/baseline/read-pass.ts";
import { UsageError } from "../model/usage-error.ts";
import { createSecrets } from "../redact/secrets.ts";
import { digestInFolder } from "../store/digests.ts";
import { findRun } from "./diff.ts";

/** Each is a log, a folder, a bundle, or a run by its folder or its id. */
export async function readBaselines(home: string, given: string[], warn: (message: string) => void): Promise<Pass[]> {
  const read = (path: string): Promise<Pass> => readPass(path, createSecrets(), { warn });
  const passes: Pass[] = [];
  for (const name of new Set(given)) {
    if (existsSync(name)) passes.push(digestInFolder(name)?.lines ?? (await read(name)));
    else if (/^[\da-f-]+$/.test(name)) {
      const { digest, run } = findRun(home, name);
      passes.push(digest.lines ?? (await read(run?.dir ?? name)));
    } else throw new UsageError(`There is no file or folder ${name}. --baseline takes a path, or the id of a run.`);
  }
  return passes;
}
