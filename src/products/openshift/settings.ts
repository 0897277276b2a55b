import { isIP } from "node:net";
import * as z from "zod";
import { asBoolean, oneOrMany, text } from "../../formats/schema-parts.ts";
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

const RESOLVER = "a DNS server's address, such as 10.1.0.2, 10.1.0.2:5353 or [fd00::2]:5353";

export const openshiftSettings = z
  .strictObject({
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
