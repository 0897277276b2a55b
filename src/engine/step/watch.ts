import { startWatch } from "../../evidence/watch.ts";
import type { Finding } from "../../model/diagnosis.ts";
import { messageOf } from "../../model/errors.ts";
import type { WatchTarget } from "../../model/evidence.ts";
import type { Step } from "../../model/plan.ts";
import { phaseOf } from "../../model/step-id.ts";
import type { Run } from "../run/run.ts";

interface Watch {
  /** Lines written before this settles could be taken for old ones. */
  ready: Promise<void>;
  stop(): Promise<void>;
}

/** Follows the logs that the products and the plan name, for as long as a step runs. It never fails the step. */
export function watchStep(run: Run, step: Step, dir: string, onLost: (finding: Finding) => void): Watch {
  const { execution } = run;
  const onWarning = (message: string): void => run.record({ type: "warning", message });

  async function start(): Promise<Watch | undefined> {
    // A test, or what follows the verdict, is not ended by a fault of the install.
    if (["tests", "finally"].includes(phaseOf(step.id))) return undefined;
    await run.configsRead;
    const lab = run.labNow();
    const ofProducts = await Promise.all(run.lab.products.map((product) => product.watch?.(step, lab) ?? []));
    // The prepare steps touch no host, and the cleanup meets the old system, whose logs do not count.
    const hosts = phaseOf(step.id) === "steps" ? (lab.plan.hosts.length > 0 ? lab.plan.hosts : lab.knownHosts) : [];
    const ofPlan: WatchTarget[] = hosts.flatMap((host) => lab.plan.watch.files.map((file) => ({ host, file })));
    const targets = [...ofProducts.flat(), ...ofPlan].filter((target) => !(lab.offline && "host" in target));
    if (targets.length === 0) return undefined;
    const advancedAt = (): number => Date.parse(execution.advancedAt);
    return startWatch({ lab, targets, dir, signatures: run.signatures(), advancedAt, onWarning, onLost });
  }

  const warn = (error: unknown): undefined => void onWarning(`The logs are not watched: ${messageOf(error)}`);
  const started = start().catch(warn);
  // With nothing to watch, a wrapped tool need not wait for its inventory to be read.
  const mayWatch = run.lab.plan.watch.files.length > 0 || run.lab.products.some((product) => product.watch);
  const ready = mayWatch ? started.then((watch) => watch?.ready) : Promise.resolve();
  return { ready, stop: async () => (await started)?.stop().catch(warn) };
}
