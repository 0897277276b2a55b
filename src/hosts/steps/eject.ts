import * as z from "zod";
import type { StepKind } from "../../model/step.ts";
import { stepPatience, withBmc } from "../bmc/connect.ts";
import { ejectMedia } from "../boot-host.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { withdrawImage } from "../serve/image.ts";
import { hosts, nameHosts, previewEach } from "./parts.ts";

const schema = z.strictObject({ eject: z.strictObject({ hosts }) });

export const ejectStep: StepKind<z.infer<typeof schema>> = {
  key: "eject",
  summary: "Ejects all virtual media.",
  schema,
  title: ({ eject }) => `Eject media from ${nameHosts(eject.hosts)}`,
  hosts: ({ eject }) => eject.hosts,
  preview: async ({ config }, lab) => previewEach(config.eject.hosts, lab, "eject all virtual media"),
  canRepeat: () => true,
  async run({ config }, context) {
    const { lab, signal } = context;
    const failures = await onEachHost(hostsFor(config.eject.hosts, context), context, (host, say) =>
      withBmc(host, lab, stepPatience(lab, signal, say), async (controller) => {
        if ((await ejectMedia(controller, say)) === 0) say("has nothing to eject");
        await withdrawImage(host, context);
      }),
    );
    return outcomeOf(failures);
  },
};
