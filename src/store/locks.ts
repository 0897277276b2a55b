import { randomInt } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "../files/json-file.ts";
import type { ProcessIdentity } from "../model/event.ts";
import { identityOf, isAlive } from "../process/process-tree.ts";
import { sleep } from "../process/timers.ts";
import { foldRun, hasLiveTool } from "./runs.ts";

const TRIES = 4;

interface Claim {
  /** The run or loop, its name and its folder. */
  id: string;
  name: string;
  dir: string;
  /** What is locked, each with the name that people know it by. */
  keys: Record<string, string>;
}

interface HeldClaim extends Claim {
  owner: ProcessIdentity;
}

export interface Conflict {
  holder: HeldClaim;
  /** The names of what both want. */
  contested: string[];
}

type Locking = { release(): void } | Conflict;

/**
 * Writes a claim, then looks for rivals, and withdraws if there is one. Two that do so at once both withdraw, and try
 * again after different pauses. No file is ever shared, so taking over from a dead owner cannot race.
 */
export async function lock(home: string, claim: Claim): Promise<Locking> {
  const dir = join(home, "locks");
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const file = join(dir, `${claim.id}.${process.pid}.json`);
  const release = (): void => {
    try {
      rmSync(file, { force: true });
    } catch {
      // On a disk that has turned read-only, the claim lapses with this process.
    }
  };
  for (let tried = 1; ; tried++) {
    writeJson(file, { ...claim, owner: identityOf(process.pid) });
    const conflict = findConflict(dir, file, claim);
    if (!conflict) return { release };
    release();
    if (tried === TRIES) return conflict;
    await sleep(randomInt(10, 150) / 1000);
  }
}

function findConflict(dir: string, ownFile: string, claim: Claim): Conflict | undefined {
  for (const file of readdirSync(dir).map((name) => join(dir, name))) {
    const holder = file === ownFile ? undefined : readJson<HeldClaim>(file);
    if (!(holder ? stillHolds(holder, claim) : isWriterAlive(file))) rmSync(file, { force: true });
    else if (holder) {
      const contested = Object.entries(claim.keys).filter(([key]) => key in holder.keys);
      if (contested.length > 0) return { holder, contested: [...new Set(contested.map(([, name]) => name))] };
    }
  }
  return undefined;
}

/** A run's locks hold while its tool lives, against everyone but the process that resumes that same run. */
function stillHolds(holder: HeldClaim, claim: Claim): boolean {
  if (isAlive(holder.owner)) return true;
  const run = holder.id === claim.id ? undefined : foldRun(holder.dir);
  return run !== undefined && hasLiveTool(run);
}

/** For a claim that cannot be read: it is being written, or its writer died half-way. */
function isWriterAlive(file: string): boolean {
  const pid = Number(/\.(\d+)\.json/.exec(file)?.[1]);
  return identityOf(pid).startTime !== "";
}
