import * as z from "zod";
import { hostSelector } from "../../../formats/schema-parts.ts";
import { type Host, type Plan, selectHosts } from "../../../model/plan.ts";
import type { StepKind } from "../../../model/step.ts";
import { approveUntilReady } from "./approve.ts";

const schema = z.strictObject({
  "approve-csrs": z.strictObject({
    hosts: hostSelector.describe("The hosts whose requests are approved. A bootstrap host is left out."),
  }),
});
type Config = z.output<typeof schema>;

export const approveCsrsStep: StepKind<Config> = {
  key: "approve-csrs",
  summary: "Approves the kubelet certificate requests of these hosts, and no others, until their nodes are Ready.",
  schema,
  title: () => "Approve the nodes' certificate requests",
  defaultTimeoutSeconds: () => 3600,
  hosts: (config) => config["approve-csrs"].hosts,
  async preview({ config }, { plan }) {
    const names = nodesOf(config, plan).map(({ name }) => name);
    return [`approve the kubelet certificate requests of ${names.join(", ")}, until those nodes are Ready`];
  },
  run: ({ config, env }, context) => approveUntilReady(nodesOf(config, context.lab.plan), env, context),
  canRepeat: () => true,
};

function nodesOf(config: Config, plan: Plan): Host[] {
  return selectHosts(plan.hosts, config["approve-csrs"].hosts).filter(({ role }) => role !== "bootstrap");
}
