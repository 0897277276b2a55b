import * as z from "zod";
import type { StepKind } from "../../model/step.ts";
import { powerOff, powerOn, withPowerOver } from "../boot-host.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { hosts, nameHosts, previewEach, restoreConsoles } from "./parts.ts";

const schema = z.strictObject({
  power: z.strictObject({
    hosts,
    state: z.enum(["on", "off", "cycle"]).describe("`off` and `cycle` cut the power, without a shutdown."),
  }),
});

export const powerStep: StepKind<z.infer<typeof schema>> = {
  key: "power",
  summary: "Powers hosts on or off through their BMCs.",
  schema,
  destructive: true,
  title: ({ power }) => `Power ${power.state} ${nameHosts(power.hosts)}`,
  hosts: ({ power }) => power.hosts,
  traits: () => ({ switchesPower: true }),
  preview: async ({ config: { power } }, lab) => previewEach(power.hosts, lab, `power ${power.state}`),
  canRepeat: () => true,
  async run({ config: { power } }, context) {
    const failures = await onEachHost(hostsFor(power.hosts, context), context, (host, say) =>
      withPowerOver(host, context, say, async (controller) => {
        if (power.state !== "on") await powerOff(host, controller, context, say);
        if (power.state !== "off") await powerOn(host, controller, context, say);
      }),
    );
    return outcomeOf(failures);
  },
  async restore({ config: { power } }, context) {
    if (power.state !== "off") await restoreConsoles(power.hosts, context);
  },
};
