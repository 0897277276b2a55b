// The inputs of a run as redacted texts, by name.

import { existsSync, readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { readSmallFile } from "../files/small-file.ts";
import { quoteCommand } from "../formats/text.ts";
import type { Facts } from "../model/digest.ts";
import type { Lab } from "../model/lab.ts";
import { allSteps } from "../model/plan.ts";
import type { RunState } from "../model/run-state.ts";

const LARGEST_BYTES = 256 * 1024;
/** An argument such as `site.yml`, `-e@vars.yml` or `--inventory=hosts`. */
const INPUT_FILE = /^(?:--[\w-]+=|-[ie])?@?(.*(?:\.(?:ya?ml|ini|json|cfg|toml|sh|py)|inventory|hosts))$/;

export function configsOf(run: RunState, { plan, secrets }: Lab): Facts {
  const facts = new Map<string, string>();
  const add = (name: string, file: string, shown = (text: string): string => text): void => {
    const text = facts.has(name) ? undefined : readSmallFile(file, LARGEST_BYTES);
    if (text !== undefined) facts.set(name, shown(secrets.redact(text)));
  };
  const steps = allSteps(plan);
  const planFiles = [plan.file, ...[...plan.hosts, ...steps].map(({ place }) => place?.file)];
  for (const file of new Set(planFiles)) if (file) add(relative(plan.dir, resolve(file)), file);
  // An installer's step saves the configs that the installer deletes.
  for (const { dir } of run.attempts.at(-1)?.steps ?? []) {
    const saved = join(run.dir, dir, "configs");
    for (const name of existsSync(saved) ? readdirSync(saved) : [])
      if (name.endsWith(".yaml")) add(name, join(saved, name));
  }
  const words = steps.flatMap(({ config }) => Object.values(config ?? {}).flat());
  const texts = words.filter((word) => typeof word === "string");
  if (plan.wrapped) facts.set("arguments", secrets.redact(quoteCommand(texts)));
  // These may hold secrets that rerack does not know, so only that they changed is kept.
  for (const name of new Set(texts.flatMap((word) => INPUT_FILE.exec(word)?.[1] ?? [])))
    add(secrets.redact(name), resolve(plan.dir, name), fingerprintOf);
  return Object.fromEntries(facts);
}

function fingerprintOf(text: string): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(text.replaceAll("\r\n", "\n"));
  return `content ${hash.digest("hex").slice(0, 6)}`;
}
