// The step follows the hosts, and the watch decides when their faults end it. This is where they meet.
import type { Fault, PolledTarget } from "../../../model/evidence.ts";
import type { Lab } from "../../../model/lab.ts";

export function faultBoard(lab: Lab): Promise<{ faults: Fault[] }> {
  return lab.oncePerRun("agent-faults", async () => ({ faults: [] }));
}

export function agentTarget(lab: Lab): PolledTarget {
  return { name: "assisted-service", everySeconds: 0.25, look: async () => (await faultBoard(lab)).faults };
}
