import { setMaxListeners } from "node:events";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { createLineMatcher } from "../diagnose/live.ts";
import type { SignatureSet } from "../diagnose/signatures.ts";
import { followFile, sizeOf } from "../files/follow-file.ts";
import { messageOf } from "../model/errors.ts";
import type { FaultEvent, LogTarget, PolledTarget, WatchTarget } from "../model/evidence.ts";
import type { Lab } from "../model/lab.ts";
import { sleep } from "../process/timers.ts";
import { followHost } from "./follow-host.ts";
import { followJournal } from "./follow-journal.ts";
import { followRemoteFile } from "./follow-remote-file.ts";
import { safePart, safePath, uniqueNames } from "./names.ts";
import { createVerdict, type WatchListener } from "./watch-verdict.ts";
import { positionFile, WatchedLog } from "./watched-log.ts";

const LONGEST_WAIT_FOR_HOSTS = 5;

interface WatchOrder extends WatchListener {
  lab: Lab;
  targets: WatchTarget[];
  /** The step's folder, beside those of the attempt's other steps. */
  dir: string;
  signatures: SignatureSet;
}

export interface Watch {
  /** The hosts' files have been measured, or the hosts do not answer. What is written after this is sure to count. */
  ready: Promise<void>;
  stop(): Promise<void>;
}

/** Follows logs during a step, saves them, and says when the step is lost. */
export function startWatch(order: WatchOrder): Watch {
  const { lab, targets, dir, signatures, onWarning } = order;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  const judge = createVerdict(lab.plan.watch, order, signal);
  const claim = uniqueNames();
  const refusing = new Set<string>();
  const placed: Promise<void>[] = [];

  function open(target: LogTarget): WatchedLog {
    const isCopied = !("localFile" in target) || relative(dir, target.localFile).startsWith("..");
    const name = claim(isCopied || !("localFile" in target) ? nameOf(target) : relative(dir, target.localFile));
    const host = "host" in target ? target.host.name : undefined;
    const matcher = createLineMatcher(signatures);
    let line = 0;
    const since = "journalUnits" in target ? journalStart(dir, name) : Date.now();
    const faults = new Set<string>();
    return new WatchedLog({ dir, name, isCopied }, since, {
      onLine(text) {
        for (const event of matcher.feed({ file: name, line: ++line, text, host })) {
          if (event.type === "matched") faults.add(event.finding.id);
          judge(name, event);
        }
      },
      // What failed in one boot says nothing of the next.
      onNewSource() {
        if ("journalUnits" in target) for (const id of faults) judge(name, { type: "cleared", id });
      },
    });
  }

  async function watch(target: WatchTarget): Promise<void> {
    if ("look" in target) return poll(target, (event) => judge(target.name, event), signal);
    const log = open(target);
    if ("localFile" in target) return followLocal(target.localFile, log, signal);
    const { host } = target;
    if (lab.offline && !host.local) return;
    let onPlaced = (): void => {};
    const isPlaced = new Promise<void>((resolve) => {
      onPlaced = resolve;
    });
    if ("file" in target) placed.push(isPlaced);
    const follow = "file" in target ? followRemoteFile(target.file) : followJournal(target.journalUnits, target.onlyIf);
    const onRefused = ({ message }: Error): void => {
      if (!refusing.has(host.name)) onWarning(`Cannot watch the logs of ${host.name} yet: ${message}`);
      refusing.add(host.name);
    };
    await log.replay();
    await followHost({ ssh: lab.ssh, host, log, follow, signal, onPlaced, onRefused });
  }

  const watching = targets.map((target) =>
    watch(target).catch((error) => onWarning(`Cannot watch ${nameOf(target)}: ${messageOf(error)}`)),
  );
  return {
    ready: Promise.race([Promise.all(placed), sleep(LONGEST_WAIT_FOR_HOSTS, signal)]).then(() => {}),
    async stop() {
      stopping.abort();
      await Promise.all(watching);
    },
  };
}

function nameOf(target: WatchTarget): string {
  if ("look" in target) return target.name;
  if ("localFile" in target) return `watched/${safePart(basename(target.localFile))}`;
  return `watched/${safePart(target.host.name)}/${"file" in target ? `files/${safePath(target.file)}` : "journal.log"}`;
}

/** The attempt's start. But what an earlier step has judged must not end a later one, such as its repeat. */
function journalStart(dir: string, name: string): number {
  const steps = dirname(dir);
  const wasWatched = readdirSync(steps).some((step) => existsSync(positionFile(join(steps, step), name)));
  return (!wasWatched && statSync(steps).birthtimeMs) || Date.now();
}

async function poll(target: PolledTarget, judge: (event: FaultEvent) => void, signal: AbortSignal): Promise<void> {
  let before: string[] = [];
  while (!signal.aborted) {
    const faults = await target.look(signal);
    const now = faults.map(({ finding }) => finding.id);
    for (const id of before.filter((one) => !now.includes(one))) judge({ type: "cleared", id });
    for (const fault of faults) judge({ type: "matched", ...fault });
    before = now;
    await sleep(target.everySeconds, signal);
  }
}

async function followLocal(path: string, log: WatchedLog, signal: AbortSignal): Promise<void> {
  let offset = log.position.offset ?? sizeOf(path);
  log.append(Buffer.alloc(0), { offset });
  await log.replay();
  const follower = followFile(path, offset, (chunk) => {
    // A file that has shrunk is read from its start.
    offset = (sizeOf(path) < offset + chunk.length ? 0 : offset) + chunk.length;
    log.append(chunk, { offset });
  });
  await sleep(Number.POSITIVE_INFINITY, signal);
  await follower.stop();
}
