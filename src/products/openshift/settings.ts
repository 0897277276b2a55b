import { isIP } from "node:net";
import * as z from "zod";
import { asBoolean, flag, oneOrMany, text } from "../../formats/schema-parts.ts";
import type { Plan } from "../../model/plan.ts";

const HINT = "expected true, false, or an address in the nodes' subnet";
const nodeIpHint = z.union([z.string(), z.boolean()], { error: HINT }).transform((raw, context) => {
  const value = asBoolean(raw) ?? (typeof raw === "string" && isIP(raw) && !raw.includes("%") ? raw : undefined);
  if (value === undefined) context.addIssue({ code: "custom", message: HINT });
  return value ?? z.NEVER;
});

function isResolver(written: string): boolean {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([\d.]+)):(\d{1,5})$/.exec(written) ?? [];
  return isIP(written) !== 0 || (isIP(bracketed ?? plain ?? "") !== 0 && Number(port) > 0 && Number(port) < 65_536);
}

const url = text.refine(
  (value) => /^https?:\/\/\S+$/.test(value) && URL.canParse(value),
  "expected a URL that starts with https:// or http://",
);
const RESOLVER = "a DNS server's address, such as 10.1.0.2, 10.1.0.2:5353 or [fd00::2]:5353";

export const openshiftSettings = z
  .strictObject({
    release: text
      .optional()
      .describe(
        "The build to install: a version, an alias such as stable-4.19, a stream, one build's name, or a pull spec.",
      ),
    releaseSource: z
      .strictObject({
        mirror: url.optional().describe("In place of https://mirror.openshift.com/pub/openshift-v4."),
        controller: url.optional().describe("In place of the public release controller for the architecture."),
        graph: url.optional().describe("The update graph, which lists a channel's versions."),
        insecure: flag.default(false).describe("Accept any certificate from these and the registry, or plain HTTP."),
      })
      .optional()
      .describe("Where releases come from."),
    nodeIpHint: nodeIpHint
      .optional()
      .describe(
        "Tell the nodes which subnet to take their address from: an address in it, or `true` for the first machine network.",
      ),
    resolver: oneOrMany(text.refine(isResolver, `expected ${RESOLVER}`), RESOLVER)
      .optional()
      .describe("The DNS servers that the nodes will use, for the checks."),
  })
  .describe("Settings for OpenShift installs.");

export function settingsOf(plan: Plan): z.output<typeof openshiftSettings> {
  return plan.settings.openshift ?? {};
}
