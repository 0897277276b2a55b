import * as z from "zod";
import { flag, text } from "../../formats/schema-parts.ts";
import { selectHosts } from "../../model/plan.ts";
import type { StepKind } from "../../model/step.ts";
import type { BootDevice } from "../bmc/controller.ts";
import { bootHost, refuseUnbootable } from "../boot-host.ts";
import { hostsFor, onEachHost, outcomeOf } from "../each-host.ts";
import { imageName } from "../redfish/slots.ts";
import { type ImageSource, restoreImage } from "../serve/image.ts";
import { hosts, nameHosts, previewEach, restoreConsoles, serving } from "./parts.ts";

const schema = z.strictObject({
  boot: z
    .strictObject({
      hosts,
      iso: text.optional().describe("A file, which rerack serves while it is in the drive, or a URL."),
      device: z.enum(["pxe", "disk"]).optional().describe("In place of `iso`."),
      uefi: flag.default(false).describe("Ask for UEFI mode. Otherwise the host keeps its mode."),
      ...serving,
    })
    .refine(({ iso, device }) => (iso === undefined) !== (device === undefined), "expected either iso or device"),
});

type BootConfig = z.infer<typeof schema>;

export const bootStep: StepKind<BootConfig> = {
  key: "boot",
  summary: "Boots hosts once from an ISO, the network or their disks.",
  schema,
  destructive: true,
  title: ({ boot }) => `Boot ${nameHosts(boot.hosts)} from ${boot.device ?? imageName(boot.iso ?? "")}`,
  hosts: ({ boot }) => boot.hosts,
  reinstalls: () => true,
  traits: () => ({ bootsHosts: true }),
  preview: async ({ config: { boot } }, lab) =>
    previewEach(boot.hosts, lab, `power off, eject, and boot once from ${boot.device ?? boot.iso}`),
  canRepeat: () => true,
  async run({ config }, context) {
    const order = { from: sourceOf(config), uefi: config.boot.uefi };
    const chosen = hostsFor(config.boot.hosts, context);
    // No host is switched off while another is sure to fail. A single one is looked at by its own boot.
    const unfit =
      chosen.length > 1 ? await onEachHost(chosen, context, (host) => refuseUnbootable(host, order.from, context)) : [];
    if (unfit.length > 0) return { ...outcomeOf(unfit), failedHosts: context.repeats?.failedHosts };
    return outcomeOf(await onEachHost(chosen, context, (host, say) => bootHost(host, order, context, say)));
  },
  async restore({ config }, context) {
    const source = sourceOf(config);
    if (typeof source !== "string")
      for (const host of selectHosts(context.lab.plan.hosts, config.boot.hosts))
        await restoreImage(host, source, context);
    await restoreConsoles(config.boot.hosts, context);
  },
};

function sourceOf({ boot: { iso, device = "disk", address, port } }: BootConfig): ImageSource | BootDevice {
  return iso === undefined ? device : { iso, address, port };
}
