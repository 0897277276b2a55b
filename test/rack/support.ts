import { onTestFinished } from "vitest";
import { needsRoot, sandbox } from "../support/sandbox.ts";
import { startRack } from "./rack.ts";

/** A rack for one test, with the options of `startRack`. */
export async function rackFor(context, options) {
  needsRoot(context, "for network namespaces");
  const rack = await startRack(options);
  onTestFinished(rack.stop);
  return rack;
}

/**
 * A sandbox with a plan for the rack's server, in which rerack runs beside the rack. `run(...flags)` runs the plan, and
 * gives what `json` does, with the last attempt's `diagnosis`.
 */
export function planFor(rack, plan, files = {}) {
  const box = sandbox({ "rerack.yaml": { version: 1, hosts: [rack.host], checkTimeout: "2m", ...plan }, ...files });
  const { rerack } = box;
  return Object.assign(box, {
    rerack: (args, options) => rerack(args, { prefix: rack.prefix, ...options }),
    async run(...flags) {
      const result = await box.json(["run", "--yes", ...flags]);
      return { ...result, diagnosis: result.json.attempts.at(-1)?.diagnosis };
    },
  });
}
