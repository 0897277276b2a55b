import * as z from "zod";
import type { StepKind } from "../../model/step.ts";
import { resetBmc, stepPatience, withBmc } from "../bmc/connect.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { hosts, nameHosts, previewEach } from "./parts.ts";

/** An iDRAC can take ten minutes to show its system again. */
const PATIENCE_FACTOR = 2;

const schema = z.strictObject({ "reset-bmc": z.strictObject({ hosts }) });

export const resetBmcStep: StepKind<z.infer<typeof schema>> = {
  key: "reset-bmc",
  summary: "Restarts the hosts' BMCs, and waits until they are back.",
  schema,
  destructive: true,
  title: (config) => `Reset the BMCs of ${nameHosts(config["reset-bmc"].hosts)}`,
  hosts: (config) => config["reset-bmc"].hosts,
  traits: () => ({ mendsBmcs: true }),
  preview: async ({ config }, lab) => previewEach(config["reset-bmc"].hosts, lab, "restart the BMC"),
  canRepeat: () => true,
  async run({ config }, context) {
    const { lab, signal } = context;
    const failures = await onEachHost(hostsFor(config["reset-bmc"].hosts, context), context, async (host, say) => {
      const patience = stepPatience(lab, signal, say);
      await resetBmc(host, lab, patience);
      say("its BMC is restarting");
      const restartSeconds = patience.restartSeconds * PATIENCE_FACTOR;
      await withBmc(host, lab, { ...patience, restartSeconds, onWait: undefined }, (controller) => controller.power());
      say("its BMC is back");
    });
    return outcomeOf(failures);
  },
};
