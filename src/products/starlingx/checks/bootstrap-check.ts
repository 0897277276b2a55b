import { skip } from "../../../checks/verdicts.ts";
import type { Check, CheckTrigger, Probe, Verdict } from "../../../model/check.ts";
import type { Lab } from "../../../model/lab.ts";
import type { PlaybookCall } from "../../ansible/call.ts";
import { callsToCheck, hostsMayChange, later, mayBePrepared, postponement } from "../../ansible/checks/probe.ts";
import { INSPECTION_SECONDS } from "../../ansible/inspection.ts";
import { type Bootstrap, bootstrapPlaybook, bootstrapsOf, inspectedBootstrap } from "../bootstrap.ts";

export interface Scope {
  lab: Lab;
  /** Absent for a file given to `rerack check`. */
  call?: PlaybookCall;
  signal: AbortSignal;
}

type Judge = (bootstrap: Bootstrap, scope: Scope) => Verdict[] | Promise<Verdict[]>;

/** A check that judges each controller's bootstrap. No verdict means that it has nothing to judge there. */
export function bootstrapCheck(check: Omit<Check, "probes">, judge: Judge): Check {
  return {
    ...check,
    probes(lab, trigger) {
      const { inspected } = lab.plan;
      if (inspected) return [{ run: async (signal) => judge(inspectedBootstrap(inspected), { lab, signal }) }];
      const calls = callsToCheck(lab, trigger).filter((call) => bootstrapPlaybook(call.args, call.cwd));
      return calls.map(
        (call): Probe => ({
          guards: call.step?.id,
          timeoutSeconds: INSPECTION_SECONDS + lab.plan.checkTimeoutSeconds,
          async run(signal) {
            const postponed = postponement(call, lab, trigger) ?? awaitedHosts(check, call, lab, trigger);
            if (postponed) return postponed;
            const bootstraps = await bootstrapsOf(call, lab);
            if (bootstraps.length === 0) return skip("Ansible did not list a controller for the bootstrap playbook.");
            if (bootstraps.some(({ files }) => files.length === 0) && mayBePrepared(call, lab, trigger)) {
              return later(call, "an earlier step may write the override file");
            }
            const verdicts = bootstraps.map(async (bootstrap) =>
              (await judge(bootstrap, { lab, call, signal })).map((verdict) => ({ host: bootstrap.name, ...verdict })),
            );
            return (await Promise.all(verdicts)).flat();
          },
        }),
      );
    },
  };
}

function awaitedHosts(
  { stage }: Pick<Check, "stage">,
  call: PlaybookCall,
  lab: Lab,
  trigger: CheckTrigger,
): Verdict | undefined {
  const needsHost = stage === "host" || stage === "leftover";
  const mayChange = hostsMayChange(call, lab, trigger) || mayBePrepared(call, lab, trigger);
  return needsHost && mayChange ? later(call, "an earlier step may change the controller") : undefined;
}
