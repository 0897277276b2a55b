import * as z from "zod";
import { countOf } from "../../formats/text.ts";
import type { StepKind } from "../../model/step.ts";
import { stepPatience, withBmc } from "../bmc/connect.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { hosts, nameHosts, previewEach } from "./parts.ts";

const schema = z.strictObject({ "clear-bmc-jobs": z.strictObject({ hosts }) });

export const clearBmcJobsStep: StepKind<z.infer<typeof schema>> = {
  key: "clear-bmc-jobs",
  summary: "Deletes all jobs in the queue of each Dell BMC, and passes over other BMCs.",
  schema,
  destructive: true,
  title: (config) => `Clear the BMC jobs of ${nameHosts(config["clear-bmc-jobs"].hosts)}`,
  hosts: (config) => config["clear-bmc-jobs"].hosts,
  traits: () => ({ mendsBmcs: true }),
  preview: async ({ config }, lab) =>
    previewEach(config["clear-bmc-jobs"].hosts, lab, "delete all jobs of a Dell BMC, pending ones too"),
  canRepeat: () => true,
  async run({ config }, context) {
    const { lab, signal } = context;
    const failures = await onEachHost(hostsFor(config["clear-bmc-jobs"].hosts, context), context, async (host, say) => {
      const count = await withBmc(host, lab, stepPatience(lab, signal, say), (controller) => controller.clearJobs());
      say(count === undefined ? "its BMC shows no job queue" : `deleted ${countOf(count, "job")}`);
    });
    return outcomeOf(failures);
  },
};
