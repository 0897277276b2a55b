import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cutLog, freeMiddle } from "../../files/capped-log.ts";
import { freeBytes } from "../../files/disk-space.ts";
import { sizeOf } from "../../files/follow-file.ts";
import { formatDuration } from "../../formats/units.ts";
import { now } from "../../model/clock.ts";
import { sleep } from "../../process/timers.ts";
import type { Run } from "../run/run.ts";
import { logOf, readUpTo } from "./output.ts";

const EVERY_SECONDS = 0.5;
const FULL_BYTES = 64 * 1024;

/**
 * Keeps a step's logs within their size, and says when their disk is full or the step has fallen silent. Returns the
 * way to stop, for when nothing reads the logs any more.
 */
export function tendLogs(run: Run): () => Promise<void> {
  const { execution, stepDir } = run;
  const { collect, watch } = run.lab.plan;
  const over = new AbortController();
  let heard = { bytes: 0, at: now(), isReported: false };
  let isFull = false;

  function listen(logs: string[]): void {
    const bytes = logs.reduce((sum, log) => sum + sizeOf(log), 0);
    const advancedAt = Date.parse(execution.advancedAt);
    if (bytes !== heard.bytes || advancedAt > heard.at) heard = { bytes, at: now(), isReported: false };
    const seconds = (now() - heard.at) / 1000;
    if (heard.isReported || seconds < watch.stalledAfterSeconds) return;
    heard.isReported = true;
    run.record({ type: "step-stalled", silence: formatDuration(seconds) });
  }

  function mindDisk(): void {
    if (isFull || freeBytes(stepDir) >= FULL_BYTES) return;
    isFull = true;
    const message = `The disk of ${run.lab.home} is full. The step goes on, but its output is lost until there is room.`;
    run.record({ type: "warning", message });
  }

  async function tend(): Promise<void> {
    for (await sleep(EVERY_SECONDS, over.signal); !over.signal.aborted; await sleep(EVERY_SECONDS, over.signal)) {
      const logs = logsIn(stepDir);
      listen(logs);
      mindDisk();
      for (const log of logs) await freeMiddle(log, collect.maxLogBytes, readUpTo(log)).catch(() => {});
    }
  }

  // Trouble with a log is no reason to fail its step.
  const tending = tend().catch(() => {});
  return () => {
    over.abort();
    return tending
      .then(() => {
        for (const log of logsIn(stepDir)) cutLog(log, collect.maxLogBytes);
      })
      .catch(() => {});
  };
}

function logsIn(stepDir: string): string[] {
  const hosts = join(stepDir, "hosts");
  const ofHosts = existsSync(hosts) ? readdirSync(hosts).map((host) => join(hosts, host, "output.log")) : [];
  return [logOf(stepDir, "stdout"), logOf(stepDir, "stderr"), ...ofHosts];
}
