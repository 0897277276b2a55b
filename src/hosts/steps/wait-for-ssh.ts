import * as z from "zod";
import { selectHosts } from "../../model/plan.ts";
import type { StepKind } from "../../model/step.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { awaitBoot } from "../reach.ts";
import { hosts, nameHosts } from "./parts.ts";

const KEY = "wait-for-ssh";
const schema = z.strictObject({ [KEY]: z.strictObject({ hosts }) });

export const waitForSshStep: StepKind<z.infer<typeof schema>> = {
  key: KEY,
  summary: "Waits until a command can be run on each host, in a new boot if an earlier step reinstalls it.",
  schema,
  title: (config) => `Wait for SSH on ${nameHosts(config[KEY].hosts)}`,
  hosts: (config) => config[KEY].hosts,
  traits: () => ({ awaitsHosts: true }),
  defaultTimeoutSeconds: () => 30 * 60,
  preview: async ({ config }, { plan }) =>
    selectHosts(plan.hosts, config[KEY].hosts).map(({ name, address = name }) => `${name}: wait for SSH at ${address}`),
  async run({ config }, context) {
    const failures = await onEachHost(hostsFor(config[KEY].hosts, context), context, async (host, say) => {
      await awaitBoot(host, context, { seconds: Number.POSITIVE_INFINITY });
      say("answers SSH");
    });
    return outcomeOf(failures);
  },
};
