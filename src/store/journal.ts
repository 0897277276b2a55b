import { closeSync, fchmodSync, fsyncSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { readTail } from "../files/follow-file.ts";
import { readableMode } from "../files/sharing.ts";
import { now } from "../model/clock.ts";
import { codeOf } from "../model/errors.ts";
import type { ProcessIdentity } from "../model/event.ts";
import { EVENT_VERSION } from "../model/event.ts";
import { UsageError } from "../model/usage-error.ts";
import { isStillWriting, startHeartbeat } from "./heartbeat.ts";

export const EVENTS_FILE = "events.jsonl";
const RESERVE_FILE = ".reserve";
const RESERVE_BYTES = 256 * 1024;

/** An append-only file of JSON lines that goes on through a full or failing disk. */
export class Journal {
  readonly #descriptor: number;
  readonly #reserve: string;
  readonly #endHeartbeat: () => void;
  #unwritten = Buffer.alloc(0);

  constructor(path: string) {
    this.#reserve = join(dirname(path), RESERVE_FILE);
    this.#descriptor = openSync(path, "a", 0o600);
    if (readableMode(dirname(path)) !== 0o600) fchmodSync(this.#descriptor, 0o644);
    this.#endHeartbeat = startHeartbeat(this.#descriptor);
    // A line torn by a crash must not swallow the next one.
    if (![undefined, 10].includes(readTail(path, 1)[0])) this.#unwritten = Buffer.from("\n");
    try {
      writeFileSync(this.#reserve, Buffer.alloc(RESERVE_BYTES));
    } catch {
      this.#releaseReserve();
    }
  }

  /** A durable entry survives a power cut. What a full disk refuses is written with a later entry. */
  append(entry: object, durable: boolean): void {
    this.#unwritten = Buffer.concat([this.#unwritten, Buffer.from(`${JSON.stringify(entry)}\n`)]);
    if (!this.#flush(durable)) {
      this.#releaseReserve();
      this.#flush(durable);
    }
  }

  close(): void {
    this.#endHeartbeat();
    this.#releaseReserve();
    this.#flush(false);
    closeSync(this.#descriptor);
  }

  #releaseReserve(): void {
    try {
      rmSync(this.#reserve, { force: true });
    } catch {
      // The disk has turned read-only.
    }
  }

  #flush(durable: boolean): boolean {
    try {
      while (this.#unwritten.length > 0) {
        this.#unwritten = this.#unwritten.subarray(writeSync(this.#descriptor, this.#unwritten));
      }
      if (durable) fsyncSync(this.#descriptor);
      return true;
    } catch (error) {
      if (["ENOSPC", "EDQUOT", "EROFS", "EIO"].includes(codeOf(error) ?? "")) return false;
      throw error;
    }
  }
}

export interface Entry {
  v: number;
  at: string;
  type: string;
}

export function stamp<Body extends { type: string }>(body: Body): Body & Entry {
  return { v: EVENT_VERSION, at: new Date(now()).toISOString(), ...body };
}

/** Undefined for a torn or damaged line. */
export function parseEntry<Known extends Entry>(line: string): Known | undefined {
  let entry: Known | null;
  try {
    entry = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (typeof entry?.type !== "string" || typeof entry.at !== "string") return undefined;
  if (entry.v > EVENT_VERSION) throw new UsageError("A newer rerack wrote this run. Upgrade rerack to open it.");
  return entry;
}

/** One that is not there, or that is private to another user, is empty. */
export function readJournal<Known extends Entry>(path: string): Known[] {
  try {
    return readFileSync(path, "utf8")
      .split("\n")
      .flatMap((line) => parseEntry<Known>(line) ?? []);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EACCES"].includes(codeOf(error) ?? "")) return [];
    throw error;
  }
}

/** Whether the process that a run or a loop belongs to is still there, on this machine or another. */
export function isOwnerAtWork({ owner, dir }: { owner: ProcessIdentity; dir: string }): boolean {
  return isStillWriting(owner, join(dir, EVENTS_FILE));
}
