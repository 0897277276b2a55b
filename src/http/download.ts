import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { sizeOf } from "../files/follow-file.ts";
import { codeOf } from "../model/errors.ts";
import { ownIdentity } from "../process/presence.ts";
import { identityOf } from "../process/process-tree.ts";
import { sleep } from "../process/timers.ts";
import { httpRequest } from "./client.ts";
import type { Route } from "./route.ts";

const TRIES_WITHOUT_PROGRESS = 4;
const SILENT_MS = 60_000;

export interface Download {
  url: URL;
  sha256: string;
  /** Appears only when it is whole and right. */
  file: string;
  route: Route;
  signal: AbortSignal;
  onProgress(bytes: number, total: number | undefined): void;
}

/** The server answered, but not with the file. Another try will not help. */
export class DownloadRefused extends Error {}

const inUse = new Set<string>();

/** Goes on where a broken connection, or a killed process, left off. */
export async function download(order: Download): Promise<void> {
  const part = claimPart(order.file);
  try {
    const isResumed = sizeOf(part) > 0;
    await fill(part, order);
    if (isResumed && (await sha256Of(part)) !== order.sha256) {
      rmSync(part);
      await fill(part, order);
    }
    const found = await sha256Of(part);
    if (found === order.sha256) return renameSync(part, order.file);
    rmSync(part);
    throw new DownloadRefused(`its checksum is ${found}, not the listed ${order.sha256}`);
  } finally {
    inUse.delete(part);
  }
}

/** Each download has a part of its own, and takes over one whose process is gone. */
function claimPart(file: string): string {
  const { pid, bootId, pidSpace } = ownIdentity();
  // Containers on one volume have the same pids.
  const place = `${file}.part-${createHash("sha256").update(`${bootId} ${pidSpace}`).digest("hex").slice(0, 8)}`;
  let number = 0;
  while (inUse.has(`${place}-${pid}-${number}`)) number += 1;
  const part = `${place}-${pid}-${number}`;
  inUse.add(part);
  for (const name of readdirSync(dirname(file)).filter((one) => one.startsWith(`${basename(file)}.part-`))) {
    try {
      const isAtWork = name.startsWith(basename(place))
        ? identityOf(Number(name.split("-").at(-2))).startTime !== ""
        : Date.now() - statSync(join(dirname(file), name)).mtimeMs < 2 * SILENT_MS;
      if (isAtWork) continue;
      renameSync(join(dirname(file), name), part);
      break;
    } catch {
      // Another process was quicker.
    }
  }
  return part;
}

async function fill(part: string, order: Download): Promise<void> {
  for (let vainTries = 1, most = sizeOf(part); ; vainTries++) {
    try {
      return await fetchRest(part, order);
    } catch (error) {
      if (sizeOf(part) > most) [vainTries, most] = [0, sizeOf(part)];
      const isHopeless = error instanceof DownloadRefused || codeOf(error) === "ENOSPC" || order.signal.aborted;
      if (isHopeless || vainTries >= TRIES_WITHOUT_PROGRESS) throw error;
      await sleep(vainTries, order.signal);
    }
  }
}

async function fetchRest(part: string, { url, route, signal, onProgress }: Download): Promise<void> {
  const had = sizeOf(part);
  const ending = new AbortController();
  const end = (): void => ending.abort(new Error("it stopped answering"));
  const silence = setTimeout(end, SILENT_MS);
  signal.addEventListener("abort", end);
  try {
    signal.throwIfAborted();
    const request = { headers: had > 0 ? { range: `bytes=${had}-` } : undefined, redirects: 5, signal: ending.signal };
    const { status, headers, body } = await httpRequest(url, request, route);
    if (status !== 200 && status !== 206) {
      body.destroy();
      if (status === 416 && had > 0) return;
      throw new (status >= 500 || status === 429 ? Error : DownloadRefused)(`it answers with HTTP status ${status}`);
    }
    let bytes = status === 206 ? had : 0;
    const total = bytes + Number(headers["content-length"]) || undefined;
    body.on("data", (chunk: Buffer) => {
      silence.refresh();
      bytes += chunk.length;
      onProgress(bytes, total);
    });
    await pipeline(body, createWriteStream(part, { flags: status === 206 ? "a" : "w" }));
  } finally {
    clearTimeout(silence);
    signal.removeEventListener("abort", end);
  }
}

async function sha256Of(file: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file, { highWaterMark: 1024 * 1024 })) hash.update(chunk);
  return hash.digest("hex");
}
