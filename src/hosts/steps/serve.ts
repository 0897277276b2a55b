import { basename, resolve } from "node:path";
import * as z from "zod";
import { oneOrMany, text } from "../../formats/schema-parts.ts";
import { countOf } from "../../formats/text.ts";
import type { Plan, Step } from "../../model/plan.ts";
import type { StepContext, StepKind } from "../../model/step.ts";
import { bmcOf } from "../bmc/connect.ts";
import { caught } from "../failure.ts";
import { addressToward, isLoopback, ownAddresses } from "../serve/own-address.ts";
import { openSite, publish, requireFile, urlOf } from "../serve/publish.ts";
import { serving } from "./parts.ts";

const haveOwnNames = (files: string[]): boolean => new Set(files.map((file) => basename(file))).size === files.length;
const isUrlPath = (path: string): boolean => /^[\w./~-]+$/.test(path) && !/(^|\/)\.\.?(\/|$)/.test(path);

const schema = z.strictObject({
  serve: z.strictObject({
    files: oneOrMany(text, "a file, or a list of them")
      .refine(haveOwnNames, "expected files with different names")
      .describe("Each is served under its own name."),
    ...serving,
    path: text
      .refine(isUrlPath, "expected a URL path such as /ignition")
      .optional()
      .describe("The path in the URL. Default: one that cannot be guessed."),
  }),
});

type ServeConfig = z.infer<typeof schema>;

export const serveStep: StepKind<ServeConfig> = {
  key: "serve",
  summary: "Serves files over HTTP until the attempt ends, and sets RERACK_SERVE_URL.",
  schema,
  title: ({ serve }) => `Serve ${countOf(serve.files.length, "file")}`,
  preview: async ({ config }) => config.serve.files.map((file) => `serve ${file} over HTTP`),
  async run(step, context) {
    try {
      for (const file of step.config.serve.files) requireFile(resolve(context.lab.plan.dir, file));
      context.log(`serving at ${await startServing(step, context)}`);
      return { passed: true };
    } catch (thrown) {
      const error = caught(thrown);
      context.log(error.message);
      return { passed: false, message: error.message, finding: error.toFinding() };
    }
  },
  async restore(step, context) {
    await startServing(step, context);
  },
};

async function startServing({ config: { serve } }: Step<ServeConfig>, context: StepContext): Promise<string> {
  const { plan } = context.lab;
  const site = await context.remember("site", async () =>
    openSite({ ...serve, address: serve.address ?? (await defaultAddress(plan)) }, context),
  );
  for (const file of serve.files) {
    const name = basename(file);
    await publish(site, { name, file: resolve(plan.dir, file), label: name }, context);
  }
  context.setVariable("RERACK_SERVE_URL", urlOf(site));
  return urlOf(site);
}

/** Toward the first host that has an address, else toward a BMC, else this machine's first IPv4 address. */
async function defaultAddress({ hosts }: Plan): Promise<string> {
  const managed = hosts.find(({ bmc }) => bmc?.address);
  const peer = hosts.find(({ address }) => address)?.address ?? (managed && bmcOf(managed).address.hostname);
  if (peer) return addressToward(peer);
  return ownAddresses().find((address) => !isLoopback(address) && !address.includes(":")) ?? "127.0.0.1";
}
