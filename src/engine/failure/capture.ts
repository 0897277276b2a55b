import { captureEvidence } from "../../evidence/capture.ts";
import type { EvidenceList, HostCapture } from "../../model/evidence.ts";
import type { Lab } from "../../model/lab.ts";
import type { FailedStep } from "../../model/product.ts";
import { timerDelay } from "../../process/timers.ts";

// Whoever pressed Ctrl-C is waiting, and so is a service manager that sent SIGTERM.
const HURRIED = { hostTimeoutSeconds: 20, timeoutSeconds: 45 };

export interface CaptureOrder {
  dir: string;
  failedStep: FailedStep;
  /** Once it aborts, before or during the capture, little time is left. */
  hurry?: AbortSignal;
  /** Ends the capture at once. */
  signal?: AbortSignal;
}

/** Takes the general evidence, and what each product lists, into `dir`. */
export async function capture(before: Lab, { dir, failedStep, hurry, signal }: CaptureOrder): Promise<HostCapture[]> {
  const lab = await before.readConfigs();
  const { collect } = lab.plan;
  if (hurry?.aborted) {
    lab.plan.collect = {
      ...collect,
      hostTimeoutSeconds: Math.min(collect.hostTimeoutSeconds, HURRIED.hostTimeoutSeconds),
      timeoutSeconds: Math.min(collect.timeoutSeconds, HURRIED.timeoutSeconds),
    };
  }
  const asked = await Promise.allSettled(lab.products.map(async (product) => product.evidence?.(lab, failedStep)));
  const lists = asked.flatMap((answer): EvidenceList[] =>
    answer.status === "fulfilled" && answer.value ? [answer.value] : [],
  );
  const overtime = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const countDown = (): void => {
    timer = setTimeout(() => overtime.abort(), timerDelay(HURRIED.timeoutSeconds));
  };
  hurry?.addEventListener("abort", countDown);
  if (hurry?.aborted) countDown();
  try {
    const failedHosts = failedStep.failedHosts ?? [];
    return await captureEvidence({ lab, dir, lists, failedHosts, signal: signal ?? overtime.signal });
  } finally {
    hurry?.removeEventListener("abort", countDown);
    clearTimeout(timer);
  }
}
