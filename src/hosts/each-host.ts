import { setMaxListeners } from "node:events";
import { countOf, printable, someOf } from "../formats/text.ts";
import { type Host, type HostSelector, selectHosts } from "../model/plan.ts";
import type { StepContext, StepOutcome } from "../model/step.ts";
import { caught, type HardwareError } from "./failure.ts";

export interface HostFailure {
  host: Host;
  error: HardwareError;
}

/** Logs a line for one host, and shows it as the step's progress. */
export type Say = (text: string) => void;

/** The plan's own hosts that a step names. A repeat takes only those that failed. */
export function hostsFor(selector: HostSelector, { lab, repeats }: StepContext): Host[] {
  const failed = repeats?.failedHosts ?? [];
  return selectHosts(lab.plan.hosts, selector).filter(({ name }) => failed.length === 0 || failed.includes(name));
}

/** Works on all hosts at once. One host's failure does not disturb the others. */
export async function onEachHost(
  hosts: Host[],
  context: StepContext,
  work: (host: Host, say: Say) => Promise<void>,
): Promise<HostFailure[]> {
  setMaxListeners(0, context.signal);
  const awaited = new Set(hosts.map(({ name }) => name));
  let failed = 0;
  let detail: string | undefined;
  const report = (): void => {
    const counts = { total: hosts.length, ok: hosts.length - awaited.size - failed, failed };
    context.report({ detail, awaiting: [...awaited], hosts: counts });
  };
  const workOn = async (host: Host): Promise<HostFailure[]> => {
    const say: Say = (text) => {
      detail = printable(`${host.name}: ${text}`);
      context.log(detail);
      report();
    };
    try {
      await work(host, say);
      return [];
    } catch (thrown) {
      const error = caught(thrown);
      failed += 1;
      say(`${context.signal.aborted ? "when the step was ended" : "failed"}: ${error.message}`);
      return [{ host, error }];
    } finally {
      awaited.delete(host.name);
      report();
    }
  };
  // Even after an unforeseen error, no host may still be worked on when the step ends.
  const results = await Promise.allSettled(hosts.map(workOn));
  return results.flatMap((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value;
  });
}

/** A failure that needs a person comes first: repeating for the others would be in vain. */
export function outcomeOf(failures: HostFailure[]): StepOutcome {
  const lead = failures.find(({ error }) => error.toFinding().action === "stop") ?? failures[0];
  if (!lead) return { passed: true };
  const alike = failures.filter(({ error }) => error.message === lead.error.message).map(({ host }) => host.name);
  const rest = failures.length - alike.length;
  const others = rest > 0 ? ` (${countOf(rest, "other host")} failed too)` : "";
  const message = printable(`${someOf(alike)}: ${lead.error.message}${others}`);
  const failedHosts = failures.map(({ host }) => host.name);
  return { passed: false, message, failedHosts, finding: lead.error.toFinding(message) };
}
