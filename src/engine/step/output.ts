import { join } from "node:path";
import { endOfGap } from "../../files/capped-log.ts";
import { type Follower, followFile, readTail, sizeOf } from "../../files/follow-file.ts";
import type { OutputStream } from "../../model/step.ts";
import { sleep } from "../../process/timers.ts";
import type { Run } from "../run/run.ts";

const STREAMS = ["stdout", "stderr"] as const;
const RELAY_SECONDS = 0.03;
const PROMPT_BYTES = 2000;
const PROMPT_IDLE_MS = 2000;

type Receiver = (stream: OutputStream, chunk: Buffer) => void | Promise<void>;

const readers = new Map<Follower, string>();

export function logOf(stepDir: string, stream: OutputStream): string {
  return join(stepDir, `${stream}.log`);
}

export function followOutput(
  stepDir: string,
  receive: Receiver,
  offsetOf: (log: string) => number = () => 0,
): Follower {
  const followers = STREAMS.map((stream) => {
    const log = logOf(stepDir, stream);
    const follower = followFile(log, Math.max(offsetOf(log), endOfGap(log)), (chunk) => receive(stream, chunk));
    readers.set(follower, log);
    return follower;
  });
  return {
    async stop() {
      await Promise.all(followers.map((follower) => follower.stop().finally(() => readers.delete(follower))));
    },
  };
}

/** How far all who follow this log have read it. */
export function readUpTo(log: string): number {
  return Math.min(...[...readers].flatMap(([follower, path]) => (path === log ? (follower.position?.() ?? []) : [])));
}

export async function awaitReaders(stepDir: string, signal: AbortSignal): Promise<void> {
  // The last bytes may still be in the relays.
  await sleep(RELAY_SECONDS, signal);
  for (const log of STREAMS.map((stream) => logOf(stepDir, stream))) {
    const size = sizeOf(log);
    while (readUpTo(log) < size && !signal.aborted) await sleep(RELAY_SECONDS, signal);
  }
}

/** Passes a step's output to the listeners that want it, with the secrets in stderr masked. */
export function passOutputOn(run: Run, stepDir: string): Follower {
  const takers = run.settings.listeners.filter((listener) => listener.onOutput);
  if (takers.length === 0) return { stop: async () => {} };
  const masker = run.lab.secrets.createMasker();
  const send: Receiver = async (stream, chunk) => {
    if (chunk.length > 0) for (const taker of takers) await taker.onOutput?.(stream, chunk);
  };
  let idle: NodeJS.Timeout | undefined;
  const follower = followOutput(stepDir, async (stream, chunk) => {
    if (stream === "stdout") return send(stream, chunk);
    clearTimeout(idle);
    await run.configsRead;
    await send(stream, masker.push(Buffer.from(chunk)));
    // The masker holds back a last word that could start a secret, and a person must see all of a prompt.
    if (run.lab.attended) idle = setTimeout(() => send(stream, masker.flush()), PROMPT_IDLE_MS);
  });
  return {
    async stop() {
      await follower.stop();
      clearTimeout(idle);
      await send("stderr", masker.flush());
    },
  };
}

/** Has the listeners step aside for the tool's prompt. Returns the way back. */
export async function lendTerminal(run: Run, stepDir: string): Promise<() => Promise<void>> {
  const returns = await Promise.all(run.settings.listeners.map((listener) => listener.lendTerminal?.()));
  const show: Receiver = (_, chunk) => {
    for (const listener of run.settings.listeners) listener.onPrompt?.(Buffer.from(chunk));
  };
  const echo = followOutput(stepDir, show, promptStart);
  return async () => {
    await echo.stop();
    for (const giveBack of returns) giveBack?.();
  };
}

/** The prompt may already be written: it is the unfinished last line, if there is one. */
function promptStart(log: string): number {
  const tail = readTail(log, PROMPT_BYTES);
  return sizeOf(log) - tail.length + tail.lastIndexOf(10) + 1;
}
