import * as z from "zod";
import { text } from "../../../formats/schema-parts.ts";
import type { Step } from "../../../model/plan.ts";
import type { StepContext, StepKind } from "../../../model/step.ts";

const KEY = "wipe-image";

const schema = z.strictObject({
  [KEY]: z.strictObject({
    from: text.describe("An RHCOS or Fedora CoreOS live ISO, such as `${RERACK_LIVE_ISO}`."),
    networks: text.optional().describe("A file with `hosts` as in agent-config. Default: the install's configs."),
  }),
});
type Config = z.output<typeof schema>;

export const wipeImageStep: StepKind<Config> = {
  key: KEY,
  summary: "Makes a live ISO for `wipe`, with your SSH keys and each host's network, and sets RERACK_WIPE_ISO.",
  schema,
  title: () => "Make the wipe image",
  preview: async ({ config }) => [`put your SSH keys and the hosts' networks into a copy of ${config[KEY].from}`],
  async run(step, context) {
    await provide(step, context);
    return { passed: true };
  },
  restore: provide,
};

async function provide({ config }: Step<Config>, context: StepContext): Promise<void> {
  const { makeWipeImage } = await import("./make.ts");
  context.setVariable("RERACK_WIPE_ISO", await context.remember("image", () => makeWipeImage(config[KEY], context)));
}
